"""Telling a student's own work from what the task gave, and finding its place in the master."""
