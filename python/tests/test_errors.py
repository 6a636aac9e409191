"""Bad input raises an ordinary exception with the command line's message, and never panics."""

import contextlib
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import CONTROLLERS, STUDIES, WALKERS, command, quick, some_robots

import morphevo
from morphevo import Body, InputError, Replay, Robot, Run, Task, WalkerEnv, WalkerVectorEnv

SHORTEST = {**dict.fromkeys(STUDIES, {"trial_seconds": 0.1}), "gathering": {"steps": 10}}
CYCLE: list[Any] = []
CYCLE.append(CYCLE)
ODD_VALUES = [
    *[None, True, -1, 0, 2**31, 2**64, 1e300, float("nan"), float("-inf"), 1j, object()],
    *["", "\0", "\ud800", "{", b"bytes", [], [[]], [None], {}, {1: 2}, CYCLE],
    *[np.zeros(0), np.zeros((2, 0)), np.zeros((1, 1, 1)), np.array(["a"])],
]


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: Task("locomotoin"), ["config", "locomotoin"]),
        (lambda: Task("locomotion", populaton=5), ["config", "locomotion", "--set=populaton=5"]),
        (
            lambda: Task("locomotion", environment=99),
            ["config", "locomotion", "--set=environment=99"],
        ),
        (lambda: Task("gathering", fitness="sped"), ["run", "gathering", "--set=fitness=sped"]),
        (lambda: Robot.load("missing.json"), ["eval", "missing.json"]),
        (lambda: Robot.load("cut.json"), ["eval", "cut.json"]),
        (lambda: morphevo.load("."), ["report", "{here}"]),
        (lambda: Run("locomotion", out="."), ["run", "locomotion", "--out={here}"]),
        (
            lambda: Task("locomotion").evaluate(Robot.load(CONTROLLERS[0])),
            ["eval", CONTROLLERS[0], "--env=locomotion"],
        ),
    ],
)
def test_messages_are_the_command_lines(
    call: Callable[[], object], words: list[str], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    Path("cut.json").write_text(WALKERS[0].read_text()[:300])
    with pytest.raises(InputError) as caught:
        call()
    refusal = command(*(str(it).replace("{here}", str(Path.cwd())) for it in words), check=False)
    assert refusal.returncode == 2
    assert refusal.stderr.endswith(f": {caught.value}\n")


def test_wrong_parameters_name_their_row() -> None:
    task = quick("locomotion")
    (robot,) = some_robots(task, 1)
    x = np.zeros((3, len(robot.parameters)))
    x[2, 1] = np.nan
    with pytest.raises(InputError, match="row 2: parameter 1 is NaN"):
        task.evaluate(robot, x)
    with pytest.raises(InputError, match=f"has {x.shape[1]} parameters, and got 1"):
        task.evaluate(robot, [0.5])
    with pytest.raises(InputError, match="2 robots got 3 arrays"):
        task.evaluate([robot, robot], x)
    with pytest.raises(InputError, match="over the limit of 1000000 trials"):
        task.evaluate(robot, np.broadcast_to(x[0], (10**9, x.shape[1])))
    with pytest.raises(InputError, match="over the limit of 1000000 trials"):
        task.evaluate(robot, trials=range(2**40))
    with pytest.raises(InputError, match="a gathering genome is not one of locomotion"):
        task.develop(quick("gathering").founders(1))


def test_a_wrong_body_names_its_part() -> None:
    for add, message in [
        (lambda it: it.add("ActiveHing", 0), "did you mean `ActiveHinge`"),
        (lambda it: it.add("FixedBrick", 0, 7, name="toe"), "`toe` is on slot 7"),
        (lambda it: it.add("FixedBrick", 5), r"parts\[1\].parent"),
        (lambda it: it.add("FixedBrick", 0, cell=4), "part 1: the kit `robogen` has no `cell`"),
        (lambda it: it.add("ActiveWheel", 0), "takes radius in m"),
    ]:
        body = Body("robogen")
        add(body)
        with pytest.raises(InputError, match=message):
            body.build()


def refusals(calls: list[Callable[[Any], object]]) -> list[int]:
    """How many odd values each call refuses. A panic is no `Exception`, and so fails the test."""
    counts = []
    for call in calls:
        counts.append(len(ODD_VALUES))
        for value in ODD_VALUES:
            refusal = contextlib.suppress(ValueError, TypeError, OverflowError, morphevo.Error)
            with warnings.catch_warnings(), refusal:
                warnings.simplefilter("ignore")
                call(value)
                counts[-1] -= 1
    return counts


@pytest.mark.parametrize("study", STUDIES)
def test_no_value_of_any_setting_panics(study: str) -> None:
    def try_out(key: str, value: Any) -> None:
        task = Task(study, **{**SHORTEST[study], key: value})
        task.evaluate(task.develop(task.vary(task.founders(1), seed=1)))

    keys = Task(study).settings
    assert min(refusals([lambda it, key=key: try_out(key, it) for key in keys])) > 10


def test_no_value_of_any_argument_panics(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    task = quick("locomotion", population=2, generations=1)
    robot, genomes = Robot.load(WALKERS[0]), task.founders(1)
    replay, envs = task.replay(robot), WalkerVectorEnv(robot, 2)
    Run(task, out="run").finish()

    def build(**fields: Any) -> None:
        Body("robogen", [*Body("robogen").parts, morphevo.Part(**{**brick, **fields})]).build()

    brick = {"type": "FixedBrick", "parent": 0}
    options = ["camera", "speed", "size", "fps", "start", "stop", "stills"]
    small = {"size": (64, 64), "overwrite": True}
    calls: list[Callable[[Any], object]] = [
        *[Task, Robot, Robot.load, Body, Replay.load, morphevo.load, WalkerEnv, WalkerVectorEnv],
        *[task.evaluate, task.parameters, task.founders, task.develop, task.replay, task.audit],
        *[task.export, replay.signals, replay.save, envs.step],
        lambda it: Task(task, threads=it),
        lambda it: task.evaluate(robot, it),
        lambda it: task.evaluate([robot], it),
        lambda it: task.evaluate(robot, trials=it),
        lambda it: task.evaluate(robot, failed_score=it),
        lambda it: task.with_parameters(robot, it),
        lambda it: task.founders(1, seed=it),
        lambda it: task.vary(genomes, it, seed=1),
        lambda it: task.inherit(genomes[0], it),
        lambda it: task.replay(robot, trial=it),
        lambda it: task.export(robot, it),
        lambda it: Run(task).tell(it),
        lambda it: WalkerVectorEnv(robot, it),
        lambda it: WalkerEnv(robot, padding=(it, 50, 50)),
        lambda it: envs.reset(options={"trial": it}),
        lambda it: envs.reset(options={"reset_mask": it}),
        *[lambda it, key=key: Replay.load("run", **{key: it}) for key in ("member", "id", "trial")],
        *[lambda it, key=key: replay.save("a.gif", **{**small, key: it}) for key in options],
        *[lambda it, key=key: build(**{key: it}) for key in ("type", "parent", "slot", "shape")],
    ]
    assert min(refusals(calls)) > 10


def test_parameters_that_would_not_fit_in_memory_are_refused() -> None:
    view = np.broadcast_to(0.5, (1, 10**17))
    with pytest.raises(InputError):
        morphevo.Task("revolve2").evaluate(morphevo.Robot.named("gecko_v1"), view)


def test_a_robot_that_cannot_be_saved_raises_a_work_error(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    with pytest.raises(morphevo.WorkError, match="cannot write"):
        morphevo.Robot.named("gecko_v1").save(tmp_path / "file" / "robot.json")
