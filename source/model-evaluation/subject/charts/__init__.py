"""The pictures of the second part, which notebooks call as `kit.charts`."""

from .challenge import bars_to_beat as bars_to_beat
from .challenge import summary_sheet as summary_sheet
from .challenge import two_promises as two_promises
from .comparing import forward_splits as forward_splits
from .comparing import gap_histogram as gap_histogram
from .comparing import paired_and_apart as paired_and_apart
from .comparing import shuffled_and_in_time as shuffled_and_in_time
from .own_model import five_folds as five_folds
from .own_model import four_parts as four_parts
from .own_model import house_residuals as house_residuals
from .pinball_loss import bicycles_ready as bicycles_ready
from .pinball_loss import two_slopes as two_slopes
from .relative_error import relative_errors as relative_errors
