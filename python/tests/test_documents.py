"""The stubs, docstrings, manual and examples match the package."""

import doctest
import importlib.util
import inspect
import re
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import REPOSITORY

import morphevo

EXAMPLES = REPOSITORY / "python/examples"


def test_the_stubs_match_the_compiled_module(tmp_path: Path) -> None:
    words = [sys.executable, "-m", "mypy.stubtest", "morphevo._native"]
    done = subprocess.run(words, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_all_that_is_public_has_a_docstring_and_its_examples_run() -> None:
    for name in morphevo.__all__:
        item = getattr(morphevo, name)
        assert not callable(item) or item.__doc__, name
        for key, member in vars(item).items() if inspect.isclass(item) else ():
            if inspect.isfunction(member) or isinstance(member, property | staticmethod):
                assert key.startswith("_") or member.__doc__, f"{name}.{key}"
    for module in morphevo, morphevo.robot:
        results = doctest.testmod(module)
        assert (results.failed, results.attempted > 0) == (0, True)


def example(name: str) -> dict[str, Any]:
    """Its variables once it has run."""
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def test_each_example_is_short_and_tested_and_in_the_manual() -> None:
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("*.py"))
    for path in EXAMPLES.glob("*.py"):
        assert len(path.read_text().splitlines()) <= 40, path
        assert f'example("{path.stem}")' in tests, path
        assert path.name in (REPOSITORY / "docs/python.md").read_text(encoding="utf-8"), path


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_manuals_code_runs(name: str) -> None:
    page, variables = (REPOSITORY / name).read_text(encoding="utf-8"), {}
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert blocks
    for block in blocks:
        if "import modular_robots" not in block or importlib.util.find_spec("revolve2"):
            exec(block, variables)


def test_ones_own_loop_evolves_better_bodies() -> None:
    found = example("own_evolution")
    assert found["scores"].mean() > 2 * found["founders_mean"]
    assert found["champion"] not in found["task"].develop(found["task"].founders(64))


def test_a_numpy_policy_learns_to_walk_in_different_bodies() -> None:
    found = example("numpy_policy")
    assert len({len(robot.parts) for robot in found["envs"].robots}) > 1
    assert found["history"][-1] > 2 * found["history"][0]
    assert np.isfinite(found["history"]).all()


def test_pycma_teaches_the_gecko_to_walk() -> None:
    found = example("pycma_gecko")
    assert found["history"][-1] > 2 * found["history"][0]
    assert found["task"].evaluate(found["walker"]).score[0] == -found["search"].result.fbest > 0.4
    assert Path("gecko.html").is_file()


def test_pyribs_fills_a_map_whose_elites_are_where_it_says() -> None:
    found = example("pyribs_map_elites")
    elites = found["archive"].data()
    again = found["task"].evaluate(found["spider"], elites["solution"])
    assert found["history"][-1] > 2 * found["history"][0]
    np.testing.assert_array_equal(elites["measures"].T, [again["end_x"], again["end_y"]])


def test_a_champions_own_brain_walks_it_in_mujoco() -> None:
    found = example("champion_in_mujoco")
    assert found["there"] > 0.8 * found["here"] > 0.2
