"""A class on JupyterHub, on one Linux machine."""
