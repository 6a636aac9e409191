"""The environments keep Gymnasium's contracts, and their physics and scores are the task's."""

from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from support import WALKING_STUDIES, quick, some_robots

from morphevo import Body, InputError, Robot, WalkerEnv, WalkerVectorEnv

NAME = "morphevo/Walker-v0"
NOISE = {"sensor_noise": 0.1, "motor_noise": 0.1}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("study", WALKING_STUDIES)
def test_gymnasiums_checker_finds_nothing(study: str) -> None:
    (robot,) = some_robots(quick(study), 1)
    check_env(gymnasium.make(NAME, robot=robot).unwrapped)


def test_the_name_alone_gives_a_walker() -> None:
    check_env(gymnasium.make(NAME).unwrapped)
    assert isinstance(gymnasium.make_vec(NAME, num_envs=3), WalkerVectorEnv)


@pytest.mark.parametrize(
    "study, settings",
    [
        *[(study, {}) for study in WALKING_STUDIES],
        (
            "locomotion",
            {"physics": NOISE, "limits": {"cap_acceleration": True, "max_spin_change": 3}},
        ),
    ],
)
def test_different_bodies_step_as_in_gymnasiums_own_vector_environment(
    study: str, settings: dict[str, Any]
) -> None:
    task = quick(study, **settings)
    robots = some_robots(task, 19)
    ours = gymnasium.make_vec(NAME, num_envs=19, robots=robots, task=task)
    theirs = SyncVectorEnv(
        [lambda it=it: WalkerEnv(it, task=task, padding=ours.padding) for it in robots]
    )
    assert not ours.observation_mask.all()
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    np.testing.assert_array_equal(ours.action_mask, theirs.get_attr("action_mask"))

    assert data_equivalence(ours.reset(seed=3), theirs.reset(seed=3), exact=True)
    ours.action_space.seed(1)
    ends = np.zeros(2)
    for step in range(70):
        actions = ours.action_space.sample()
        result = ours.step(actions)
        assert data_equivalence(result, theirs.step(actions), exact=True), step
        assert not result[0][~ours.observation_mask].any()
        ends += result[2].sum(), result[3].sum()
        if step == 10:
            some = [
                it.reset(options={"reset_mask": np.arange(19) % 3 == 0}) for it in (ours, theirs)
            ]
            assert data_equivalence(*some, exact=True)
    assert ends[0] > 0 if settings else ends[1] > 19


def idler() -> Robot:
    """A loose hinge comes before its two motors."""
    body = Body("robogen")
    for slot, kind in enumerate(["PassiveHinge", "ActiveHinge", "ActiveHinge"]):
        body.add("FixedBrick", body.add(kind, 0, slot, rotation=1), 1)
    return body.build()


@pytest.mark.parametrize("fitness", ["", "10 * score - work"])
def test_a_brains_own_outputs_earn_its_score(fitness: str) -> None:
    task = quick("locomotion", fitness=fitness, physics=NOISE)
    robots = [it for it in some_robots(task, 30) if it.measures["motors"]]
    envs = RecordEpisodeStatistics(WalkerVectorEnv(robots, task=task))
    outputs = np.zeros((25, *envs.action_space.shape))
    for place, robot in enumerate(robots):
        signals = task.replay(robot, trial=2).signals()
        own = [signals[name][::8] for name in signals.columns if name.endswith(".neuron")]
        outputs[:, place, : len(own)] = np.transpose(own)

    envs.reset(options={"trial": 2})
    for actions in 2 * outputs - 1:
        *_, truncated, info = envs.step(actions)
    assert truncated.all()
    np.testing.assert_array_equal(info["score"], task.evaluate(robots, trials=[2]).score)
    np.testing.assert_allclose(info["episode"]["r"], info["score"], atol=1e-9)


def test_each_action_has_its_joint_in_the_same_place() -> None:
    env = WalkerEnv(idler(), padding=(4, 5, 7))
    env.reset(seed=1)
    for _ in range(25):
        observation, *_ = env.step([0.5, -2, np.nan, 1])
    fields = {name: observation[columns] for name, columns in env.fields.items()}

    assert env.action_mask.tolist() == [True, True, False, False]
    np.testing.assert_allclose(np.degrees(fields["joint_angles"][:2]), [22.5, -45], atol=2)
    assert fields["time"] == pytest.approx(0.005 + 25 * env.dt)
    assert 0 < fields["position"][2] < 0.1
    assert np.linalg.norm(fields["orientation"]) == pytest.approx(1)
    assert np.linalg.norm(fields["sensors"][:3]) == pytest.approx(9.81, abs=1)


def test_bad_actions_are_refused_and_nothing_moves() -> None:
    envs, twin = (WalkerVectorEnv(idler(), 2) for _ in range(2))
    envs.reset(seed=1), twin.reset(seed=1)
    with pytest.raises(InputError, match=r"shape \(2, 2\), not \(1, 4\)"):
        envs.step(np.zeros((1, 4)))
    with pytest.raises(InputError, match="action 1 of robot 0 is NaN"):
        envs.step([[0, np.nan], [0, 0]])
    assert data_equivalence(envs.step(np.ones((2, 2))), twin.step(np.ones((2, 2))), exact=True)
    with pytest.raises(InputError, match="room for 2 motors, 3 joints and 6 sensors"):
        WalkerEnv(idler(), padding=(1, 3, 6))
    with pytest.raises(InputError, match="cannot be driven"):
        WalkerEnv(task="gathering")


def test_a_body_with_no_motor_takes_empty_actions() -> None:
    envs = WalkerVectorEnv(Body("robogen").build(), 2, trial_seconds=0.04)
    envs.reset(seed=1)
    assert envs.step(np.zeros((2, 0)))[3].all()
