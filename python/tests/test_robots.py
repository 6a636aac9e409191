"""Robots can be read, built, bred and stored without losing anything."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from support import STUDIES, WALKERS, command, quick, rows_of, some_robots

from morphevo import Body, Genome, InputError, InputWarning, Part, Robot, Run


@pytest.mark.parametrize("study", STUDIES)
def test_a_robot_survives_files_pickles_and_dictionaries(study: str, tmp_path: Path) -> None:
    robot, other = some_robots(quick(study), 2)
    robot.save(tmp_path / "new/robot.json")
    windows = "\ufeff" + robot.to_json().replace("\n", "\r\n")
    lines = tmp_path / "robots.jsonl"
    lines.write_text("".join(json.dumps(json.loads(it.to_json())) + "\n" for it in (robot, other)))

    copies = [Robot.load(tmp_path / "new/robot.json"), pickle.loads(pickle.dumps(robot))]
    copies += [Robot(json.loads(robot.to_json())), Robot(windows)]
    assert {*copies, robot} == {robot} != {other}
    assert {copy.study for copy in copies} == {study}
    assert Robot.load_all(lines) == [robot, other]
    with pytest.raises(InputError, match="holds 2 robots"):
        Robot.load(lines)


def test_saving_replaces_a_file_only_if_asked_to(tmp_path: Path) -> None:
    robot, path = Robot.load(WALKERS[0]), tmp_path / "mine.json"
    path.write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        robot.save(path)
    assert path.read_text() == "mine"
    robot.save(path, overwrite=True)
    assert Robot.load(path) == robot


@pytest.mark.parametrize("study", STUDIES)
def test_a_robots_own_measures_are_those_of_its_trial(study: str) -> None:
    task = quick(study)
    (robot,) = some_robots(task, 1)
    result = task.evaluate(robot)
    assert len(robot.measures) > 3
    assert robot.measures == {name: result[name][0] for name in robot.measures}
    np.testing.assert_array_equal(robot.parameters, task.parameters(robot))


@pytest.mark.parametrize("study", STUDIES)
def test_a_body_can_be_built_again_from_its_parts(study: str) -> None:
    for robot in some_robots(quick(study), 30):
        rebuilt = Body(robot.kit, robot.parts).build()
        assert rebuilt.parts == robot.parts
        for name in {"morphological", "mass", "reach"} & robot.measures.keys():
            assert rebuilt.measures[name] == robot.measures[name]


def test_a_body_built_part_by_part_moves() -> None:
    body = Body("robogen")
    for slot in range(2):
        body.add("ActiveWheel", 0, slot, shape=[0.05], name=f"wheel {slot}")
    tail = body.add("ActiveHinge", 0, 2, rotation=1)
    body.add("FixedBrick", tail, 1)
    robot = body.build()

    assert robot.parts[1] == Part("ActiveWheel", 0, 0, shape=(0.05,), name="wheel 0")
    assert robot.parts[4] == Part("FixedBrick", 3, 1, name="FixedBrick4")
    assert (robot.measures["parts"], robot.measures["motors"]) == (5, 3)
    assert quick("locomotion").evaluate(robot)["path_length"][0] > 0.01


def test_every_kind_of_motor_gets_a_neuron() -> None:
    kinds = quick("locomotion").settings["body.part_types"]
    task = quick(
        "locomotion", **{"body.part_types": [*kinds, "ActiveWheel", "ActiveWheg", "Rotator"]}
    )
    robots = some_robots(task, 40)
    assert {part.type for robot in robots for part in robot.parts} > {"ActiveWheg", "Rotator"}
    for robot in robots:
        assert len(Body("robogen", robot.parts).build().parameters) == 3 * robot.measures["motors"]


def test_a_team_built_of_sensors_drives_by_its_parameters() -> None:
    body = Body("gathering")
    body.add("ground")
    body.add("camera", shape=(0, 0, 10, 1))
    task, robot = quick("gathering"), body.build()
    forwards = task.with_parameters(robot, [1, 0.5, 0.5] * 2)
    still, moving = (task.replay(it).trajectory.robots[..., :2] for it in (robot, forwards))
    assert np.abs(still[-1] - still[0]).mean() < 0.1 < 1 < np.abs(moving[-1] - moving[0]).mean()


def test_a_robot_with_an_oddity_warns_once_for_each_task() -> None:
    document = json.loads(Robot.load(WALKERS[0]).to_json())
    robot, task = Robot({**document, "brain": {}}, "mute"), quick("locomotion")
    with pytest.warns(InputWarning, match="mute: the motor of .* has no neuron") as caught:
        task.evaluate([robot, robot])
    assert [warning.filename for warning in caught] == [__file__]
    task.evaluate(robot)


@pytest.mark.parametrize("study", STUDIES)
def test_founders_are_a_runs_and_children_follow_from_the_seed(study: str) -> None:
    task = quick(study, population=12, seed=5)
    founders = task.founders(12)
    children = task.vary(founders, seed=1)

    assert task.develop(founders) == Run(task).ask()
    assert founders[:3] == task.founders(3, seed=5) != task.founders(3, seed=6)
    assert children == task.vary(pickle.loads(pickle.dumps(founders)), seed=1)
    assert children != founders
    assert children != task.vary(founders, seed=2)
    assert children != task.vary(founders, founders[::-1], seed=1)
    assert len(set(task.vary([founders[0]] * 12, seed=1))) > 6


def test_a_direct_genome_inherits_a_learnt_brain() -> None:
    task = quick("locomotion", brain={"encoding": "direct"})
    (genome,) = task.founders(1)
    (robot,) = task.develop(genome)
    brain = np.linspace(0, 1, len(robot.parameters))
    assert task.develop(task.inherit(genome, brain)) == [task.with_parameters(robot, brain)]

    painted = quick("locomotion")
    (genome,) = painted.founders(1)
    with pytest.raises(InputError, match="direct encoding"):
        painted.inherit(genome, painted.develop(genome)[0].parameters)


@pytest.mark.parametrize("study", STUDIES)
def test_a_damaged_genome_is_refused_or_grows_into_a_robot_that_can_be_tried(study: str) -> None:
    task, random, refused = quick(study), np.random.default_rng(4), 0
    (genome,), robots = task.founders(1), []
    for _ in range(500):
        data = bytearray(genome.data)
        data[random.integers(len(data))] = random.integers(256)
        try:
            damaged = [Genome(study, bytes(data))]
            robots += task.develop(damaged + task.vary(damaged, [genome], seed=1))
        except InputError:
            refused += 1
    assert 0 < refused < 500
    assert np.isfinite(task.evaluate(robots, trials=1).score).all()


def test_a_revolve2_body_built_part_by_part_has_a_weight_for_each_hinge_and_pair() -> None:
    body = Body("v2")
    hip = body.add("hinge", parent=0, slot=1, rotation=1, cell=4)
    body.add("hinge", parent=body.add("brick", parent=hip))
    task, robot = quick("revolve2"), body.build()
    assert robot.parts[1] == Part("hinge", 0, 1, 1, cell=4)
    assert task.parameters(robot).tolist() == [0.5] * 3
    tuned = json.loads(task.with_parameters(robot, [0, 1, 0.75]).to_json())
    assert (tuned["internal"], tuned["pairs"]) == ([-1, 1], [[0, 1, 0.5]])


def test_named_robots_are_the_command_lines() -> None:
    robots = [Robot.named(name) for name in Robot.names()]
    rows = rows_of(command("eval", *Robot.names(), "--csv", "--set=trial_seconds=1").stdout)
    assert len(robots) == 26
    assert quick("revolve2").evaluate(robots).score.tolist() == [float(it["score"]) for it in rows]
    with pytest.raises(InputError, match="did you mean `gecko_v1`"):
        Robot.named("geko_v1")
