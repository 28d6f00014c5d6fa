"""A class's lessons as a static web site, with slides.

Each lesson is run as a student's handout has it, and cut into blocks of HTML. Sphinx lays the
blocks out as a page, and reveal.js shows the same blocks as slides.
"""
