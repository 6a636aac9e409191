"""Robots go to and from the real Revolve2, and a gait that is learnt here walks there."""

import json
import math
from typing import Any

import cma
import numpy as np
import pytest
from revolve2.modular_robot import ModularRobot
from revolve2.modular_robot.body.base import ActiveHinge
from revolve2.modular_robot.body.v1 import BodyV1, BrickV1
from revolve2.modular_robot.body.v2 import BrickV2
from revolve2.modular_robot.brain.cpg import (
    BrainCpgNetworkNeighborRandom,
    BrainCpgNetworkStatic,
    active_hinges_to_cpg_network_structure_neighbor,
)
from revolve2.modular_robot_simulation import ModularRobotScene, simulate_scenes
from revolve2.simulators.mujoco_simulator import LocalSimulator
from revolve2.standards import fitness_functions, modular_robots_v1, modular_robots_v2, terrains
from revolve2.standards.simulation_parameters import make_standard_batch_parameters
from support import WALKERS, some_robots

from morphevo import Body, InputError, Robot, Task


def standard_body(name: str) -> Any:
    return getattr(modular_robots_v1 if name.endswith("v1") else modular_robots_v2, name)()


def outline(robot: Robot, index: int = 0) -> tuple[Any, ...]:
    """The tree of parts, whatever their order."""
    parts = robot.parts
    children = sorted(outline(robot, at) for at, it in enumerate(parts) if it.parent == index)
    return (
        parts[index].slot,
        parts[index].cell or 0,
        parts[index].type,
        parts[index].rotation,
        children,
    )


def distance_in_revolve2(robot: Any, seconds: int) -> float:
    scene = ModularRobotScene(terrain=terrains.flat())
    scene.add_robot(robot)
    parameters = make_standard_batch_parameters(simulation_time=seconds)
    states = simulate_scenes(LocalSimulator(headless=True), parameters, scene)
    first, last = (states[at].get_modular_robot_simulation_state(robot) for at in (0, -1))
    return fitness_functions.xy_displacement(first, last)


@pytest.mark.parametrize("name", Robot.names())
def test_each_named_body_is_revolve2s(name: str) -> None:
    converted = Robot.from_revolve2(standard_body(name))
    assert outline(converted) == outline(Robot.named(name))
    assert (converted.parameters == 0.5).all()


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_evolved_robots_come_back_with_their_bodies_and_commands(version: str) -> None:
    task = Task("revolve2", body={"version": version})
    for robot in some_robots(task, 8):
        back = Robot.from_revolve2(robot.to_revolve2())
        assert outline(back) == outline(robot)
        # Both list their motors depth first.
        brains = task.brain(robot), task.brain(back)
        there, here = (np.array([brain.step() for _ in range(100)]) for brain in brains)
        np.testing.assert_allclose(here, there, atol=1e-3)


def test_the_weights_of_revolve2s_own_brains_are_found() -> None:
    body, random = standard_body("salamander_v1"), np.random.default_rng(1)
    hinges = body.find_modules_of_type(ActiveHinge)
    structure, mapping = active_hinges_to_cpg_network_structure_neighbor(hinges)
    weights = random.uniform(-3, 3, structure.num_connections)
    brain = BrainCpgNetworkStatic.uniform_from_params(weights, structure, math.sqrt(0.5), mapping)
    found = json.loads(Robot.from_revolve2(ModularRobot(body, brain)).to_json())

    # A pair's sign depends on which of its hinges is numbered first.
    sizes = np.abs([*found["internal"], *(weight for _, _, weight in found["pairs"])])
    np.testing.assert_allclose(np.sort(sizes), np.sort(np.abs(weights)), atol=1e-5)
    other = BrainCpgNetworkStatic.uniform_from_params(weights, structure, 0.3, mapping)
    with pytest.raises(InputError, match="standard initial state"):
        Robot.from_revolve2(ModularRobot(body, other))


def test_a_robot_from_revolve2_goes_as_far_here() -> None:
    robots = [
        ModularRobot(body, BrainCpgNetworkNeighborRandom(body, np.random.default_rng(1)))
        for body in map(standard_body, ["spider_v1", "gecko_v2", "ant_v1", "snake_v2"])
    ]
    there = np.array([distance_in_revolve2(robot, 5) for robot in robots])
    here = Task("revolve2", trial_seconds=5).evaluate(map(Robot.from_revolve2, robots)).score
    assert np.median(np.abs(here / there - 1)) < 0.2


def distances_of_a_learnt_gait(name: str) -> tuple[float, float]:
    """Here and in Revolve2, once pycma has had 480 trials here."""
    task, robot = Task("revolve2"), Robot.from_revolve2(standard_body(name))
    options = {"popsize": 32, "bounds": [0, 1], "seed": 1, "maxiter": 15, "verbose": -9}
    search = cma.CMAEvolutionStrategy(robot.parameters, 0.25, options)
    while not search.stop():
        brains = search.ask()
        search.tell(brains, list(-task.evaluate(robot, brains).score))
    walker = task.with_parameters(robot, search.result.xbest)

    here, there = task.evaluate(walker).score[0], distance_in_revolve2(walker.to_revolve2(), 30)
    print(f"{name}: {here:.3f} m here, and {there:.3f} m in Revolve2")
    return here, there


def test_gaits_learnt_here_walk_nine_tenths_as_far_in_revolve2_at_the_median() -> None:
    """A single gait may owe its distance to luck, in either simulator."""
    names = ["gecko_v1", "spider_v1", "ant_v1", "gecko_v2", "spider_v2"]
    here, there = np.transpose([distances_of_a_learnt_gait(name) for name in names])
    assert np.median(here) > 0.5
    assert np.median(there / here) >= 0.9


def test_what_has_no_counterpart_is_refused() -> None:
    for module, message in (
        (BrickV1(0.5), "multiple of 90 degrees"),
        (BrickV2(0.0), "have a BrickV2"),
    ):
        body = BodyV1()
        body.core.set_child(module, 0)
        with pytest.raises(InputError, match=message):
            Robot.from_revolve2(body)
    with pytest.raises(InputError, match="not built of Revolve2's modules"):
        Robot.load(WALKERS[0]).to_revolve2()
    assert Robot.from_revolve2(Body("v2").build().to_revolve2()) == Body("v2").build()
