"""Stock JupyterHub: its configuration, the classes that it loads, and its REST API."""
