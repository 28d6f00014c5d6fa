"""Moved to safe_html.py."""

from regmetrics.safe_html import safe_outputs

__all__ = ["safe_outputs"]
