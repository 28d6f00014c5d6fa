"""The students' pages, and those that the service adds to the teacher's."""
