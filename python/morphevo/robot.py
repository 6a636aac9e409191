"""Robots and genomes."""

from __future__ import annotations

import dataclasses
import functools
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from . import _native, parts
from ._arguments import Floats, PathName, new_file, warn, whole
from .errors import InputError
from .parts import KITS, Part


@dataclasses.dataclass(frozen=True)
class Genome:
    """What a robot inherits, from `Task.founders` or `Task.vary`. It is immutable and hashable."""

    study: str
    """The study whose tasks can develop it."""
    data: bytes = dataclasses.field(repr=False)
    """Its genes, in the form that a checkpoint holds them."""


@functools.cache
def _default_experiment(study: str) -> _native.Experiment:
    return _native.Experiment(study, False, [], None)


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a robot's JSON cannot hold a {type(value).__name__}")


class Robot:
    """A body with its brain. It is immutable, and any task of its study can try it.

    `Robot(content)` takes the text of a robot file, or its JSON as a dictionary.
    """

    name: str
    """What messages and replays call it."""
    study: str
    """The study whose tasks can try it."""
    # It has its text, or its assembly under the settings that last tried it, or both. So a search's
    # robots are never written out, and a file is not read again for each evaluation.
    _text: str | None
    _assembly: tuple[_native.Experiment, _native.Assembled] | None

    def __init__(self, content: str | Mapping[str, Any], name: str = "robot") -> None:
        text = content if isinstance(content, str) else json.dumps(content, default=_as_json)
        self.name, self._text, self._assembly = name, text.removeprefix("\ufeff"), None
        self.study = _native.recognise((name, self._text))
        self._assembled()

    @staticmethod
    def load(path: PathName) -> Robot:
        """Reads a robot file, or the champion of a run's folder."""
        robots = Robot.load_all(path)
        if len(robots) != 1:
            raise InputError(f"{path}: it holds {len(robots)} robots; use `Robot.load_all`")
        return robots[0]

    @staticmethod
    def load_all(path: PathName) -> list[Robot]:
        """Reads a file with a robot's JSON on each line."""
        robots = [stored_robot(*found) for found in _native.read_robots(path)]
        for robot in robots:
            robot._assembled()
        return robots

    @staticmethod
    def names() -> list[str]:
        """The names that `Robot.named` takes."""
        return [name for name, _ in _native.named_robots()]

    @staticmethod
    def named(name: str) -> Robot:
        """One of Revolve2's standard bodies, such as `gecko_v1`."""
        known = dict(_native.named_robots())
        if name not in known:
            raise InputError(f"unknown robot `{name}`{_native.suggest(name, list(known))}")
        return Robot(known[name], name)

    @staticmethod
    def from_revolve2(robot: Any, name: str = "robot") -> Robot:
        """Converts Revolve2's `ModularRobot` with a CPG brain, or a body alone with weights of 0.

        The weights are solved for from the brain's outputs, which they must then reproduce.
        """
        from . import _revolve2

        body, modules = _revolve2.read_body(robot)
        document = json.loads(Robot(body, name).to_json())
        return Robot({**document, **_revolve2.read_brain(robot, document, modules)}, name)

    def to_revolve2(self) -> Any:
        """Revolve2's `ModularRobot`, with the same body and a `BrainCpgNetworkStatic`."""
        if self.kit not in ("v1", "v2"):
            raise InputError(f"{self.name}: it is not built of Revolve2's modules")
        from . import _revolve2

        return _revolve2.build(json.loads(self.to_json()))

    def save(self, path: PathName, *, overwrite: bool = False) -> None:
        """Writes the file that `Robot.load` and the command line read."""
        _native.write_file(new_file(path, overwrite), self.to_json())

    def to_json(self) -> str:
        """The text of that file."""
        experiment, assembled = self._assembled()
        return experiment.write(assembled)

    @property
    def kit(self) -> str:
        """What it is built of: `robogen`, Revolve2's `v1` or `v2`, or `gathering`."""
        return parts.read(json.loads(self.to_json()))[0]

    @property
    def parts(self) -> list[Part]:
        """Its parts, each after its parent; or a gathering robot's sensors."""
        return parts.read(json.loads(self.to_json()))[1]

    @property
    def measures(self) -> dict[str, float]:
        """Its complexity and those measures that take no trial, under its study's defaults."""
        experiment, assembled = self._under_defaults()
        return dict(experiment.own_measures(assembled))

    @property
    def parameters(self) -> Floats:
        """Its brain as numbers, under its study's defaults. See `Task.parameters`."""
        experiment, assembled = self._under_defaults()
        return experiment.parameters(assembled)

    def _named(self) -> tuple[str, str]:
        if self._text is None:
            self._text = self.to_json()
        return self.name, self._text

    def _under_defaults(self) -> tuple[_native.Experiment, _native.Assembled]:
        experiment = _default_experiment(self.study)
        return experiment, experiment.assemble([self._named()])[0][0]

    def _assembled(self) -> tuple[_native.Experiment, _native.Assembled]:
        if self._assembly is None:
            self._assembly = self._under_defaults()
        return self._assembly

    def __reduce__(self) -> tuple[Any, ...]:
        return stored_robot, (*self._named(), self.study)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Robot) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __repr__(self) -> str:
        return f"<Robot {self.name!r} of {self.study}, with {len(self.parts)} parts>"


