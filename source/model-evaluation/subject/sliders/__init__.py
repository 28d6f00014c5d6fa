"""The explorers of the second part, which notebooks call as `kit.sliders`."""

from .relative_error import one_price as one_price
