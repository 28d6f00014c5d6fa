"""A student's own files: putting the course among them, and reading their work back."""