def stored_robot(name: str, text: str | None, study: str) -> Robot:
    """A robot that is not read until it is needed."""
    robot = Robot.__new__(Robot)
    robot.name, robot.study, robot._text, robot._assembly = name, study, text, None
    return robot


def assembled_robot(name: str, experiment: _native.Experiment, robot: _native.Assembled) -> Robot:
    """A robot that is not written until that is needed."""
    made = stored_robot(name, None, experiment.study())
    made._assembly = experiment, robot
    return made


def assemble(experiment: _native.Experiment, robots: Sequence[Robot]) -> list[_native.Assembled]:
    """Makes robots ready for an experiment's trials, and warns of those that are new to it."""
    known = {id(it): own[1] for it in robots if (own := it._assembly) and own[0] is experiment}
    new = list({id(robot): robot for robot in robots if id(robot) not in known}.values())
    if new:
        read = experiment.assemble([robot._named() for robot in new])
        for robot, (assembled, warnings) in zip(new, read, strict=True):
            warn(warnings, 2)
            known[id(robot)], robot._assembly = assembled, (experiment, assembled)
    return [known[id(robot)] for robot in robots]


class Body:
    """Builds a robot part by part, from a kit's core or from the parts of another robot.

    >>> body = Body("robogen")
    >>> hip = body.add("ActiveHinge", parent=0, slot=1)
    >>> foot = body.add("FixedBrick", parent=hip, slot=1)
    >>> body.build().parameters.shape
    (3,)
    """

    kit: str
    """`robogen`, Revolve2's `v1` or `v2`, or `gathering`."""
    parts: list[Part]
    """Those so far. A walker's core is part 0."""

    def __init__(self, kit: str, parts: Iterable[Part] | None = None) -> None:
        if kit not in KITS:
            raise InputError(f"unknown kit `{kit}`; choose from {', '.join(KITS)}")
        self.kit, self.parts = kit, list(KITS[kit].start if parts is None else parts)

    def add(
        self,
        type: str,
        parent: int | None = None,
        slot: int = 0,
        rotation: int = 0,
        *,
        cell: int | None = None,
        shape: Iterable[float] = (),
        name: str | None = None,
    ) -> int:
        """Adds a `Part`, and gives its index."""
        self.parts.append(Part(type, parent, slot, rotation, cell, tuple(shape), name))
        return len(self.parts) - 1

    def build(self, name: str = "robot") -> Robot:
        """Checks the body, and gives it a plain brain for `Task.with_parameters` to tune.

        A RoboGen motor gets an oscillator. Revolve2's CPG, and the links from a gathering robot's
        bias and sensors to its wheels, get weights of 0.
        """
        kit = KITS[self.kit]
        for place, part in enumerate(self.parts):
            plain = vars(Part(part.type))
            for field, value in vars(part).items():
                if value != plain[field] and field not in kit.fields:
                    raise InputError(f"part {place}: the kit `{self.kit}` has no `{field}`")
            if part.parent is not None:
                whole(f"parts[{place}].parent", part.parent, len(self.parts) - 1)
        # Written out again, so that it states the brain that it was given.
        return Robot(Robot(kit.write(self.parts), name).to_json(), name)
