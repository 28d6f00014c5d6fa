"""The class as a service of any JupyterHub: its logins, its pages and the students' servers."""
