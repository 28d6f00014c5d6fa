"""A course's files: the template, a class folder, its release and its handout."""
