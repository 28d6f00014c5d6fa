"""Moodle: its download, its grading worksheet, and the two files that it takes back."""
