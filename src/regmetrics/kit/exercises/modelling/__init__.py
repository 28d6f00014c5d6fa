"""Exercises of machine learning: splitting a table, and fitting a model on its training rows."""
