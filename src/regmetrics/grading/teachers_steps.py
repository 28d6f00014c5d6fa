"""A course's own autograde preprocessors, and nbgrader's IgnorePattern, run round our grader."""

import inspect
from contextlib import chdir, suppress
from dataclasses import replace
from typing import Any

from nbconvert.exporters.exporter import ResourcesDict
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode, from_dict
from nbgrader import preprocessors
from nbgrader.converters import Autograde
from traitlets.utils.importstring import import_item

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.course.release.generation import QUIET
from regmetrics.errors import UserError
from regmetrics.execution.jobs import JobStep, NotebookRun, Role
from regmetrics.submissions.masters import Master
from regmetrics.submissions.rebuild import Rebuilt

# The grader does the work of these in its own way, so it cannot use a variant of one.
_REPLACED = (
    ExecutePreprocessor,
    preprocessors.OverwriteCells,
    preprocessors.SaveAutoGrades,
    preprocessors.AssignLatePenalties,
)


class TeachersSteps:
    """`unused` names those that cannot run here. `digest` changes when any of them does."""

    def __init__(self, folder: ClassFolder, assignment: str) -> None:
        self._folder, self._assignment = folder, assignment
        self._before: list[Any] = []
        self._after: list[Any] = []
        self.unused: list[str] = []
        self.digest = ""
        try:
            self._sort(Autograde(config=folder.config, log=QUIET))
        except Exception as error:
            raise UserError(f"A step named in {CONFIG_FILE} cannot be used: {error}.") from error

    def steps(self, master: Master, rebuilt: Rebuilt, student: str) -> list[JobStep]:
        """The cells to run, as the steps that come before Execute leave them."""
        steps = {str(step.index): step for step in rebuilt.steps()}
        if not self._before:
            return list(steps.values())
        cells = self._apply(self._before, master, rebuilt, NotebookRun(), student)
        changed = []
        for place, cell in enumerate(cells):
            if cell.get("id") in steps:
                step = steps.pop(cell.id)
                if step.role.is_test and step.released is None and step.source != cell.source:
                    # What a step adds to a test is as hidden as any hidden part.
                    step = replace(step, released=step.source)
                changed.append(replace(step, source=cell.source))
            elif cell.cell_type == "code" and not cell.get("id", "").isdigit():
                changed.append(JobStep(-2 - place, Role.GIVEN, cell.source))
        # A test that was taken out still has points to give.
        return changed + [s for s in steps.values() if s.role in (Role.TEST, Role.JUDGED_TEST)]

    def edit_outputs(
        self, master: Master, rebuilt: Rebuilt, run: NotebookRun, student: str
    ) -> None:
        """Give the run the outputs that the steps after Execute leave."""
        if not self._after:
            return
        cells = self._apply(self._after, master, rebuilt, run, student)
        outputs = {cell.get("id"): cell.get("outputs") for cell in cells}
        for index, cell in run.cells.items():
            if (edited := outputs.get(str(index))) is not None and edited != cell.outputs:
                errors = [each["ename"] for each in edited if each["output_type"] == "error"]
                cell.outputs, cell.error = edited, next(iter(errors), "")

    def _sort(self, autograde: Autograde) -> None:
        stage: list[Any] | None = self._before
        for listed in [*autograde.sanitize_preprocessors, *autograde.autograde_preprocessors]:
            kind = import_item(listed) if isinstance(listed, str) else listed
            is_stock = kind.__module__.startswith(("nbgrader.", "nbconvert."))
            if issubclass(kind, _REPLACED) or stage is None:
                self.unused += [] if is_stock else [kind.__name__]
            elif kind is preprocessors.IgnorePattern or not is_stock:
                step = kind(config=self._folder.config, log=QUIET)
                if step.enabled:
                    stage.append(step)
                    self.digest += repr((kind.__name__, step.config.get(kind.__name__)))
                    with suppress(OSError, TypeError):
                        self.digest += inspect.getsource(kind)
            if issubclass(kind, ExecutePreprocessor):
                stage = self._after
            elif issubclass(kind, preprocessors.SaveAutoGrades):
                stage = None
        self.digest += repr(self.unused)

    def _apply(
        self, steps: list[Any], master: Master, rebuilt: Rebuilt, run: NotebookRun, student: str
    ) -> list[NotebookNode]:
        cells = [
            {
                "id": str(index),
                "cell_type": entry.cell.cell_type,
                "source": entry.cell.source,
                "metadata": entry.slot.cell.metadata if entry.carries_labels else {},
                "outputs": run.cells[index].outputs if index in run.cells else [],
            }
            for index, entry in enumerate(rebuilt.entries)
        ]
        notebook = from_dict({**master.notebook, "cells": cells})
        names = {"assignment": self._assignment, "notebook": master.name, "student": student}
        resources = ResourcesDict(nbgrader=names | {"db_url": self._folder.db_url})
        for step in steps:
            try:
                with chdir(self._folder.root):
                    notebook, resources = step.preprocess(notebook, resources)
            except Exception as error:
                work = f"{student}'s {master.name}" if student else f"the master {master.name}"
                raise UserError(f"{type(step).__name__} failed on {work}: {error!r}.") from error
        return list(notebook.cells)
