"""Python's rates over those of the Rust library, and the wait after Ctrl-C.

Install a release build (`pip install .`), and run `python python/benches/speed.py [THREADS]`. Both
sides take turns on the reference walkers, and each ratio is of their processes' CPU time. Set
`OPENBLAS_NUM_THREADS=1`, or NumPy's idle threads count too.
"""

import itertools
import json
import math
import os
import signal
import statistics
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from subprocess import PIPE, Popen

import numpy as np

import morphevo

REPOSITORY = Path(__file__).parents[2]
FILES = sorted((REPOSITORY / "fixtures/locomotion/robots").glob("*.json"))
THREADS = sys.argv[1] if len(sys.argv) > 1 else "1"
AMPLITUDE = 0.8


def walkers(count: int) -> list[morphevo.Robot]:
    """Each an object of its own, as in a population."""
    return [morphevo.Robot.load(path) for path in itertools.islice(itertools.cycle(FILES), count)]


def compare(
    name: str, files: Sequence[Path], count: int, rounds: int, work: Callable[[], float | None]
) -> None:
    """Against Rust on `count` of the `files`. `work` gives its scores' sum, if that is Rust's."""
    program = ["cargo", "run", "--quiet", "--release", "--example", "timed_evaluations", "--"]
    environment, ratios, rates = {**os.environ, "RAYON_NUM_THREADS": THREADS}, [], []
    with Popen(
        [*program, *files], cwd=REPOSITORY, env=environment, stdin=PIPE, stdout=PIPE, text=True
    ) as rust:
        assert rust.stdin and rust.stdout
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


def with_waves(robot: morphevo.Robot, phases: np.ndarray) -> morphevo.Robot:
    """The same body, whose own brain makes the waves of `episode`."""
    document = json.loads(morphevo.Body(robot.kit, robot.parts).build().to_json())
    motors = {it["bodyPartId"]: it for it in document["brain"]["neuron"] if it["layer"] == "output"}
    in_order = [motors[part.name] for part in robot.parts if part.name in motors]
    for neuron, phase in zip(in_order, phases, strict=False):
        neuron.update(gain=AMPLITUDE, phaseOffset=phase)
    return morphevo.Robot(document)


def episode(
    envs: morphevo.WalkerVectorEnv, phases: np.ndarray, hidden: list[int]
) -> Callable[[], None]:
    """A whole trial with its reset. A network of all observations adds to a wave on each motor."""
    random = np.random.default_rng(1)
    sizes = [envs.observation_mask.shape[1], *hidden, envs.padding.motors]
    layers = [random.normal(0, 0.1, size).astype(np.float32) for size in itertools.pairwise(sizes)]
    steps = round(envs.task.settings["trial_seconds"] / envs.dt)

    def work() -> None:
        observations, _ = envs.reset()
        for _ in range(steps):
            signals = observations
            for weights in layers:
                signals = np.tanh(signals @ weights)
            waves = np.sin(2 * np.pi * (observations[:, envs.fields["time"]] - phases))
            observations, _, _, truncated, _ = envs.step(AMPLITUDE * waves + 0.2 * signals)
        assert truncated.all(), "every robot must walk its whole trial"

    return work


def compare_episodes(task: morphevo.Task, count: int) -> None:
    """Rust evaluates the same bodies under the same waves, since motion changes the rate."""
    phases = np.random.default_rng(1).random((count, task.settings["body.max_motors"]), np.float32)
    robots = list(map(with_waves, walkers(count), phases))
    envs = morphevo.WalkerVectorEnv(robots, task=task)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.json") for number in range(count)]
        for robot, path in zip(robots, files, strict=True):
            robot.save(path)
        for name, hidden in ("a linear policy", []), ("two hidden layers of 64", [64, 64]):
            work = episode(envs, phases, hidden)
            compare(f"vector environment, {count} robots, {name}", files, count, 15, work)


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
    warnings.simplefilter("ignore", morphevo.InputWarning)
    compare("evaluate, 64 robots", FILES, 64, 41, evaluation(task, 64))
    compare_episodes(task, 256)
    many = evaluation(task, 10_000)
    compare("evaluate, 10,000 robots", FILES, 10_000, 3, many)

    long, teams = morphevo.Task(task, trial_seconds=600), morphevo.Run("gathering")
    calls = [many, lambda: long.evaluate(walkers(64)), teams.finish]
    print(f"longest wait after Ctrl-C: {max(map(wait_after_ctrl_c, calls * 3)):.3f} s")


if __name__ == "__main__":
    main()
