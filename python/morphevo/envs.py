"""Gymnasium's environments, in which your policy takes the place of a walker's brain."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Floats, PathName, listed, numbers, whole
from .errors import InputError
from .robot import Robot, assemble
from .task import Task

Singles = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]

# The most robots in one batch, which the compiled module checks again.
ROBOT_LIMIT = 100_000
# Observations are finite, and have no other bound.
LARGEST = float(np.finfo(np.float32).max)


class Padding(NamedTuple):
    """The room that every robot has in a row of actions or observations."""

    motors: int
    joints: int
    sensors: int


class _Episodes:
    """What both environments are made of."""

    task: Task
    """The world, the score and the length of an episode."""
    robots: list[Robot]
    """The body of each environment."""
    padding: Padding
    """Give it to another environment, and the same policy fits both."""
    fields: dict[str, slice]
    """The columns of each kind of observation."""
    dt: float
    """The simulated time of a step, in seconds."""

    def _open(
        self,
        robots: Robot | Iterable[Robot] | None,
        count: int | None,
        task: PathName | Task | None,
        padding: tuple[int, int, int] | None,
        settings: dict[str, Any],
    ) -> tuple[Any, Any, Flags, Flags]:
        """Gives one robot's spaces of observations and actions, and all robots' masks of them."""
        bodies = None if robots is None else listed(robots, Robot)
        study = bodies[0].study if bodies else "locomotion"
        self.task = Task(study if task is None else task, **settings)
        bodies = self.task.develop(self.task.founders(1)) if bodies is None else bodies
        count = len(bodies) if count is None else whole("num_envs", count, ROBOT_LIMIT)
        if not 0 < len(bodies) <= count:
            raise InputError(f"{len(bodies)} robots do not fit {count} environments")
        self.robots = [bodies[place % len(bodies)] for place in range(count)]

        experiment = self.task._experiment
        room = None if padding is None else Padding(*(whole("padding", it) for it in padding))
        self._episodes = _native.Episodes(experiment, assemble(experiment, self.robots), room)
        self.padding, self.dt = Padding(*self._episodes.padding()), self._episodes.tick_seconds()
        self.fields = {name: slice(start, end) for name, start, end in self._episodes.fields()}
        observed = self._episodes.observation_mask().reshape(count, -1)
        motors = np.array([motors for motors, _, _ in self._episodes.sizes()])
        return (
            Box(-LARGEST, LARGEST, observed.shape[1:], np.float32),
            Box(-1.0, 1.0, (self.padding.motors,), np.float32),
            observed,
            np.arange(self.padding.motors) < motors[:, None],
        )


def _actions(actions: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = numbers("actions", actions, len(shape))
    if array.shape != shape:
        raise InputError(f"`actions` must have the shape {shape}, not {array.shape}")
    return np.atleast_2d(array)


def _trial(random: np.random.Generator, options: Info) -> int:
    """The trial that the options name, or else one that meets new noise and a new perturbation."""
    unknown = options.keys() - {"trial"}
    if unknown:
        raise InputError(f"unknown option `{unknown.pop()}`")
    return whole("trial", options["trial"]) if "trial" in options else int(random.integers(2**31))


class WalkerEnv(_Episodes, gymnasium.Env[Singles, Singles]):
    """One walker, as `gymnasium.make("morphevo/Walker-v0", robot=robot)` gives it.

    `task` and `settings` are those of `Task`; by default it is the robot's study. With no robot, it
    has the task's first founder. An action of -1 to 1 spans each motor's range, and an episode's
    rewards add up to its score. `reset(options={"trial": k})` starts trial k of `Task.evaluate`.
    """

    observation_mask: Flags
    """Which observations are the robot's own. The rest are padding, and 0."""
    action_mask: Flags
    """Which actions drive a motor. The rest are ignored."""

    def __init__(
        self,
        robot: Robot | None = None,
        *,
        task: PathName | Task | None = None,
        padding: tuple[int, int, int] | None = None,
        render_mode: None = None,
        **settings: Any,
    ) -> None:
        _refuse_rendering(render_mode)
        opened = self._open(robot, 1, task, padding, settings)
        self.observation_space, self.action_space, observed, driven = opened
        self.observation_mask, self.action_mask = observed[0], driven[0]

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Singles, Info]:
        """Starts an episode."""
        super().reset(seed=seed)
        observation, *_ = self._episodes.advance(None, [(0, _trial(self.np_random, options or {}))])
        return observation, {"score": 0.0, "failed": False}

    def step(self, action: ArrayLike) -> tuple[Singles, float, bool, bool, Info]:
        """Commands the motors, and steps to the brain's next tick."""
        observation, *rest = self._episodes.advance(_actions(action, self.action_mask.shape), [])
        reward, terminated, truncated, score, failed = (values.tolist()[0] for values in rest)
        return observation, reward, terminated, truncated, {"score": score, "failed": failed}


