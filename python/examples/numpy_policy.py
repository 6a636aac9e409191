"""Trains one linear policy for four different bodies, by an evolution strategy in NumPy."""

import numpy as np

import morphevo

task = morphevo.Task("locomotion", trial_seconds=4)
robots = task.develop(task.founders(4))
envs = morphevo.WalkerVectorEnv(robots, num_envs=128, task=task)
random = np.random.default_rng(1)


def returns(policies: np.ndarray) -> np.ndarray:
    """Each policy's mean distance over the bodies, which repeat along the environments."""
    weights = policies.repeat(len(robots), axis=0)
    observations, _ = envs.reset(seed=1)
    total = np.zeros(envs.num_envs)
    for _ in range(round(4 / envs.dt)):
        phase = 2 * np.pi * observations[:, envs.fields["time"]]
        angles = observations[:, envs.fields["joint_angles"]]
        features = np.hstack([np.sin(phase), np.cos(phase), angles])
        actions = np.tanh(np.einsum("eaf,ef->ea", weights, features))
        observations, rewards, _, _, _ = envs.step(actions)
        total += rewards
    return np.asarray(total.reshape(len(policies), -1).mean(axis=1))


policy = np.zeros((envs.padding.motors, 2 + envs.padding.joints))
history = []
for step in range(12):
    tries = policy + 0.3 * random.standard_normal((32, *policy.shape))
    distances = returns(tries)
    policy = tries[np.argsort(-distances)[:6]].mean(axis=0)
    history.append(distances.mean())
    print(f"step {step}: {history[-1]:.3f} m")
