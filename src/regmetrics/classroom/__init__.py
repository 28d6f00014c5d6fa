"""A class folder: its paths, settings, format, seeds and deadlines."""
