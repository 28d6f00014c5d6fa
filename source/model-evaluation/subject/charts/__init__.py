"""The pictures of the second part, which notebooks call as `kit.charts`."""

from .relative_error import relative_errors as relative_errors
