"""The student kit: what the notebooks import."""
