"""A course's notebooks, and what is made from them for students."""
