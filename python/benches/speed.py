"""Python's rates over those of the Rust library, and the wait after Ctrl-C.

Install a release build (`pip install .`), and run `python python/benches/speed.py [THREADS]`. Both
sides take turns on the reference walkers, and each ratio is of their processes' CPU time.
"""

import itertools
import math
import os
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import morphevo

REPOSITORY = Path(__file__).parents[2]
FILES = sorted((REPOSITORY / "fixtures/locomotion/robots").glob("*.json"))
THREADS = sys.argv[1] if len(sys.argv) > 1 else "1"


def walkers(count: int) -> list[morphevo.Robot]:
    """Each an object of its own, as in a population."""
    return [morphevo.Robot.load(path) for path in itertools.islice(itertools.cycle(FILES), count)]


def compare(
    rust: "subprocess.Popen[str]",
    name: str,
    count: int,
    rounds: int,
    work: Callable[[], float | None],
) -> None:
    """`work` gives the sum of its scores, if they must be Rust's."""
    assert rust.stdin and rust.stdout
    ratios, rates = [], []
    for _ in range(rounds):
        print(count, file=rust.stdin, flush=True)
        rust_seconds, expected = map(float, rust.stdout.readline().split())
        start = time.process_time()
        total = work()
        seconds = time.process_time() - start
        assert total is None or math.isclose(total, expected), "both must do the same work"
        ratios.append(rust_seconds / seconds)
        rates.append(count / seconds)
    spread = f"{min(ratios):.0%} to {max(ratios):.0%} in {rounds} rounds"
    rate = f"{statistics.median(rates):.0f} trials a CPU second"
    print(f"{name}: {statistics.median(ratios):.1%} of Rust ({spread}), {rate}", flush=True)


def evaluation(task: morphevo.Task, count: int) -> Callable[[], float]:
    """As in Rust, the robots are read and assembled before the clock starts."""
    robots = walkers(count)
    for robot in robots:
        task.parameters(robot)
    return lambda: float(task.evaluate(robots).score.sum())


def episode(task: morphevo.Task, count: int) -> Callable[[], None]:
    """A whole trial with its reset, under two layers of 64 neurons on top of a wave."""
    envs, random = morphevo.WalkerVectorEnv(walkers(count), task=task), np.random.default_rng(1)
    sizes = [envs.observation_mask.shape[1], 64, 64, envs.padding.motors]
    layers = [random.normal(0, 0.1, size).astype(np.float32) for size in itertools.pairwise(sizes)]
    phases = random.uniform(0, 2 * np.pi, envs.action_mask.shape).astype(np.float32)

    def work() -> None:
        observations, _ = envs.reset()
        for _ in range(round(task.settings["trial_seconds"] / envs.dt)):
            signals = observations
            for weights in layers:
                signals = np.tanh(signals @ weights)
            wave = np.sin(2 * np.pi * observations[:, envs.fields["time"]] + phases)
            observations, _, _, truncated, _ = envs.step(0.8 * wave + 0.2 * signals)
        assert truncated.all(), "every robot must walk its whole trial"

    return work


def wait_after_ctrl_c(work: Callable[[], object]) -> float:
    sent = []

    def press() -> None:
        sent.append(time.perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    threading.Timer(1.0, press).start()
    try:
        work()
    except KeyboardInterrupt:
        return time.perf_counter() - sent[0]
    raise AssertionError("the call ended before the signal")


def main() -> None:
    task = morphevo.Task("locomotion", threads=int(THREADS))
    program = ["cargo", "run", "--quiet", "--release", "--example", "timed_evaluations", "--"]
    with subprocess.Popen(
        [*program, *FILES],
        cwd=REPOSITORY,
        env={**os.environ, "RAYON_NUM_THREADS": THREADS},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as rust:
        compare(rust, "evaluate, 64 robots", 64, 41, evaluation(task, 64))
        compare(rust, "vector environment, 256 robots", 256, 15, episode(task, 256))
        many = evaluation(task, 10_000)
        compare(rust, "evaluate, 10,000 robots", 10_000, 3, many)

    long, teams = morphevo.Task(task, trial_seconds=600), morphevo.Run("gathering")
    calls = [many, lambda: long.evaluate(walkers(64)), teams.finish]
    print(f"longest wait after Ctrl-C: {max(map(wait_after_ctrl_c, calls * 3)):.3f} s")


if __name__ == "__main__":
    main()
