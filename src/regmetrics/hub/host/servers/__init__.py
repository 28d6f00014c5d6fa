"""The members' Jupyter servers and their kernels, which start quickly by being forked."""
