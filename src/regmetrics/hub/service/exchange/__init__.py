"""Where hand-ins and returned feedback are kept, and how they reach the grader and come back."""