class WalkerVectorEnv(_Episodes, VectorEnv[Singles, Singles, NDArray[Any]]):
    """Many walkers, of any bodies, that step in SIMD lanes and on all threads.

    `gymnasium.make_vec("morphevo/Walker-v0", num_envs=256, robots=robots)` gives one. If there are
    fewer robots than environments, they are repeated. The rest is as in `WalkerEnv`, and the
    results are those of a `SyncVectorEnv` of these: an episode that has ended starts again in the
    next step.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    observation_mask: Flags
    """(environments, observations): which are a robot's own. The rest are padding, and 0."""
    action_mask: Flags
    """(environments, actions): which drive a motor. The rest are ignored."""

    def __init__(
        self,
        robots: Robot | Iterable[Robot] | None = None,
        num_envs: int | None = None,
        *,
        task: PathName | Task | None = None,
        padding: tuple[int, int, int] | None = None,
        render_mode: None = None,
        **settings: Any,
    ) -> None:
        _refuse_rendering(render_mode)
        if robots is None:
            robots = settings.pop("robot", None)
        opened = self._open(robots, num_envs, task, padding, settings)
        observations, actions, self.observation_mask, self.action_mask = opened
        self.num_envs = len(self.robots)
        self.single_observation_space, self.single_action_space = observations, actions
        self.observation_space = batch_space(observations, self.num_envs)
        self.action_space = batch_space(actions, self.num_envs)
        self._randoms: dict[int, np.random.Generator] = defaultdict(np.random.default_rng)
        self._are_over = np.zeros(self.num_envs, np.bool_)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Singles, Info]:
        """Starts every episode, or those in `options["reset_mask"]`. Number i gets `seed` + i."""
        options, everyone = dict(options or {}), range(self.num_envs)
        chosen = np.asarray(options.pop("reset_mask", np.ones(self.num_envs)), np.bool_)
        if isinstance(seed, Iterable):
            seeds = list(seed)
        else:
            super().reset(seed=seed)
            seeds = [None if seed is None else seed + place for place in everyone]
        if len(seeds) != self.num_envs or chosen.shape != (self.num_envs,):
            raise InputError(f"expected {self.num_envs} seeds, and as many flags in `reset_mask`")
        for place, own in enumerate(seeds):
            if chosen[place] and own is not None:
                self._randoms[place] = seeding.np_random(own)[0]
        observations, *_, info = self._advance(None, chosen, options)
        return observations, info

    def step(self, actions: ArrayLike) -> tuple[Singles, Floats, Flags, Flags, Info]:
        """Commands the motors, and steps to the brains' next tick."""
        return self._advance(_actions(actions, self.action_mask.shape), self._are_over, {})

    def _advance(
        self, actions: Floats | None, restarted: Flags, options: Info
    ) -> tuple[Singles, Floats, Flags, Flags, Info]:
        places: list[int] = restarted.nonzero()[0].tolist()
        restarts = [(place, _trial(self._randoms[place], options)) for place in places]
        flat, rewards, terminated, truncated, scores, failed = self._episodes.advance(
            actions, restarts
        )
        self._are_over = terminated | truncated
        has = np.ones(self.num_envs, np.bool_)
        if actions is None:
            # As in Gymnasium's own, a reset says nothing of the environments that it leaves alone.
            has &= restarted
            scores[~has], failed[~has] = 0.0, False
        info = {"score": scores, "_score": has, "failed": failed, "_failed": has.copy()}
        return flat.reshape(self.num_envs, -1), rewards, terminated, truncated, info


def _refuse_rendering(mode: object) -> None:
    if mode is not None:
        raise InputError(f"these environments draw nothing, so `render_mode` cannot be {mode!r}")
