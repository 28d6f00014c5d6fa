"""A class folder: an nbgrader course that holds the work of one class."""
