"""A number that an exercise asks for."""

from dataclasses import dataclass

from regmetrics.kit.checking.mistake import Formula, Mistake


@dataclass(frozen=True)
class Ask:
    """One variable to fill in. It is right when it rounds to the right value."""

    name: str
    right: Formula
    decimals: int
    mistakes: tuple[Mistake, ...] = ()
    praise: str = ""
