"""Named columns of NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Floats

if TYPE_CHECKING:
    import pandas

FAILED_SCORE = -1e9
"""The score of a trial that has failed: finite, since optimisers refuse NaN, and the worst."""


class Table:
    """Columns of equal length. `table["name"]` is one, and `len(table)` counts the rows."""

    def __init__(self, columns: Mapping[str, ArrayLike]) -> None:
        self._columns = {name: np.asarray(values) for name, values in columns.items()}

    @property
    def columns(self) -> list[str]:
        """The columns' names."""
        return list(self._columns)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            raise KeyError(f"there is no column {name!r}; choose from {', '.join(self._columns)}")
        return self._columns[name]

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    # Without this, Python would iterate by asking for the columns 0, 1 and so on.
    __iter__ = None

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns by name, as polars and seaborn take them."""
        return dict(self._columns)

    def to_pandas(self) -> pandas.DataFrame:
        """The table as a data frame. It needs pandas."""
        import pandas

        return pandas.DataFrame(self._columns)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {len(self)} rows of {', '.join(self._columns)}>"


def stack(tables: Iterable[Table]) -> Table:
    """The rows of several tables. A column that one lacks has NaN there, or empty text."""
    filled = [table for table in tables if len(table)]
    kinds = {name: table[name].dtype.kind for table in filled for name in table.columns}

    def column(name: str) -> NDArray[Any]:
        blank = "" if kinds[name] == "U" else np.nan
        return np.concatenate([it[name] if name in it else [blank] * len(it) for it in filled])

    return Table({name: column(name) for name in kinds})


class Result(Table):
    """A row for each robot or brain that was evaluated, with the columns of `morphevo eval --csv`.

    A trial that has failed has `failed` set, the score `FAILED_SCORE`, and 0 for each measure of
    its motion.
    """

    by_trial: Table | None = None
    """From `Task.evaluate`, the same columns and `trial`, with a row for each trial of each row."""

    @property
    def score(self) -> Floats:
        """Higher is better."""
        return self["score"]

    @property
    def complexity(self) -> Floats:
        """Each robot's complexity."""
        return self["complexity"]

    @property
    def failed(self) -> NDArray[np.bool_]:
        """Whether a trial diverged or broke a limit, or a `fitness` formula had no finite value."""
        return self["failed"]


def outcome_columns(
    measures: Sequence[str], rows: tuple[Floats, NDArray[np.bool_]]
) -> dict[str, NDArray[Any]]:
    """Names the columns of rows that the compiled module gave end to end."""
    (values, failed), names = rows, ["score", "complexity", *measures]
    columns = values.reshape(-1, len(names)).T.copy()
    return {**dict(zip(names, columns, strict=True)), "failed": failed}
