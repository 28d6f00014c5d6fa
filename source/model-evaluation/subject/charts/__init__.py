"""The pictures of the second part, which notebooks call as `kit.charts`."""

from .own_model import five_folds as five_folds
from .own_model import four_parts as four_parts
from .own_model import house_residuals as house_residuals
from .relative_error import relative_errors as relative_errors
