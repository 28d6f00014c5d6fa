"""The pictures of the second part, which notebooks call as `kit.charts`."""
