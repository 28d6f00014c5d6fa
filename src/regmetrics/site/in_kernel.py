"""Runs in a lesson's kernel, to work out in advance all that a page will need without one.

It is sent there as text, so it may import only the kit, which is all that a handout has.
"""

import json
from base64 import b64encode
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import publish_display_data

from regmetrics.kit import display, exercises, workspace
from regmetrics.kit.diagnosis import as_text
from regmetrics.kit.exercises.base import Exercise, arguments_in
from regmetrics.kit.exercises.choice import PracticeChoice
from regmetrics.kit.exercises.numbers import Ask, Numbers
from regmetrics.kit.language import _
from regmetrics.kit.pictures.explorer import Explorer
from regmetrics.kit.verdict import Failed, Outcome, Verdict


def draw_every_position(kind: str) -> None:
    """From now on an explorer's output is the picture at each place of its slider."""

    def show_frames(explorer: Explorer) -> None:
        pictures = [explorer.draw(position) for position in explorer.positions]
        slider = {
            "label": explorer.label,
            "positions": list(explorer.positions),
            "start": explorer.position,
            "size": [pictures[0].width, pictures[0].height],
            "frames": [[b64encode(each.png).decode(), each.alt] for each in pictures],
        }
        publish_display_data({kind: slider})

    get_ipython().display_formatter.ipython_display_formatter.for_type(Explorer, show_frames)


def print_questions(ids: list[str]) -> None:
    """Each check that a page can make, by its id. The others need a notebook."""
    questions = {}
    for name in ids:
        # A task that follows from the student's name fails without one.
        with suppress(Failed, exercises.UnknownExercise):
            if parts := _parts(exercise := exercises.find(name)):
                hints = [_(hint) for hint in exercise.hints]
                folded = display.hints_view(name, hints).html if hints else ""
                questions[name] = {"parts": parts, "hints": folded}
    print(json.dumps(questions))


def _parts(exercise: Exercise) -> list[dict[str, Any]]:
    if isinstance(exercise, PracticeChoice):
        replies = {each: _html(_check(exercise, exercise.name, each)) for each in exercise.replies}
        why = _(exercise.replies[exercise.key])
        return [{"name": exercise.name, "options": replies, "answer": exercise.key, "why": why}]
    if type(exercise) is not Numbers:
        return []
    data = arguments_in(exercise.data())
    rights = [ask.right(*data) for ask in exercise.asks]
    if any(map(np.ndim, rights)):
        return []
    return list(map(partial(_number, exercise), exercise.asks, rights))


def _number(exercise: Numbers, ask: Ask, right: float) -> dict[str, Any]:
    """The reply to the right value, to that of each known mistake, and to any other."""
    alone = replace(exercise, asks=[replace(ask, follows=None)], part_marks=False)
    verdict = _check(alone, ask.name, right)
    replies = [[float(right), _html(verdict)]]
    for _mistake, answers in alone.wrong_answers():
        if isinstance(value := answers[ask.name], int | float | np.number) and np.isfinite(value):
            verdict = _check(alone, ask.name, value)
            # The whole message quotes the value, which the reader may have rounded otherwise.
            replies.append([float(value), _html(replace(verdict, message=verdict.advice))])
    reread = str(exercise.reread or "")
    other = Verdict(Outcome.NOT_YET, _("That is not the right value."), reread=reread)
    return {
        "name": ask.name,
        "decimals": ask.decimals,
        "replies": replies,
        "otherwise": _html(other),
        "answer": as_text.number(np.round(right, ask.decimals), 10),
    }


def _check(exercise: Exercise, name: str, value: object) -> Verdict:
    with workspace.redirect(partial(workspace.answer, {name: value})):
        return exercise.check()


def _html(verdict: Verdict) -> str:
    return display.verdict_view(replace(verdict, detail=())).html
