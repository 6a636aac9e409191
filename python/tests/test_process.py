"""Calls share the interpreter well: with threads, signals, forks and its memory."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import INSTALLED_COMMAND, assert_same, quick, script, some_robots

import morphevo

unix_only = pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs signals and fork")

# The signal is sent by a Python thread, which can only run if the call has released the GIL. Each
# call would take many minutes, so the script ends in time only if the work really stops.
INTERRUPTED = """
import os, signal, sys, threading
import morphevo

# A job that a shell starts in the background inherits an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)
short = morphevo.Task("locomotion", trial_seconds=1)
robots = short.develop(short.founders(16))
before = short.evaluate(robots).score.tolist()
long, teams = morphevo.Task("locomotion", trial_seconds=600), morphevo.Task("gathering")
team, replay = teams.develop(teams.founders(100)), short.replay(robots)
learners = morphevo.Run(short, learning={"method": "revde", "evaluations": 1_000_000})
calls = [
    lambda: long.evaluate(robots * 200),
    lambda: long.replay(robots * 16),
    lambda: teams.evaluate(team, trials=5000),
    lambda: morphevo.Run(long, population=2000).finish(),
    learners.ask,
    learners.ask,
    lambda: replay.save(sys.argv[1], speed=0.001, size=(1000, 1000)),
]
for call in calls:
    try:
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        call()
    except KeyboardInterrupt:
        print("stopped")
assert short.evaluate(robots).score.tolist() == before
"""


@unix_only
def test_ctrl_c_from_another_thread_stops_each_long_call(tmp_path: Path) -> None:
    assert script(INTERRUPTED, tmp_path / "film.gif").split() == ["stopped"] * 7
    assert not list(tmp_path.iterdir())


def test_threads_can_share_tasks_and_robots() -> None:
    tasks = [quick("locomotion", motors={"servo_torque": torque}) for torque in (0.05, 0.2)]
    robots = some_robots(tasks[0], 16)
    alone = [task.evaluate(robots) for task in tasks]
    with ThreadPoolExecutor(4) as pool:
        for number, result in enumerate(pool.map(lambda it: it.evaluate(robots), tasks * 10)):
            assert_same(result, alone[number % 2])


FORKED = """
import multiprocessing, sys, threading
import morphevo

task = morphevo.Task("locomotion", trial_seconds=1, population=8, generations=2)
robots = task.develop(task.founders(20))
envs, run = morphevo.WalkerVectorEnv(robots), morphevo.Run(task, out=sys.argv[1])
expected = task.evaluate(robots).score.tolist(), envs.reset(seed=1)[0].tolist()

def work(_):
    global run
    try:
        run.ask()
    except morphevo.WorkError as error:
        run.close()
        run = None
        return (task.evaluate(robots).score.tolist(), envs.reset(seed=1)[0].tolist()), str(error)

def open_again():
    morphevo.Run(task, out=sys.argv[1])

is_done = threading.Event()
def keep_busy():
    while not is_done.is_set():
        task.evaluate(robots)
threading.Thread(target=keep_busy).start()
try:
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        for results, message in pool.map(work, range(8), chunksize=1):
            assert results == expected and "fork" in message
        try:
            pool.apply(open_again)
        except morphevo.WorkError:
            print("locked")
        print(morphevo.Run(task, out=sys.argv[1]).finish().generation)
finally:
    is_done.set()
"""


@unix_only
def test_children_forked_in_mid_call_work_and_leave_the_parents_run_alone(tmp_path: Path) -> None:
    assert script(FORKED, tmp_path).split() == ["locked", "2"]


LEAVING = """
import threading, time
import morphevo
task = morphevo.Task("locomotion", trial_seconds=600)
robots = task.develop(task.founders(2000))
threading.Thread(target=task.evaluate, args=[robots], daemon=True).start()
time.sleep(0.5)
print("left")
"""


def test_the_interpreter_can_exit_while_a_daemon_thread_is_in_a_call() -> None:
    assert script(LEAVING) == "left\n"


REPEATED = """
import os
import numpy as np
import morphevo

task = morphevo.Task("locomotion", trial_seconds=0.04, threads=1)
genomes = task.founders(2)
envs = morphevo.WalkerVectorEnv(task.develop(genomes), task=task)
envs.reset(seed=1)
for call in range(11_000):
    robots = task.develop(task.vary(genomes, seed=call % 100))
    task.evaluate(robots, [task.parameters(robot) for robot in robots])
    envs.step(np.zeros(envs.action_space.shape))
    if call in (999, 10_999):
        print(int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE"))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_memory_is_flat_over_ten_thousand_calls() -> None:
    before, after = map(int, script(REPEATED).split())
    assert after - before < 100 * 10_000, "over 100 bytes are lost in each round"


@unix_only
def test_the_installed_command_saves_on_ctrl_c_and_knows_its_own_name(tmp_path: Path) -> None:
    def run(*words: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run([INSTALLED_COMMAND, *map(str, words)], capture_output=True, text=True)

    assert run("--version").stdout == f"morphevo {morphevo.__version__}\n"
    refusal = run("run", "locomotion", "--population=5")
    assert (refusal.returncode, "--set population=5" in refusal.stderr) == (2, True)
    design = "locomotion", "--runs=2", "--set=population=4", "--set=generations=2"
    job = run("sweep", *design, "--slurm", "--dry-run", "--out", tmp_path / "sweep")
    assert INSTALLED_COMMAND in job.stdout

    words = [
        INSTALLED_COMMAND,
        "run",
        "locomotion",
        "--set=population=8",
        "--out",
        tmp_path / "run",
    ]
    with subprocess.Popen([*words, "--set=generations=99999"], stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert b"the same command goes on from there" in process.communicate()[1]
    assert process.returncode == 1
