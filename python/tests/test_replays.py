"""Replays are the command line's, in files, in arrays and in a notebook."""

import pickle
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from support import (
    STUDIES,
    WALKERS,
    WALKING_STUDIES,
    assert_same,
    command,
    quick,
    rows_of,
    settings_file,
    some_robots,
)

from morphevo import InputError, Replay, Robot, Run


@pytest.mark.parametrize("study", STUDIES)
def test_files_and_signals_are_the_command_lines(study: str, tmp_path: Path) -> None:
    task, path = quick(study), tmp_path / "robot.json"
    some_robots(task, 1)[0].save(path)
    replay = pickle.loads(pickle.dumps(task.replay(Robot(path.read_text(), path.name))))
    names = ["a.gif", "a.html", "a.png", "a.csv", "a.snap"]
    options = [f"--out={tmp_path / 'theirs' / name}" for name in names]
    options += ["--signals", tmp_path / "signals.csv", "--env", settings_file(task, tmp_path)]
    command("replay", path, *options, "--size=128x96", "--camera=overview")

    for name in names:
        replay.save(tmp_path / name, size=(128, 96), camera="overview")
        assert (tmp_path / name).read_bytes() == (tmp_path / "theirs" / name).read_bytes(), name
    signals, rows = replay.signals(), rows_of((tmp_path / "signals.csv").read_text())
    assert len(rows) == sum(np.isfinite(signals[name]).sum() for name in signals.columns[1:]) > 0
    for row in rows[::37]:
        step = np.abs(signals["time"] - float(row["time"])).argmin()
        assert signals[f"{row['object']}.{row['signal']}"][step] == np.float32(row["value"])
    np.testing.assert_array_equal(replay.signals(every=4)["time"], signals["time"][3::4])
    with pytest.raises(InputError, match="already exists"):
        replay.save(tmp_path / "a.gif")


@pytest.mark.parametrize("study", WALKING_STUDIES)
def test_a_walkers_trajectory_ends_at_its_score(study: str) -> None:
    task = quick(study)
    (robot,) = some_robots(task, 1)
    replay, result = task.replay(robot), task.evaluate(robot)
    path = replay.trajectory

    assert replay.score == result.score[0]
    assert (path.time[0], path.time[-1]) == (0, pytest.approx(1))
    assert path.score[-1] == pytest.approx(replay.score, abs=1e-4)
    np.testing.assert_allclose(np.linalg.norm(path.rotation, axis=2), 1, atol=1e-3)
    x, y, z, w = path.rotation[-1, 0]
    heading = np.degrees(np.arctan2(2 * (x * y + z * w), 1 - 2 * (y * y + z * z)))
    assert heading == pytest.approx(result["final_heading"][0], abs=0.2)


def test_a_teams_trajectory_shows_the_blocks_that_it_gathered() -> None:
    task = quick("gathering", steps=3000, trials=1)
    robots = some_robots(task, 20)
    result = task.evaluate(robots)
    path = task.replay(robots[result.score.argmax()]).trajectory
    assert path.robots.shape == (len(path.time), 20, 4)
    assert path.blocks[-1, :, 3].sum() == result["blocks"][result.score.argmax()] > 0


def test_robots_of_a_run_are_picked_as_on_the_command_line(tmp_path: Path) -> None:
    run = Run(quick("locomotion", population=8, generations=3), out=tmp_path).finish()
    members = Replay.load(tmp_path, member="1-3")

    assert Replay.load(tmp_path).robot == run.best
    assert [replay.robot for replay in members] == run.robots[:3]
    assert_same(members[-1].signals(), Replay.load(tmp_path, member=3).signals())
    champions = Replay.load(tmp_path, generation=range(1, 4))
    assert [replay.score for replay in champions] == run.generations["best_score"].tolist()
    with pytest.raises(InputError, match="choose one"):
        members.signals()


class Elements(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.found: list[tuple[str, dict[str, str | None]]] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found.append((tag, dict(attrs)))


def test_a_notebook_gets_the_player_in_one_frame_and_names_stay_text() -> None:
    replay = quick("locomotion").replay(Robot(WALKERS[0].read_text(), '"></iframe><marquee>&lt;'))
    ((tag, attributes),) = Elements(replay._repr_html_()).found
    inside = {tag for tag, _ in Elements(replay.to_html()).found}

    assert (tag, attributes["srcdoc"]) == ("iframe", replay.to_html())
    assert "canvas" in inside
    assert "marquee" not in inside


@pytest.mark.parametrize("study", WALKING_STUDIES)
def test_a_brain_on_its_own_gives_the_targets_of_its_trial(study: str) -> None:
    task = quick(study)
    for robot in some_robots(task, 5):
        brain, signals = task.brain(robot), task.replay(robot).signals()
        first, period = (round(it / signals["time"][0]) for it in (brain.delay, brain.dt))
        readings = [signals[it] for it in signals.columns if ".accel" in it or ".gyro" in it]
        targets = np.transpose([signals[it] for it in signals.columns if ".target" in it])
        for step in range(first - 1, len(signals) - 1, period):
            commands = brain.step([reading[step] for reading in readings])
            np.testing.assert_allclose(commands, targets[step + 1], atol=1e-6)
        with pytest.raises(InputError, match=f"needs {len(readings)} finite readings"):
            brain.step([1.0])
