"""Holds `any_path`, which every class's nbgrader_config.py imports by this name."""
