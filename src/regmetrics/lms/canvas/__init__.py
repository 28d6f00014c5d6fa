"""Canvas: its download, its gradebook, and the file that it imports."""
