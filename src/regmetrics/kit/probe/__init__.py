"""Behind `workspace`: touching the student's objects, and describing them as plain data."""
