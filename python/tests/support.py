"""What the tests share."""

import csv
import io
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

import numpy as np

import morphevo

REPOSITORY = Path(__file__).parents[2]
WALKERS = sorted((REPOSITORY / "fixtures/locomotion/robots").glob("*.json"))
CONTROLLERS = sorted((REPOSITORY / "fixtures/gathering/controllers").glob("*.json"))
INSTALLED_COMMAND = str(Path(sysconfig.get_path("scripts")) / "morphevo")
# Results are compared with those of this program, which can be one that cargo built.
COMMAND = os.environ.get("MORPHEVO_COMMAND", INSTALLED_COMMAND)

# Short trials for each study.
QUICK: dict[str, dict[str, Any]] = {
    "locomotion": {"trial_seconds": 1},
    "revolve2": {"trial_seconds": 1},
    "gathering": {"steps": 600, "trials": 2},
}
STUDIES = list(QUICK)
WALKING_STUDIES = [study for study in STUDIES if study != "gathering"]


def quick(study: str, **settings: Any) -> morphevo.Task:
    return morphevo.Task(study, **{**QUICK[study], **settings})


def some_robots(task: morphevo.Task, count: int) -> list[morphevo.Robot]:
    """Of different bodies, each with a brain that has parameters."""
    robots = task.develop(task.founders(20 * count))
    return [robot for robot in robots if len(task.parameters(robot))][:count]


def command(*words: object, check: bool = True) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stderr
    return done


def settings_file(task: morphevo.Task, folder: Path) -> Path:
    path = folder / "settings.toml"
    path.write_text(task.to_toml(), encoding="utf-8")
    return path


def script(source: str, *arguments: object) -> str:
    """The output of a new interpreter. The time limit is only there to turn a hang into a fault."""
    words = [sys.executable, "-c", source, *map(str, arguments)]
    done = subprocess.run(words, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows_of(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))


def files_of(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_same(one: morphevo.Table, other: morphevo.Table) -> None:
    assert one.columns == other.columns
    for name in one.columns:
        np.testing.assert_array_equal(one[name], other[name], err_msg=name)
