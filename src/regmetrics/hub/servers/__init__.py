"""JupyterHub and the Jupyter servers that it starts."""
