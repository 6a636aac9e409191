"""A run of evolution that Python takes on a generation at a time."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import PathName, numbers, warn
from .errors import InputError
from .robot import Robot, stored_robot
from .table import FAILED_SCORE, Result, Table, outcome_columns
from .task import Task, finite

# A notebook's cell that is run again opens its folder while the earlier run still has a name.
_latest_runs: weakref.WeakValueDictionary[str, Run] = weakref.WeakValueDictionary()


def _lasting_settings(task: Task) -> dict[str, Any]:
    """Those that a run cannot change once it has begun."""
    return {name: value for name, value in task.settings.items() if name != "generations"}


class Run:
    """A run of morphevo's own searches. Iterate over it, or score it with `ask` and `tell`.

    `source`, `threads` and `settings` are those of `Task`. With `out`, each generation is saved in
    that folder, as `morphevo run` saves it, and the same call goes on from there. Other processes
    are locked out of it until the run is finished or closed, and an earlier `Run` of that folder in
    this process is closed. Without `out`, nothing is written.
    """

    task: Task
    """Its study and settings."""

    def __init__(
        self,
        source: PathName | Task,
        /,
        *,
        out: PathName | None = None,
        threads: int | None = None,
        **settings: Any,
    ) -> None:
        self.task = Task(source, threads=threads, **settings)
        warn(self.task._experiment.warnings(), 1)
        if out is None:
            self._run = _native.Run(self.task._experiment, None)
            return
        # The working folder may change while the run goes on.
        folder = os.path.realpath(out)
        earlier = _latest_runs.get(folder)
        # Under other settings the folder is refused, and the earlier run must then go on.
        if earlier and _lasting_settings(earlier.task) == _lasting_settings(self.task):
            earlier.close()
        self._run = _native.Run(self.task._experiment, folder)
        if earlier:
            earlier.close()
        _latest_runs[folder] = self

    @property
    def generation(self) -> int:
        """The number of generations done."""
        return self._run.generation()

    @property
    def finished(self) -> bool:
        """Whether that is as many as the setting `generations`."""
        return self._run.is_finished()

    def __iter__(self) -> Iterator[dict[str, float]]:
        """Runs the generations that are left, and gives each one's row of `generations.csv`."""
        while not self.finished:
            yield dict(self._run.advance())

    def finish(self) -> Run:
        """Runs the generations that are left, and gives the run itself."""
        for _ in self:
            pass
        return self

    def ask(self) -> list[Robot]:
        """The robots that need a score in the next generation. They stay the same until `tell`."""
        return self._robots(self._run.ask())

    def evaluate(self, *, failed_score: float = FAILED_SCORE) -> Result:
        """The task's own results for those robots, in the trials of their generation."""
        columns = outcome_columns(self.task._measures, self._run.evaluate(finite(failed_score)))
        return Result({"robot": np.arange(len(columns["score"])), **columns})

    def tell(self, scores: ArrayLike) -> dict[str, float]:
        """Ends the generation with a score for each robot, and gives its row of `generations.csv`.

        The measures stay those of `evaluate`, which simulates each robot once, whether you call it
        or not. A robot whose score is NaN, or whose trial failed, is dropped.
        """
        return dict(self._run.tell(numbers("scores", scores, 1).tolist()))

    @property
    def generations(self) -> Table:
        """The rows of `generations.csv` so far."""
        return Table(self._run.history())

    @property
    def population(self) -> Table:
        """The rows of `population.csv`: the latest survivors, best score first."""
        return Table(self._run.population())

    @property
    def robots(self) -> list[Robot]:
        """Those survivors' robots."""
        return self._robots(self._run.survivors())

    @property
    def best(self) -> Robot:
        """The first of them."""
        champion = self._run.champion()
        if champion is None:
            raise InputError("this run has no champion yet")
        return self._robots([champion])[0]

    def close(self) -> None:
        """Unlocks the folder. A generation that has not been told is asked again next time."""
        self._run.close()

    def _robots(self, found: Iterable[tuple[int, str]]) -> list[Robot]:
        study = self.task.study
        return [stored_robot(f"Individual {number}", text, study) for number, text in found]

    def __enter__(self) -> Run:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Run does not pickle; give it a folder with `out`, and open that again")

    def __repr__(self) -> str:
        total = self.task.settings["generations"]
        return f"<Run of {self.task.study}, at generation {self.generation} of {total}>"
