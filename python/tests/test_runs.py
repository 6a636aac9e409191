"""A run from Python writes the command line's bytes, resumes, and reads back as tables."""

import pickle
from pathlib import Path

import numpy as np
import pandas
import pytest
from support import REPOSITORY, STUDIES, assert_same, command, files_of, quick, settings_file

import morphevo
from morphevo import InputError, Replay, Robot, Run, Task, WorkError


def small(study: str = "locomotion", **settings: object) -> Task:
    return quick(study, **{"population": 10, "generations": 4, **settings})


def tell_until(run: Run, generation: int) -> Run:
    while run.generation < generation:
        run.tell([-len(robot.parts) for robot in run.ask()] + run.evaluate().score)
    return run


@pytest.mark.parametrize("study", STUDIES)
def test_a_run_that_is_left_and_resumed_has_the_command_lines_bytes(
    study: str, tmp_path: Path
) -> None:
    task = small(study)
    command("run", settings_file(task, tmp_path), "--out", tmp_path / "theirs")
    with Run(task, out=tmp_path / "ours") as run:
        first = next(iter(run))
    rest = list(Run(task, out=tmp_path / "ours"))

    assert [row["generation"] for row in [first, *rest]] == [1, 2, 3, 4]
    assert files_of(tmp_path / "ours") == files_of(tmp_path / "theirs")
    finished, in_memory = Run(task, out=tmp_path / "theirs"), Run(task).finish()
    assert finished.finished
    assert finished.best == in_memory.best == Robot.load(tmp_path / "ours") == finished.robots[0]
    assert finished.robots == in_memory.robots
    assert_same(in_memory.generations, morphevo.load(tmp_path / "ours").generations)
    assert_same(in_memory.population, morphevo.load(tmp_path / "ours").population)


@pytest.mark.parametrize("study", STUDIES)
def test_telling_the_tasks_own_scores_changes_nothing(study: str, tmp_path: Path) -> None:
    task = small(study)
    Run(task, out=tmp_path / "own").finish()
    run = Run(task, out=tmp_path / "told")
    while not run.finished:
        run.tell(run.evaluate().score)
    told = files_of(tmp_path / "told")
    assert told.pop("scored-outside.txt")
    assert told == files_of(tmp_path / "own")


def test_a_told_run_selects_on_what_it_is_told_and_resumes_exactly(tmp_path: Path) -> None:
    task = small(search="fitness")
    unbroken = tell_until(Run(task, out=tmp_path / "unbroken"), 4)
    with tell_until(Run(task, out=tmp_path / "broken"), 2) as run:
        asked = run.ask()
    run = Run(task, out=tmp_path / "broken")

    assert run.ask() == asked
    tell_until(run, 4)
    assert files_of(tmp_path / "broken") == files_of(tmp_path / "unbroken")
    survivors = unbroken.population
    assert survivors["parts"].mean() < unbroken.generations["mean_parts"][0]
    np.testing.assert_array_equal(survivors["score"], survivors["full_score"] - survivors["parts"])
    command("replay", tmp_path / "broken", "--member=1-3", "--verify")


def test_the_two_kinds_of_score_never_mix(tmp_path: Path) -> None:
    task, told, own = small(), tmp_path / "told", tmp_path / "own"
    tell_until(Run(task, out=told), 1).close()
    next(iter(Run(task, out=own)))
    before = files_of(told), files_of(own)

    with pytest.raises(InputError, match="`ask` and `tell`"):
        Run(task, out=told).finish()
    assert "`ask` and `tell`" in command("run", told, check=False).stderr
    with pytest.raises(InputError, match="began on the task's own scores"):
        tell_until(Run(task, out=own), 2)
    assert (files_of(told), files_of(own)) == before


