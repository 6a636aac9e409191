#!/usr/bin/env python3
"""Races the working tree against a git revision, through the command line, on one core.

Both programs get the same files and commands, and take turns. MORPHEVO_SIMD reaches both. It needs
Linux, for the choice of core, and GNU time, for the peak memory.
"""

import argparse
import csv
import io
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STANDARD_OUTPUT = "output.csv"


@dataclass(frozen=True)
class Case:
    """One command, which runs in an empty folder."""

    name: str
    arguments: list[str | Path]
    # The files in that folder that hold its results.
    results: tuple[str, ...] = (STANDARD_OUTPUT,)
    # How often a short command runs in each round.
    repeats: int = 1


@dataclass(frozen=True)
class Measurement:
    """What one program did with one case."""

    cpu_seconds: float
    peak_megabytes: float
    results: dict[str, bytes]


def unpack_teams(population: Path, folder: Path) -> Iterator[Path]:
    """Writes each controller of a stored population to a file of its own."""
    for number, line in enumerate(population.read_text().splitlines()):
        path = folder / f"{population.stem}-{number}.json"
        path.write_text(line)
        yield path


def all_cases(inputs: Path) -> Iterator[Case]:
    walkers = sorted((ROOT / "fixtures/locomotion/robots").glob("r*.json"))
    yield Case("walkers-flat", ["eval", *walkers, "--csv"], repeats=4)
    yield Case("walkers-obstacles", ["eval", *walkers, "--csv", "--set=environment=7"], repeats=4)
    run_files = ("run/generations.csv", "run/population.csv", "run/best.json")
    yield Case("walking-run", ["run", "locomotion", "--out=run"], run_files)

    for population in sorted((ROOT / "benches/teams").glob("*.jsonl")):
        teams, environment = unpack_teams(population, inputs), population.stem.split("-")[0]
        yield Case(f"teams-{population.stem}", ["eval", *teams, "--csv", f"--env={environment}"])
    full_load = ROOT / "experiments/src/gathering/full_load.json"
    conditions = ["--env=medium", "--set=grip.enabled=false", "--trials=160"]
    yield Case("full-load", ["eval", full_load, "--csv", *conditions])

    yield from film_cases(inputs)


def film_cases(inputs: Path) -> Iterator[Case]:
    """Films of about 100 frames at their default size, each with the one trial that it shows."""
    rubble = inputs / "rubble.txt"
    cells = [(x, y) for x in range(-30, 30) for y in range(-30, 30) if max(abs(x), abs(y)) > 3]
    rubble.write_text(
        "".join(f"{0.12 * x:.2f} {0.12 * y:.2f} 0.08 0.08 0.02 0\n" for x, y in cells)
    )
    robots = ROOT / "fixtures/locomotion/robots"
    walk = ["--set=trial_seconds=5", "--fps=20"]
    team: list[str | Path] = [ROOT / "fixtures/gathering/controllers/bred_a.json"]
    team += ["--env=medium", "--set=trials=1", "--set=steps=1000", "--speed=20", "--fps=20"]
    crowd = ["--set=robots.count=200", "--set=arena.size=[60,60]", "--set=blocks.counts=[50,50,50]"]
    scenes: dict[str, list[str | Path]] = {
        "walker": [robots / "r001.json", "--env=4", *walk],
        "rubble": [robots / "r014.json", "--obstacles", rubble, *walk],
        "team": team,
        "crowd": [*team, *crowd],
    }
    for kind in ["gif", "mp4"] if shutil.which("ffmpeg") else ["gif"]:
        for name, scene in scenes.items():
            film = f"film.{kind}"
            yield Case(f"film-{name}-{kind}", ["replay", *scene, f"--out={film}"], (film,))


def build(source: Path) -> Path:
    """The release build of the program in a source tree."""
    command = ["cargo", "build", "--release", "--locked", "--bin=morphevo"]
    command.append("--message-format=json-render-diagnostics")
    messages = subprocess.check_output(command, cwd=source, text=True).splitlines()
    return Path(next(filter(None, (json.loads(line).get("executable") for line in messages))))


