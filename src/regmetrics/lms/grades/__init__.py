"""A system's sheet of students and grades, and which of our marks may go into it."""
