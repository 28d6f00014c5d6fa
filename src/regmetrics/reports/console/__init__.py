"""What `grade` shows in the terminal."""
