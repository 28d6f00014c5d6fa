"""The course files, and what is generated from them."""
