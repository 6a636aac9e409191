"""Users' values, made plain for the compiled module."""

import operator
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError, InputWarning, WorkError

Floats = NDArray[np.float64]
PathName = str | os.PathLike[str]
T = TypeVar("T")

# No setting nests its tables or lists this deep.
DEPTH_LIMIT = 8
SEED_LIMIT = 2**63 - 1
TRIAL_LIMIT = 2**32 - 1


def whole(name: str, number: SupportsIndex, most: int = TRIAL_LIMIT) -> int:
    """A count or an index."""
    value = operator.index(number)
    if not 0 <= value <= most:
        raise InputError(f"`{name}` must be from 0 to {most}, not {value}")
    return value


def numbers(name: str, values: ArrayLike, *dimensions: int) -> Floats:
    """An array with one of these numbers of dimensions."""
    try:
        array: Floats = np.require(values, np.float64, ["ALIGNED", "ENSUREARRAY"])
    except ValueError as fault:
        raise InputError(f"`{name}` is not an array of numbers: {fault}") from None
    if array.ndim not in dimensions:
        wanted = " or ".join(f"{count}-D" for count in dimensions)
        raise InputError(f"`{name}` must be {wanted}, and has the shape {array.shape}")
    return array


def listed(items: T | Iterable[T], kind: type[T]) -> list[T]:
    """One of a kind, or several."""
    several = isinstance(items, Iterable) and not isinstance(items, str)
    found: list[Any] = list(items) if several else [items]  # type: ignore[arg-type]
    for item in found:
        if not isinstance(item, kind):
            raise TypeError(f"expected a morphevo.{kind.__name__}, not {type(item).__name__}")
    return found


def new_file(path: PathName, overwrite: bool) -> Path:
    """A path to write to, in a folder that exists."""
    if not overwrite and os.path.lexists(path):
        advice = "choose another name, or pass overwrite=True"
        raise InputError(f"{os.fspath(path)}: it already exists; {advice}")
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    except OSError as cause:
        raise WorkError(f"cannot write {os.fspath(path)}: {cause}") from cause
    return Path(path)


def assignments(
    settings: Mapping[str, Any], table: tuple[str, ...] = ()
) -> Iterator[tuple[str, Any]]:
    """Each setting by its dotted name. A dictionary stands for a table of settings."""
    for name, value in settings.items():
        if isinstance(value, Mapping) and len(table) < DEPTH_LIMIT:
            yield from assignments(value, (*table, name))
        else:
            yield ".".join((*table, name)), _plain(value, 0)


def _plain(value: Any, depth: int) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item, depth + 1) for item in value] if depth < DEPTH_LIMIT else None
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def warn(messages: Iterable[str], calls_deep: int) -> None:
    """Blames the line that is this many calls above the caller."""
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=2 + calls_deep)
