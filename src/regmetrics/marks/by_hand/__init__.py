"""Keeping each mark by hand with the answer that it was given to."""
