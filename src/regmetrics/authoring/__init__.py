"""The commands that change a course: `build`, which proves and releases it, and `add`."""
