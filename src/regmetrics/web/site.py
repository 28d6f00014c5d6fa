"""One class's pages: where they are mounted, and what the program that hosts them adds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.migration.upgrade import open_class
from regmetrics.web.grading_run import GradingRun


@dataclass(frozen=True)
class Link:
    """Mark `label` with `N_`. `address` is relative to the site's prefix, or absolute."""

    label: str
    address: str


@dataclass
class Site:
    """All the state that the pages have, so one process can serve any number of classes.

    `before_grading` runs in a thread before each round, to collect hand-ins. The two panels are
    templates that the front page includes in its first and last steps, with `panel_values(page)`.
    `round_options` go to `run_round`.
    """

    folder: ClassFolder
    prefix: str = "/"
    links: Sequence[Link] = ()
    is_teachers: bool = True
    before_grading: Callable[[ClassFolder], object] = lambda folder: None
    hand_in_panel: str = ""
    return_panel: str = ""
    panel_values: Callable[[Any], dict[str, Any]] = lambda page: {}
    round_options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.prefix = self.prefix.rstrip("/") + "/"
        self.grading = GradingRun(self.folder, self.before_grading, self.round_options)
        self._configured_at = self._config_time()

    def current_folder(self) -> ClassFolder:
        """The class with its present settings, which the teacher may have edited meanwhile."""
        if (changed_at := self._config_time()) != self._configured_at:
            self.folder = self.grading.folder = open_class(self.folder.root)
            self._configured_at = changed_at
        return self.folder

    def _config_time(self) -> int:
        path = self.folder.root / CONFIG_FILE
        return path.stat().st_mtime_ns if path.is_file() else 0
