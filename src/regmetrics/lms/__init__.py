"""Moodle in and out: its download and worksheet, and the two files to upload."""
