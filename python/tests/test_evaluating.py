"""Scores from Python are the command line's, bit for bit, however the robots are passed."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from support import (
    CONTROLLERS,
    QUICK,
    STUDIES,
    WALKERS,
    assert_same,
    command,
    quick,
    rows_of,
    settings_file,
    some_robots,
)

import morphevo
from morphevo import Robot, Task


def assert_rows_are(table: morphevo.Table | None, printed: str) -> None:
    rows = rows_of(printed)
    assert table is not None
    assert table.columns == [*rows[0], "failed"]
    assert len(set(table["score"])) > 1
    for name in table.columns[2:-1]:
        assert table[name].tolist() == [float(row[name]) for row in rows], name


@pytest.mark.filterwarnings("ignore::morphevo.InputWarning")
@pytest.mark.parametrize("study, files", [("locomotion", WALKERS), ("gathering", CONTROLLERS)])
def test_the_reference_robots_score_as_on_the_command_line(study: str, files: list[Path]) -> None:
    settings = {"steps": 2000} if study == "gathering" else {"environment": 7, "cost": True}
    result = Task(study, **settings).evaluate([Robot.load(path) for path in files])
    options = [f"--set={key}={str(value).lower()}" for key, value in settings.items()]
    assert_rows_are(result.by_trial, command("eval", *files, "--csv", *options).stdout)


@pytest.mark.parametrize("study", STUDIES)
def test_parameters_score_as_the_saved_robots_do_on_the_command_line(
    study: str, tmp_path: Path
) -> None:
    task, random = quick(study, fitness="score - complexity"), np.random.default_rng(1)
    robots = some_robots(task, 3)
    brains = [random.random((2 + n, len(task.parameters(it)))) for n, it in enumerate(robots)]
    result = task.evaluate(robots, brains, trials=3)

    assert result["robot"].tolist() == [0, 0, 1, 1, 1, 2, 2, 2, 2]
    tuned = [task.with_parameters(it, x) for it, xs in zip(robots, brains, strict=True) for x in xs]
    files = [tmp_path / f"{number}.json" for number in range(len(tuned))]
    for robot, path in zip(tuned, files, strict=True):
        robot.save(path)
    printed = command("eval", *files, "--csv", "--trials=3", "--env", settings_file(task, tmp_path))
    assert_rows_are(result.by_trial, printed.stdout)
    np.testing.assert_allclose(task.parameters(tuned[0]), brains[0][0], atol=1e-6)


@pytest.mark.parametrize("study", STUDIES)
def test_threads_lane_mates_and_pickling_change_no_bit(study: str) -> None:
    task = quick(study, threads=3)
    robots = some_robots(task, 20)
    together = task.evaluate(robots)
    task_again, robots_again, result_again = pickle.loads(pickle.dumps((task, robots, together)))

    assert_same(result_again, together)
    assert_same(result_again.by_trial, together.by_trial)
    assert_same(Task(task_again, threads=1).evaluate(robots_again), together)
    assert task.evaluate(robots[7]).complexity[0] == together.complexity[7]
    assert task.evaluate(robots[7]).score[0] == together.score[7]


def test_a_robot_is_assembled_again_under_each_tasks_settings() -> None:
    strong, weak = quick("locomotion"), quick("locomotion", motors={"servo_torque": 0.01})
    robots = some_robots(strong, 8)
    first = strong.evaluate(robots)
    fresh = [Robot(robot.to_json()) for robot in robots]

    assert_same(weak.evaluate(robots), weak.evaluate(fresh))
    assert not np.array_equal(weak.evaluate(robots).score, first.score)
    assert_same(strong.evaluate(robots), first)


def test_arrays_of_any_type_and_layout_give_the_same_scores() -> None:
    task = quick("locomotion")
    (robot,) = some_robots(task, 1)
    x = np.random.default_rng(2).random((4, len(robot.parameters)), dtype=np.float32)
    expected = task.evaluate(robot, x.astype(np.float64)).score
    unaligned = np.frombuffer(b"\0" + x.astype(np.float64).tobytes(), np.float64, offset=1)

    assert len(set(expected)) == 4
    for brains in x, x.tolist(), list(x), np.asfortranarray(x), x.astype(">f8"):
        np.testing.assert_array_equal(task.evaluate(robot, brains).score, expected)
    np.testing.assert_array_equal(task.evaluate(robot, unaligned.reshape(4, -1)).score, expected)
    np.testing.assert_array_equal(task.evaluate(robot, x[::-1]).score, expected[::-1])
    np.testing.assert_array_equal(task.evaluate([robot] * 4, x).score, expected)
    assert task.evaluate(robot, x[2]).score.tolist() == [expected[2]]
    assert len(task.evaluate(robot, x[:0])) == len(task.evaluate([])) == 0


def test_a_batch_too_large_to_hold_at_once_keeps_its_order() -> None:
    task = Task("locomotion", trial_seconds=0.05)
    (robot,) = some_robots(task, 1)
    x = np.random.default_rng(3).random((17_000, len(robot.parameters)))
    picked = [0, 8_499, 8_500, 16_999]
    expected = task.evaluate(robot, x[picked]).score
    assert len(set(expected)) == 4
    np.testing.assert_array_equal(task.evaluate(robot, x).score[picked], expected)


def test_trials_can_be_named_and_combine_by_the_tasks_rule() -> None:
    task = quick("locomotion")
    robots = some_robots(task, 2)
    result, named = task.evaluate(robots, trials=4), task.evaluate(robots, trials=[3, 1])
    scores = result.by_trial["score"].reshape(2, 4)

    assert result.by_trial["trial"].tolist() == [0, 1, 2, 3] * 2
    np.testing.assert_array_equal(result.score, scores.min(axis=1))
    np.testing.assert_array_equal(named.by_trial["score"].reshape(2, 2), scores[:, [3, 1]])


def test_a_failed_trial_is_flagged_and_finite() -> None:
    robots = some_robots(quick("locomotion"), 10)
    parts = robots[0].measures["parts"]
    task = quick("locomotion", fitness=f"score / (parts - {parts})")
    result = task.evaluate(robots)

    np.testing.assert_array_equal(result.failed, result["parts"] == parts)
    assert not result.failed.all()
    assert (result.score[result.failed] == morphevo.FAILED_SCORE).all()
    assert task.evaluate(robots[0], failed_score=-5).score.tolist() == [-5]

    capped = quick("locomotion", limits={"cap_acceleration": True, "max_velocity_change": 0.001})
    result = capped.evaluate(robots)
    assert result.failed.all()
    assert not result["end_x"].any()
    assert np.isfinite(result.to_pandas().to_numpy(float)).all()


def test_settings_can_be_spelt_in_pythons_ways(tmp_path: Path) -> None:
    expected = command("config", "locomotion", "--set=physics.time_step=0.004", "--set=seed=3")
    dotted = Task("locomotion", **{"physics.time_step": 0.004}, seed=3)
    nested = Task("locomotion", physics={"time_step": np.float64(0.004)}, seed=np.int8(3))

    for task in dotted, nested, Task(settings_file(dotted, tmp_path)), Task(nested):
        assert task.to_toml() == expected.stdout
        assert task.settings["physics.time_step"] == 0.004
    for study in STUDIES:
        task = Task(study, **QUICK[study])
        assert Task(study, **task.settings).to_toml() == task.to_toml()
    assert dotted.measures["work"].unit == "J"


def test_audits_and_exports_are_the_command_lines(tmp_path: Path) -> None:
    task, robot = quick("locomotion"), Robot.load(WALKERS[0])
    conditions = "--env", settings_file(task, tmp_path)
    (row,) = rows_of(command("eval", WALKERS[0], "--audit", "--csv", *conditions).stdout)
    findings = task.audit(robot)

    assert list(findings) == list(row)[2:-1]
    assert [it.value for it in findings.values()] == [float(row[name]) for name in findings]
    assert task.export(robot) == command("export", WALKERS[0], "--to=mjcf", *conditions).stdout


def test_a_height_map_can_be_an_array(tmp_path: Path) -> None:
    heights, gecko = 0.03 * np.random.default_rng(5).random((20, 30)), Robot.named("gecko_v1")
    np.savetxt(tmp_path / "map.csv", heights, delimiter=",")
    ours, theirs, flat = (
        quick("revolve2", world={"height_map": ground}).evaluate(gecko).score[0]
        for ground in (heights, tmp_path / "map.csv", "none")
    )
    assert ours == theirs != flat
