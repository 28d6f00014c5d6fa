"""A class on JupyterHub: service/ runs on any Hub, and host/ sets one up on a Linux machine."""
