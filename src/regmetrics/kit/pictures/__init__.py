"""Pictures and sliders for a subject's lessons."""
