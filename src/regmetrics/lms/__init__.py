"""The school's system: its download and its sheet of grades in, marks and feedback back out.

systems.py lists the systems, and is where to add one. importing/ is the way in, and export.py the
way out.
"""
