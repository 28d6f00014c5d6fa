"""From submitted/ to the gradebook, and the results as plain data."""
