"""Replaying a student's code, and finding where it leaves the formula."""
