"""`regmetrics hub`: a JupyterHub on one Linux machine, with the service running on it."""
