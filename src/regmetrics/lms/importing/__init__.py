"""Bringing a download and a sheet into the class: plan, check, apply and undo."""
