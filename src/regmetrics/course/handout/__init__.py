"""All that a student gets: a zip or standalone notebooks, and the way into JupyterLab."""
