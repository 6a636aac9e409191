"""The results in a run's or a sweep's folder."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from . import _native
from ._arguments import PathName
from .errors import InputError
from .table import Table, stack


class Folder:
    """The tables of a run or a sweep, finished or not. Numbers are read back exactly.

    A sweep's tables have the rows of all its runs, after a column for each factor and the seed.
    """

    path: Path
    """Where it is."""

    def __init__(self, path: PathName) -> None:
        self.path = Path(path).absolute()
        self._folder = _native.Folder(self.path)

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return sorted(self._folder.table_names())

    def table(self, name: str) -> Table:
        """A CSV file of each run, such as `map` or `front`."""
        if name not in self.tables:
            known = ", ".join(self.tables) or "none"
            raise InputError(f"{self.path}: no run has a table `{name}`; they have {known}")
        pieces = []
        for run, columns in zip(self._folder.runs(), self._folder.tables(name), strict=True):
            own = Table(columns or {})
            del run["state"], run["folder"]
            labels = {} if self._folder.is_single_run() else _apart(run, own)
            labelled = {key: np.full(len(own), value) for key, value in labels.items()}
            pieces.append(Table({**labelled, **own.to_dict()}))
        return stack(pieces)

    @property
    def generations(self) -> Table:
        """A row for each generation."""
        return self.table("generations")

    @property
    def individuals(self) -> Table:
        """A row for everyone ever born."""
        return self.table("individuals")

    @property
    def population(self) -> Table:
        """A row for each final survivor."""
        return self.table("population")

    @property
    def runs(self) -> Table:
        """A row for each run: its levels, `seed`, `state`, `folder` and latest generation.

        Of a sweep that is kept as a report's `runs.csv` in place of its runs, it is that table.
        """
        if not self.tables and (self.path / "runs.csv").is_file():
            return Table(_native.read_table(self.path / "runs.csv"))
        rows = []
        for run, found in zip(self._folder.runs(), self._folder.tables("generations"), strict=True):
            own = Table(found or {})
            latest = {name: own[name][-1:] for name in own.columns if len(own)}
            rows.append(Table({**{key: [it] for key, it in _apart(run, own).items()}, **latest}))
        return stack(rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Folder, (self.path,)

    def __repr__(self) -> str:
        runs, tables = len(self._folder.runs()), ", ".join(self.tables) or "none"
        return f"<Folder {str(self.path)!r}; runs: {runs}; tables: {tables}>"


def _apart(labels: dict[str, Any], table: Table) -> dict[str, Any]:
    """A factor such as `complexity` can have the name of a column, and then gets a prefix."""
    return {f"factors.{key}" if key in table else key: value for key, value in labels.items()}


def load(path: PathName) -> Folder:
    """The tables of the run or sweep in a folder."""
    return Folder(path)
