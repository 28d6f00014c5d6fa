"""A Jupyter course on regression metrics, with exercises that grade themselves."""
