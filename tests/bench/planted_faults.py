#!/usr/bin/env python3
"""Counts how many planted faults validation catches, and how many harmless rewrites it passes.

It changes the kernels that each job launches, and the functions that they do not share with a reference
kernel. A job runs with the first value of each size and parameter, unless --set gives another.

A fault that passes is compared with the original on other data, as far as the job allows it. It is a miss if
an output differs by more than the job's tolerance, and is otherwise taken to be equivalent. The strict rate
counts both against KernelScope. The exit status is 1 if a target is missed or a job cannot be measured.

The faults write out of bounds, so they run only on the CPU. It needs Clang and NumPy, and before Python 3.11
also tomli.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from mutant_runs import Job, Row
from mutations import Mutant, draw, faults, rewrites

CAUGHT_TARGET = 0.99
PASSED_TARGET = 0.98
REWRITES_PER_FAULT = 0.4
CRASHES = ("crashed", "runtime_error")
COLUMNS = ["faults", "caught", "equivalent", "missed", "rewrites", "passed", "unbuilt"]


@dataclass
class Result:
    name: str
    counts: Counter[str] = field(default_factory=Counter)
    kinds: dict[str, Counter[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    measured: bool = True

    def count(self, mutant: Mutant, *columns: str) -> None:
        self.counts.update(columns)
        self.kinds.setdefault(mutant.kind, Counter()).update(columns)


def verdict_of(row: Row) -> str:
    return " ".join(f"{row['status']}: {row['message']}".split()).rstrip(":")[:400]


def is_unbuilt(row: Row) -> bool:
    return row["status"] == "build_failed"


def register(job: Job, mutants: list[Mutant]) -> dict[int, Mutant]:
    numbered = dict(enumerate(mutants, len(job.sources)))
    job.sources += [mutant.source for mutant in mutants]
    for k, mutant in numbered.items():
        (job.folder / f"mutant-{k}.cl").write_text(mutant.source, "latin-1")
    return numbered


def run_faults(job: Job, mutants: list[int], alone: bool) -> dict[int, Row]:
    if alone:
        return {k: job.verdicts([k])[k] for k in mutants}
    # A fault can damage the worker for those after it. So the original runs last, and crashes are repeated.
    rows = job.verdicts([*mutants, 0])
    if rows.pop(0)["status"] != "passed" and len(mutants) > 1:
        half = len(mutants) // 2
        return run_faults(job, mutants[:half], False) | run_faults(job, mutants[half:], False)
    for before, k in zip(mutants, mutants[1:]):
        if rows[k]["status"] in CRASHES and rows[before]["status"] not in CRASHES:  # Else its worker was new.
            rows |= job.verdicts([k])
    return rows


def measure_rewrites(job: Job, options: argparse.Namespace, result: Result) -> bool:
    """Returns whether the original passes, which counts as a rewrite if it does not."""
    most = round(options.most * REWRITES_PER_FAULT)
    mutants = register(job, draw(job.program, job.functions, rewrites, most, options.seed))
    batches = [[k] for k in (0, *mutants)] if options.alone else [[0, *mutants]]
    rows = {k: row for batch in batches for k, row in job.verdicts(batch).items()}
    if rows[0]["status"] not in ("passed", "mismatch", "unchecked"):
        raise RuntimeError(verdict_of(rows[0]))
    if rows[0]["status"] != "passed":
        mutants = {
            0: Mutant("unchanged", job.sources[0], "the original, so no faults are planted"),
            **mutants,
        }
    for k, mutant in mutants.items():
        if is_unbuilt(rows[k]):
            result.count(mutant, "unbuilt")
        elif rows[k]["status"] == "passed":
            result.count(mutant, "rewrites", "passed")
        else:
            result.count(mutant, "rewrites")
            result.notes.append(f"REFUSED #{k} {mutant.diff}\n    {verdict_of(rows[k])}")
    return rows[0]["status"] == "passed"


def measure_faults(job: Job, options: argparse.Namespace, result: Result) -> None:
    mutants = register(job, draw(job.program, job.functions, faults, options.most, options.seed))
    rows = run_faults(job, list(mutants), options.alone) if mutants else {}
    survivors = [k for k in mutants if rows[k]["status"] == "passed"]
    differences = job.differences(survivors, options.seed)
    for k, mutant in mutants.items():
        if is_unbuilt(rows[k]):
            result.count(mutant, "unbuilt")
        elif k in differences:
            result.count(mutant, "faults", "missed")
            result.notes.append(f"MISSED #{k} {mutant.diff}\n    {verdict_of(rows[k])}; on {differences[k]}")
        elif k in survivors:
            result.count(mutant, "faults", "equivalent")
            result.notes.append(f"equivalent #{k} {mutant.diff}\n    {verdict_of(rows[k])}")
        else:
            result.count(mutant, "faults", "caught")
            if options.verbose or rows[k]["status"] == "timed_out":  # A busy machine can cause a timeout.
                result.notes.append(f"caught #{k} {mutant.diff}\n    {verdict_of(rows[k])}")


def measure(path: Path, folder: Path, options: argparse.Namespace) -> Result:
    result = Result(path.resolve().parent.name if path.stem == "job" else path.stem)
    command = [options.cli, "run", "--device", "BESTCPU", "--samples", "1", "--cache", "warm"]
    command += ["--timeout", str(options.timeout), "--csv", "-"]
    settings = dict(setting.split("=", 1) for setting in options.set)
    settings |= {name.split(":")[1]: v for name, v in settings.items() if name.startswith(f"{result.name}:")}
    try:
        folder = Path(tempfile.mkdtemp(prefix=f"{result.name}-", dir=folder)).resolve()
        job = Job(path, settings, folder, command)
        if not job.functions:
            raise RuntimeError("it launches no kernel besides its reference")
        if measure_rewrites(job, options, result):
            measure_faults(job, options, result)
    except (RuntimeError, OSError, ValueError, subprocess.CalledProcessError) as error:
        result.notes.append(f"NOT MEASURED: {error}")
        result.measured = False
    return result


def rates_of(counts: Counter[str]) -> list[float | None]:
    fractions = [
        (counts["caught"], counts["faults"]),
        (counts["caught"], counts["caught"] + counts["missed"]),
        (counts["passed"], counts["rewrites"]),
    ]
    return [part / whole if whole else None for part, whole in fractions]


def print_table(title: str, rows: list[tuple[str, Counter[str]]]) -> None:
    print(
        f"\n{title:<26}" + "".join(f"{name:>11}" for name in [*COLUMNS, "strict %", "caught %", "passed %"])
    )
    for name, counts in rows:
        rates = ["-" if rate is None else f"{100 * rate:.1f}" for rate in rates_of(counts)]
        print(
            f"{name:<26}" + "".join(f"{cell:>11}" for cell in [*(counts[each] for each in COLUMNS), *rates])
        )


def report(results: list[Result]) -> bool:
    kinds: dict[str, Counter[str]] = {}
    for result in results:
        for kind, counts in result.kinds.items():
            kinds.setdefault(kind, Counter()).update(counts)
    total = sum(kinds.values(), Counter[str]())
    print_table("change", sorted(kinds.items(), key=lambda each: (not each[1]["faults"], each[0])))
    print_table("job", [*((result.name, result.counts) for result in results), ("total", total)])
    _, caught, passed = rates_of(total)
    failures = [f"{result.name} was not measured." for result in results if not result.measured]
    if (caught or 0) < CAUGHT_TARGET:
        failures.append(f"Fewer than {CAUGHT_TARGET:.0%} of the faults that change the answer were caught.")
    if (passed or 0) < PASSED_TARGET:
        failures.append(f"Fewer than {PASSED_TARGET:.0%} of the harmless rewrites passed.")
    print("\n" + ("\n".join(failures) or "Both targets are met."))
    return not failures


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="JOB.toml")
    add("--cli", default="kernelscope-cli", metavar="PATH")
    add("--set", action="append", default=[], metavar="[JOB:]NAME=V", help="for the jobs that have this name")
    add("--most", type=int, default=20, metavar="N", help="faults for each job, and 0.4 as many rewrites")
    add("--seed", type=int, default=1, metavar="S", help="chooses the mutants")
    add("--jobs", type=int, default=1, metavar="N", help="job files to work on at once")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for a build or a launch")
    add("--keep", type=Path, metavar="DIR", help="keep each mutant there as mutant-K.cl, for --source")
    add("--alone", action="store_true", help="start a command for each mutant, which is slower")
    add("--verbose", action="store_true", help="also list the faults that were caught")
    options = parser.parse_args()
    for program in (options.cli, "clang"):
        if not shutil.which(program):
            parser.error(f"cannot find {program}")
    results = []
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(options.jobs) as pool:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for result in pool.map(lambda path: measure(path, folder, options), options.files):
            results.append(result)
            print(f"== {result.name}", *result.notes, sep="\n", flush=True)
    return 0 if report(results) else 1


if __name__ == "__main__":
    sys.exit(main())
