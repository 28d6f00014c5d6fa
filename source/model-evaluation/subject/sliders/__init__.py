"""The explorers of the second part, which notebooks call as `kit.sliders`."""
