"""Marks once they are given: the gradebook, marks by hand, lateness and the results."""
