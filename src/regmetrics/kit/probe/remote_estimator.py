"""What a judged test holds in place of a student's model, which stays in the student's process."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from regmetrics.kit.probe.plain import Opaque, encode

Reach = Callable[[list[Any]], Any]


class RemoteEstimator:
    """Forwards attributes, items and calls, so `pipe[-1].coef_` works as it does on the model."""

    def __init__(self, reach: Reach, path: list[Any]) -> None:
        self._reach, self._path = reach, path

    def __getattr__(self, name: str) -> Any:
        return reached(self._reach, [*self._path, [name]])

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return reached(self._reach, [*self._path, [encode(arguments), encode(keywords)]])

    def __getitem__(self, key: Any) -> Any:
        return self.__getattr__("__getitem__")(key)

    def __len__(self) -> int:
        return int(self.__getattr__("__len__")())

    def __bool__(self) -> bool:
        return True


def reached(reach: Reach, path: list[Any]) -> Any:
    """What lies at the end of the path, with a stand-in for each estimator or method in it."""
    return _standing_in(reach, reach(path))


def _standing_in(reach: Reach, value: Any) -> Any:
    match value:
        case {"__path__": list(path), "class": str(name), "is_class": is_class}:
            known = _sklearn_class(name)
            if is_class:
                return known or Opaque()
            # `isinstance` goes by `__class__`, so no real estimator has to be made here.
            members = {"__class__": known} if known else {}
            kind = type(known.__name__ if known else "method", (RemoteEstimator,), members)
            return kind(reach, path)
        case dict():
            return {key: _standing_in(reach, each) for key, each in value.items()}
        case list() | tuple():
            return type(value)(_standing_in(reach, each) for each in value)
    return value


def _sklearn_class(path: str) -> type | None:
    """The name is untrusted, so it can pick only a class from scikit-learn's public modules."""
    import sklearn

    module, _dot, name = path.partition(".")
    if module not in (*sklearn.__all__, "base"):
        return None
    try:
        found = getattr(import_module(f"sklearn.{module}"), name)
    except (ImportError, AttributeError):
        return None
    return found if isinstance(found, type) else None