def program_of(revision: str) -> Path:
    """A built program as it is, or else that of a revision, which is kept under `target`."""
    if Path(revision).is_file():
        return Path(revision).resolve()
    lookup = ["git", "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}"]
    commit = subprocess.run(lookup, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False).stdout
    if not commit:
        sys.exit(f"error: `{revision}` is neither a file nor a git revision")
    source = ROOT / "target/revisions" / commit.strip()
    source.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output(["git", "archive", commit.strip()], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
    return build(source)


def measure(program: Path, case: Case) -> Measurement:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # A child's peak memory starts from its parent's, and Python's would hide a small one.
        timer = ["time", "--format=%M", "--output=kilobytes"]
        command = [*timer, program, *case.arguments, "--threads=1"]
        with (folder / STANDARD_OUTPUT).open("w") as out, (folder / "log").open("w") as log:
            child = subprocess.Popen(command, cwd=folder, stdout=out, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"error: {program} failed on {case.name}:\n{(folder / 'log').read_text()}")
        return Measurement(
            usage.ru_utime + usage.ru_stime,
            int((folder / "kilobytes").read_text()) * 1024 / 1e6,
            {result: (folder / result).read_bytes() for result in case.results},
        )


def shared_columns_agree(old: bytes, new: bytes) -> bool:
    tables = [list(csv.DictReader(io.StringIO(text.decode()))) for text in (old, new)]
    return len(tables[0]) == len(tables[1]) and all(
        before[column] == after[column]
        for before, after in zip(*tables, strict=True)
        for column in before.keys() & after.keys()
    )


def compare_results(old: list[Measurement], new: list[Measurement]) -> str:
    if any(run.results != runs[0].results for runs in (old, new) for run in runs):
        return "NOT REPEATABLE"
    before, after = old[0].results, new[0].results
    changed = [name for name in before if before[name] != after[name]]
    if not changed:
        return "same bytes"
    if all(
        name.endswith(".csv") and shared_columns_agree(before[name], after[name])
        for name in changed
    ):
        return "same in shared columns"
    return "different"


def race(old_program: Path, new_program: Path, case: Case, rounds: int) -> str:
    """A row of the table."""
    old: list[Measurement] = []
    new: list[Measurement] = []
    turns = [(old_program, old), (new_program, new)]
    for _ in range(rounds * case.repeats):
        for program, runs in turns:
            runs.append(measure(program, case))
        # Whatever going first is worth, both get it.
        turns.reverse()
    ratios = [a.cpu_seconds / b.cpu_seconds for a, b in zip(old, new, strict=True)]
    return row(
        case.name,
        *(f"{statistics.median(run.cpu_seconds for run in runs):.3f}" for runs in (old, new)),
        f"{statistics.median(ratios):.2f}",
        f"{min(ratios):.2f}-{max(ratios):.2f}",
        *(f"{max(run.peak_megabytes for run in runs):.1f}" for runs in (old, new)),
        compare_results(old, new),
    )


def row(*cells: str) -> str:
    return "{:<22} {:>9} {:>9} {:>8} {:>11} {:>7} {:>7}  {}".format(*cells)


def parse_arguments(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Cases: {', '.join(names)}")
    parser.add_argument("old", metavar="REVISION|PROGRAM", help="what to race against")
    parser.add_argument("cases", nargs="*", metavar="CASE", help="part of a name [default: all]")
    parser.add_argument("--new", metavar="REVISION|PROGRAM", help="in place of the working tree")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="[default: 5]")
    arguments = parser.parse_intermixed_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    for part in arguments.cases:
        if not any(part in name for name in names):
            parser.error(f"no case has `{part}` in its name; choose from {', '.join(names)}")
    return arguments


def main() -> None:
    # Programs that were built into one folder would replace each other.
    os.environ["CARGO_TARGET_DIR"] = "target"
    with tempfile.TemporaryDirectory() as inputs:
        cases = list(all_cases(Path(inputs)))
        arguments = parse_arguments([case.name for case in cases])
        old = program_of(arguments.old)
        new = program_of(arguments.new) if arguments.new else build(ROOT)
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

        instructions = os.environ.get("MORPHEVO_SIMD") or "the widest instruction set"
        print(f"Old: {arguments.old}. New: {arguments.new or 'the working tree'}.")
        print(f"One core, {instructions}, medians of {arguments.rounds} rounds.\n")
        print(row("case", "old CPU s", "new CPU s", "speed-up", "range", "old MB", "new MB", ""))
        for case in cases:
            if not arguments.cases or any(part in case.name for part in arguments.cases):
                print(race(old, new, case, arguments.rounds), flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
