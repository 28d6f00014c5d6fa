"""From the files that a student hands in to one notebook for each master."""
