"""What the Hub asks of Linux: accounts, a private view of the files, and limits."""
