"""Recorded trials: to watch, to save, and as arrays."""

from __future__ import annotations

import html
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import SEED_LIMIT, Floats, PathName, new_file, whole
from .robot import Robot
from .table import Table

Singles = NDArray[np.float32]
Numbers = int | str | Iterable[int]


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A walker's motion, frame by frame, to 0.1 mm. Its first rigid body is the core."""

    time: Floats
    """In seconds."""
    position: Singles
    """(frames, bodies, 3), in metres: where each body has taken the robot's origin."""
    rotation: Singles
    """(frames, bodies, 4): quaternions x, y, z, w, from each body's assembled pose."""
    score: Singles
    """The score so far."""


@dataclass(frozen=True, eq=False)
class TeamTrajectory:
    """A gathering team's motion, frame by frame, to 1 cm."""

    time: Floats
    """In seconds."""
    robots: Singles
    """(frames, robots, 4): x, y, heading, and the index of the block that it holds or -1."""
    blocks: Singles
    """(frames, blocks, 4): x, y, angle, and 1 once it is gathered."""
    score: Singles
    """The score so far."""


def _spans(name: str, numbers: Numbers) -> list[str]:
    if isinstance(numbers, str):
        return numbers.split(",")
    each = numbers if isinstance(numbers, Iterable) else [numbers]
    return [str(whole(name, number, SEED_LIMIT)) for number in each]


class Replay:
    """One or more trials, from `Task.replay` or `Replay.load`. A notebook shows it as a player."""

    def __init__(self, replays: _native.Replays) -> None:
        self._replays = replays

    @staticmethod
    def load(
        path: PathName,
        *,
        generation: Numbers = (),
        member: Numbers = (),
        id: Numbers = (),
        lineage: bool = False,
        trial: int | None = None,
    ) -> Replay:
        """Reads a trial snapshot, or a run's champion in the trial that gave it its score.

        Others of a run are chosen as in `morphevo replay`: champions by `generation`, survivors by
        rank (`member`), anyone by `id`, each as numbers from 1 or as text such as `"1-5"`.
        """
        picks = [_spans("generation", generation), _spans("member", member), _spans("id", id)]
        index = None if trial is None else whole("trial", trial)
        return Replay(_native.Replays.load(path, picks, lineage, index))

    def save(
        self,
        path: PathName,
        *,
        overwrite: bool = False,
        camera: Literal["follow", "overview"] | None = None,
        speed: float | None = None,
        size: tuple[int, int] | None = None,
        fps: float | None = None,
        start: float | None = None,
        stop: float | None = None,
        stills: int | None = None,
    ) -> None:
        """Writes a `.html` player, `.gif`, `.mp4`, `.png` strip, `.csv`, `.snap` or `.json`.

        The options are those of `morphevo replay`; `start` and `stop` are its `--from` and `--to`.
        """
        pictures = {
            "camera": camera,
            "speed": speed,
            "size": None if size is None else [whole("size", side) for side in size],
            "fps": fps,
            "start": start,
            "stop": stop,
            "stills": None if stills is None else whole("stills", stills),
        }
        self._replays.save(new_file(path, overwrite), pictures)

    def to_html(self) -> str:
        """The player, as one page that needs no network."""
        return self._replays.page().decode()

    @property
    def robot(self) -> Robot:
        """The robot of its one trial."""
        name, text = self._replays.robot()
        return Robot(text, name)

    @property
    def score(self) -> float:
        """The score of its one trial, or NaN if that failed."""
        return self._replays.score()

    @property
    def trajectory(self) -> Trajectory | TeamTrajectory:
        """The motion of its one trial."""
        frame_time, team, width, values = self._replays.frames()
        frames = values.reshape(-1, width)
        time, score = frame_time * np.arange(len(frames), dtype=np.float64), frames[:, -1]
        if team is None:
            poses = frames[:, :-1].reshape(len(frames), -1, 7)
            return Trajectory(time, poses[..., :3], poses[..., 3:], score)
        places = frames[:, :-1].reshape(len(frames), -1, 4)
        return TeamTrajectory(time, places[:, :team], places[:, team:], score)

    def signals(self, every: int = 1) -> Table:
        """Joints, contacts, sensors and neurons after `every` so many steps of its one trial.

        The columns are `time` and each `OBJECT.SIGNAL` of `morphevo replay --signals`.
        """
        channels, times, values = self._replays.signals(whole("every", every))
        names = [f"{owner}.{signal}" for owner, signal, _ in channels]
        columns = values.reshape(len(times), len(names)).T
        return Table({"time": times, **dict(zip(names, columns, strict=True))})

    def __len__(self) -> int:
        return len(self._replays.summaries())

    def __getitem__(self, index: int) -> Replay:
        return _restored([self._replays.snapshot(range(len(self))[index])])

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, ([self._replays.snapshot(index) for index in range(len(self))],)

    def __repr__(self) -> str:
        return f"<Replay of {'; '.join(self._replays.summaries())}>"

    def _repr_html_(self) -> str:
        # In a frame of its own, its styles, ids and keys cannot meet the notebook's.
        return (
            f'<iframe title="morphevo replay" srcdoc="{html.escape(self.to_html())}" '
            'sandbox="allow-scripts" allow="fullscreen *" '
            'style="width: 100%; height: 660px; border: 0"></iframe>'
        )


def _restored(snapshots: list[bytes]) -> Replay:
    return Replay(_native.Replays(snapshots))
