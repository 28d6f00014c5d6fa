"""The grader: find notebooks, rebuild them, run them confined, record the marks."""
