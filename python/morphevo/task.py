"""A study with its settings: scoring robots, and breeding them."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import SEED_LIMIT, Floats, PathName, assignments, listed, numbers, whole
from .brain import Brain
from .errors import InputError
from .replay import Replay
from .robot import Genome, Robot, assemble, assembled_robot
from .table import FAILED_SCORE, Result, Table, outcome_columns


class Measure(NamedTuple):
    """What a column of a `Result` holds."""

    unit: str
    help: str


class Finding(NamedTuple):
    """One test of an audit."""

    value: float
    flag: str | None
    """What is suspect about the value, if anything."""


class Task:
    """A study with its settings. It keeps no state, so threads can share it.

    `source` is a preset, a settings file, a run's folder or another task, and `settings` are laid
    over it. A dictionary stands for a table of settings, as in `physics={"time_step": 0.002}`.
    `threads` is by default all that the process is granted, and changes no result.
    """

    def __init__(
        self, source: PathName | Task, /, *, threads: int | None = None, **settings: Any
    ) -> None:
        if not isinstance(source, Task):
            self._open(os.fspath(source), False, settings, threads)
        elif settings or threads is not None:
            threads = source._threads if threads is None else threads
            self._open(source.to_toml(), True, settings, threads)
        else:
            # So the robots that are assembled for one are ready for the other.
            vars(self).update(vars(source))

    def _open(
        self, source: str, is_text: bool, settings: dict[str, Any], threads: int | None
    ) -> None:
        changes = [
            (key, value.to_json() if isinstance(value, Robot) else value)
            for key, value in assignments(settings)
        ]
        self._threads = None if threads is None else whole("threads", threads)
        self._experiment = _native.Experiment(source, is_text, changes, self._threads)
        self._measures = [name for name, _, _ in self._experiment.measures()]

    @property
    def study(self) -> str:
        """The study's name."""
        return self._experiment.study()

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, by its dotted name."""
        return dict(self._experiment.settings())

    @property
    def score_label(self) -> str:
        """What the score is, with its unit."""
        return self._experiment.score_label()

    @property
    def measures(self) -> dict[str, Measure]:
        """The columns of a `Result`, besides the score and complexity."""
        return {name: Measure(unit, help) for name, unit, help in self._experiment.measures()}

    def to_toml(self) -> str:
        """A settings file for the command line, with comments."""
        return self._experiment.to_toml()

    def evaluate(
        self,
        robots: Robot | Iterable[Robot],
        parameters: ArrayLike | Sequence[ArrayLike] | None = None,
        *,
        trials: int | Sequence[int] | None = None,
        failed_score: float = FAILED_SCORE,
    ) -> Result:
        """Scores robots, of any bodies, in SIMD lanes and on all threads.

        `parameters` are brains to try in place of a robot's own: a vector, or a matrix with a row
        for each. For several robots give a list with one such array for each. The result has a row
        for each brain, and its column `robot` says whose that is.

        `trials` is how many trials each gets, or which, numbered from 0. By default they are those
        of one evaluation in a run; higher numbers meet new conditions.
        """
        bodies = assemble(self._experiment, listed(robots, Robot))
        brains = None
        if parameters is not None:
            each: Any = [parameters] if isinstance(robots, Robot) else parameters
            if len(each) != len(bodies):
                raise InputError(f"{len(bodies)} robots got {len(each)} arrays of parameters")
            brains = [np.atleast_2d(numbers("parameters", array, 1, 2)) for array in each]
        counts = [1] * len(bodies) if brains is None else [len(matrix) for matrix in brains]

        chosen = self._experiment.trials() if trials is None else trials
        chosen = chosen if isinstance(chosen, Iterable) else range(whole("trials", chosen))
        _native.Experiment.check_count(sum(counts), len(chosen))
        indices = [whole("trials", index) for index in chosen]

        combined, single = self._experiment.evaluate(bodies, brains, indices, finite(failed_score))
        owners = np.repeat(np.arange(len(bodies)), counts)
        result = Result({"robot": owners, **outcome_columns(self._measures, combined)})
        labels = {"robot": owners.repeat(len(indices)), "trial": np.tile(indices, len(owners))}
        result.by_trial = Table({**labels, **outcome_columns(self._measures, single)})
        return result

    def parameters(self, robot: Robot) -> Floats:
        """A robot's brain as numbers, each scaled so that its range in these settings is 0 to 1."""
        (body,) = assemble(self._experiment, listed([robot], Robot))
        return self._experiment.parameters(body)

    def with_parameters(self, robot: Robot, parameters: ArrayLike) -> Robot:
        """The same body with this brain, which scores as `evaluate(robot, parameters)` does."""
        (body,) = assemble(self._experiment, listed([robot], Robot))
        tuned = self._experiment.with_parameters(
            body, numbers("parameters", parameters, 1).tolist()
        )
        return assembled_robot(robot.name, self._experiment, tuned)

    def founders(self, count: int, *, seed: int | None = None) -> list[Genome]:
        """Random genomes: the first of a run with this seed, which is by default the task's."""
        seed = whole("seed", self.settings["seed"] if seed is None else seed, SEED_LIMIT)
        return self._genomes(self._experiment.founders(whole("count", count), seed))

    def vary(
        self, genomes: Iterable[Genome], mates: Iterable[Genome] | None = None, *, seed: int
    ) -> list[Genome]:
        """A child of each genome, by the study's mutation, and by its crossover if it has a mate.

        A child follows from its parents, its place in the list and the seed, so give each
        generation another seed. Where a cross favours the fitter parent, it favours `genomes`.
        """
        others = None if mates is None else _data(mates)
        seed = whole("seed", seed, SEED_LIMIT)
        return self._genomes(self._experiment.vary(_data(genomes), others, seed))

    def develop(self, genomes: Genome | Iterable[Genome]) -> list[Robot]:
        """The robot that each genome grows into."""
        grown = enumerate(self._experiment.develop(_data(genomes)))
        return [assembled_robot(f"robot {place}", self._experiment, it) for place, it in grown]

    def inherit(self, genome: Genome, parameters: ArrayLike) -> Genome:
        """A genome that passes on a learnt brain. It needs a direct encoding of brains."""
        (data,), brain = _data([genome]), numbers("parameters", parameters, 1).tolist()
        return Genome(self.study, self._experiment.inherit(data, brain))

    def replay(self, robots: Robot | Iterable[Robot], *, trial: int | None = None) -> Replay:
        """Records a trial of each robot: by default the one that stands best for its evaluation."""
        chosen = listed(robots, Robot)
        assemble(self._experiment, chosen)
        named = [robot._named() for robot in chosen]
        index = None if trial is None else whole("trial", trial)
        return Replay(_native.Replays.record(self._experiment, named, index))

    def audit(self, robot: Robot) -> dict[str, Finding]:
        """Tests whether a robot's score is real or lives off the solver, as `eval --audit` does."""
        assemble(self._experiment, listed([robot], Robot))
        findings = self._experiment.audit(robot._named())
        return {name: Finding(value, flag) for name, value, flag in findings}

    def export(self, robot: Robot, format: str = "mjcf") -> str:
        """A robot in this task's world, in another program's format, as `morphevo export` gives."""
        assemble(self._experiment, listed([robot], Robot))
        return self._experiment.export(robot._named(), str.lower(format))

    def brain(self, robot: Robot) -> Brain:
        """A walker's own brain, to drive the model that `export` gives. It does no steering."""
        (body,) = assemble(self._experiment, listed([robot], Robot))
        return Brain(_native.Brain(self._experiment, body))

    def _genomes(self, all_data: list[bytes]) -> list[Genome]:
        study = self.study
        return [Genome(study, data) for data in all_data]

    def __getstate__(self) -> tuple[str, int | None]:
        return self.to_toml(), self._threads

    def __setstate__(self, state: tuple[str, int | None]) -> None:
        self._open(state[0], True, {}, state[1])

    def __repr__(self) -> str:
        return f"<Task {self.study}: {self.score_label}>"


def _data(genomes: Genome | Iterable[Genome]) -> list[bytes]:
    return [genome.data for genome in listed(genomes, Genome)]


def finite(failed_score: float) -> float:
    """Refuses a stand-in that would need one itself."""
    if not math.isfinite(failed_score):
        raise InputError("`failed_score` must be finite")
    return failed_score
