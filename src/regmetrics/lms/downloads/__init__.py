"""A zip of everybody's work, and how to share it out where no system has named its files."""
