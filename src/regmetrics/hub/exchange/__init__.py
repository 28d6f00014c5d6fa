"""Handing in and getting feedback, with no folder that two people can write to."""
