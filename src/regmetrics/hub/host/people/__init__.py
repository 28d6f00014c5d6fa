"""Who is in the class, and how they log in."""
