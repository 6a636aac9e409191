"""Evolves robot bodies and brains together, fast and bit for bit repeatably.

>>> task = Task("locomotion", trial_seconds=2)
>>> robots = task.develop(task.founders(100))
>>> task.evaluate(robots).score.shape
(100,)

Importing it also registers `morphevo/Walker-v0` with Gymnasium.
"""

import gymnasium

from ._native import VERSION as __version__
from .brain import Brain
from .envs import Padding, WalkerEnv, WalkerVectorEnv
from .errors import Error, InputError, InputWarning, WorkError
from .folder import Folder, load
from .parts import Part
from .replay import Replay, TeamTrajectory, Trajectory
from .robot import Body, Genome, Robot
from .run import Run
from .table import FAILED_SCORE, Result, Table
from .task import Finding, Measure, Task

__all__ = [
    "FAILED_SCORE",
    "Body",
    "Brain",
    "Error",
    "Finding",
    "Folder",
    "Genome",
    "InputError",
    "InputWarning",
    "Measure",
    "Padding",
    "Part",
    "Replay",
    "Result",
    "Robot",
    "Run",
    "Table",
    "Task",
    "TeamTrajectory",
    "Trajectory",
    "WalkerEnv",
    "WalkerVectorEnv",
    "WorkError",
    "__version__",
    "load",
]

gymnasium.register(
    "morphevo/Walker-v0",
    entry_point="morphevo:WalkerEnv",
    vector_entry_point="morphevo:WalkerVectorEnv",
)
