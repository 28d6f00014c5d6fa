"""From masters to release/, the solutions and the gradebook's cells, by nbgrader's steps."""
