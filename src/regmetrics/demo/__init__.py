"""A sample class, to see what the course does."""
