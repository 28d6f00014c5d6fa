"""The explorers of the second part, which notebooks call as `kit.sliders`."""

from .comparing import growing_test_set as growing_test_set
from .own_model import tree_depth as tree_depth
from .pinball_loss import best_promise as best_promise
from .relative_error import one_price as one_price