def test_a_wrong_tell_can_be_repeated_and_nan_drops_a_robot() -> None:
    run = Run(small())
    with pytest.raises(InputError, match="10 robots, and got 2 scores"):
        run.tell([1, 2])
    assert run.tell([np.nan, np.inf, *range(8)])["diverged"] == 2
    assert run.population["id"].tolist() == list(range(10, 2, -1))
    with pytest.raises(WorkError, match="no individual survived"):
        Run(small()).tell([np.nan] * 10)


def test_a_folder_is_guarded_and_its_run_can_be_lengthened_or_cut(tmp_path: Path) -> None:
    with Run(small(), out=tmp_path) as run:
        for _ in zip(range(2), run, strict=False):
            pass
        assert "running in this folder" in command("run", tmp_path, check=False).stderr
        assert Run(small(), out=tmp_path).generation == 2
        with pytest.raises(InputError, match="closed"):
            run.ask()
    with pytest.raises(InputError, match="`seed` is 1 there and 2 here"):
        Run(small(seed=2), out=tmp_path)

    cut = Run(small(generations=2), out=tmp_path)
    assert Replay.load(tmp_path / "best.snap").robot == cut.best
    with pytest.raises(InputError, match="finished"):
        cut.ask()
    longer = Run(tmp_path, out=tmp_path, generations=5).finish()
    assert_same(longer.generations, Run(small(generations=5)).finish().generations)


def test_a_run_stays_in_its_folder_when_the_working_folder_changes(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    run, folder = Run(small(), out="walk"), morphevo.load("walk")
    monkeypatch.chdir("walk")
    run.finish()
    assert_same(folder.generations, run.generations)


@pytest.fixture(scope="module")
def sweep(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("sweep")
    factors = "--factor=cost=false,true", "--factor=search=novelty,neat"
    command("sweep", settings_file(small(), folder), *factors, "--runs=2", "--out", folder / "out")
    return folder / "out"


def test_a_sweeps_tables_hold_each_runs_rows_exactly(sweep: Path) -> None:
    folder = pickle.loads(pickle.dumps(morphevo.load(sweep)))
    runs = folder.runs.to_pandas()
    assert runs[["cost", "search", "seed", "state"]].to_numpy().tolist() == [
        [cost, search, seed, "done"]
        for cost in (False, True)
        for search in ("novelty", "neat")
        for seed in (1, 2)
    ]
    for name in "generations", "individuals":
        table = folder.table(name).to_pandas()
        for run in runs.itertuples():
            own = pandas.read_csv(Path(run.folder) / f"{name}.csv", dtype=object).map(float)
            rows = table.query("cost == @run.cost and search == @run.search and seed == @run.seed")
            np.testing.assert_array_equal(rows[own.columns], own)
            assert name != "generations" or run.best_score == own.best_score.iloc[-1]
    species = folder.generations.to_pandas().groupby("search").species.count()
    assert species.to_dict() == {"neat": 16, "novelty": 0}
    with pytest.raises(InputError, match="they have generations, individuals, population"):
        folder.table("../design")


def test_an_unfinished_run_and_a_resaved_table_are_read(tmp_path: Path) -> None:
    with Run(small(), out=tmp_path) as run:
        next(iter(run))
    path = tmp_path / "generations.csv"
    clean = path.read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n") + b"\r\n2,0.1")

    assert morphevo.load(tmp_path).runs["state"].tolist() == ["stopped"]
    assert_same(morphevo.load(tmp_path).generations, run.generations)
    path.write_bytes(clean.replace(b",", b";"))
    with pytest.raises(InputError, match="generations.csv:1: expected commas"):
        morphevo.load(tmp_path).table("generations")


def test_published_results_load_without_their_runs() -> None:
    runs = morphevo.load(REPOSITORY / "experiments/results/locomotion").runs
    assert len(runs) == 240
    assert runs["best_score"].min() > 0


def test_a_run_goes_on_after_other_settings_are_refused_its_folder(tmp_path: Path) -> None:
    run = Run(small(), out=tmp_path)
    with pytest.raises(InputError, match="nothing was changed"):
        Run(small(population=11), out=tmp_path)
    assert run.finish().generation == 4
