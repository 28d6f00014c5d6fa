"""`regmetrics add --data`: the challenge on a teacher's own table."""
