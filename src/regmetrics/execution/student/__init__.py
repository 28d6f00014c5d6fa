"""A student's process and its parent. Neither ever holds a check or another student's work."""
