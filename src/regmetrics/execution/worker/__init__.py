"""A worker takes a notebook through its steps. It holds the checks, and runs no student's code."""
