"""Runs mutants of a job's source, for KernelScope's verdicts or for their outputs."""

from __future__ import annotations

import copy
import csv
import io
import json
import math
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from syntax_tree import Program, parse

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Row = dict[str, str]

TYPES = {
    "i8": "char", "u8": "uchar", "i16": "short", "u16": "ushort", "i32": "int", "u32": "uint",
    "i64": "long", "u64": "ulong", "f16": "half", "f32": "float", "f64": "double",
}  # fmt: skip
TOLERANCES = {2: 2.0**-9, 4: 1e-5, 8: 1e-12}

# The ranges of the trials, for buffers that state none. Each kind of data takes the first so many.
RANGES = [(-8, 8), (-256, 64), (0, 256), (-1e-3, 1e-3), (-1e6, 1e6)]
TRIALS = {"uniform": 5, "skewed": 2, "constant": 3}

# It stands in for --dump, which takes one job and one output. By refusing them it spares the timing.
SAVE_OUTPUTS = """
import glob
import numpy as np

def save(**rest):
    stem = f"{{rest['MUTANT']}}-{{rest['TRIAL']}}-"
    np.savez(stem + str(len(glob.glob(stem + "*"))), *(rest[name] for name in {outputs}))
    return False
"""


def toml_of(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml_of(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_of, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def first_of(values: Any) -> Any:
    value = values[0] if isinstance(values, list) else values
    return value.split("..")[0] if isinstance(value, str) else value


def define_of(value: Any) -> str:
    if number := re.fullmatch(r"(\d+)(?:\^(\d+))?", str(value)):
        return str(int(number[1]) ** int(number[2] or 1))
    return TYPES.get(str(value), str(int(value) if isinstance(value, bool) else value))


def kernels_of(table: Any) -> set[str]:
    own = {table["kernel"]} if "kernel" in table else set()
    return own.union(*map(kernels_of, table.get("launches", [])))


def read_job(path: Path) -> Any:
    """The job file in schema 2, which the trials need for `verify`."""
    table = tomllib.loads(path.read_text())
    if table.get("schema", 1) != 1:
        return table
    launch = {key: table.pop(key) for key in ("kernel", "grid", "group") if key in table}
    launch["arguments"], buffers = [], {}
    for index, argument in enumerate(table.pop("arguments", [])):
        name = argument.pop("name", f"argument{index}")
        if argument.pop("local", False):
            launch["arguments"].append({"local": argument["count"], "type": argument["type"]})
        else:
            launch["arguments"].append(argument.get("value", name))
            if "value" not in argument:
                buffers[name] = argument
    sizes = {"n": table.pop("size")} if "size" in table else {}
    return {**table, "schema": 2, "sizes": sizes, "buffers": buffers, "launches": [launch]}


def ranges_of(type: str) -> list[tuple[float, float]]:
    name = TYPES.get(type, type)
    if name in ("half", "float", "double"):
        most = 6e4 if name == "half" else np.inf
        return [(max(low, -most), min(high, most)) for low, high in RANGES]
    count = {"char": 2**8, "short": 2**16}.get(name.lstrip("u"), 2**32)
    least = 0 if name.startswith("u") else -count // 2
    return [(max(math.floor(low), least), min(max(int(high), 2), least + count)) for low, high in RANGES]


def difference(right: NDArray[Any], found: NDArray[Any], tolerance: Any) -> str:
    """Describes the largest difference beyond the tolerance, if there is one."""
    if right.dtype.names:
        return next(filter(None, (difference(right[n], found[n], tolerance) for n in right.dtype.names)), "")
    with np.errstate(all="ignore"):
        error = np.abs(found.astype(np.complex128) - right)
        if right.dtype.kind in "fc":
            given = tolerance if isinstance(tolerance, dict) else {"relative": tolerance}
            relative = TOLERANCES[right.real.itemsize] if given.get("relative") is None else given["relative"]
            # An input for which the original overflows is not a valid one.
            wrong = np.isfinite(right) & ~(error <= relative * np.abs(right) + given.get("absolute", 0))
        else:
            wrong = right != found
    if not wrong.any():
        return ""
    worst = int(np.where(wrong, error, -1).argmax())
    return f"{wrong.sum()} of {right.size} differ, as {found.flat[worst]:.8g} for {right.flat[worst]:.8g}"


class Job:
    """One point of a job file, copied to a folder where its mutants run."""

    def __init__(self, path: Path, settings: dict[str, str], folder: Path, command: list[str]) -> None:
        self.folder, self.command = folder, command
        self.table = table = read_job(path)
        home = path.resolve().parent
        for values in (table.get("sizes", {}), table.get("parameters", {})):
            for name in values:
                values[name] = first_of(settings.get(name, values[name]))
        if "n" in settings and "n" not in table.get("sizes", {}) and re.search(r"\bn\b", toml_of(table)):
            table.setdefault("sizes", {})["n"] = settings["n"]

        for entry in home.iterdir():  # Python files may open their neighbours.
            if entry.suffix not in (".toml", ".cl") and entry.is_file():
                (folder / entry.name).symlink_to(entry)
        for holder in (table, *table["buffers"].values()):
            for key in holder.keys() & {"file", "expect", "reference", "verify"}:
                if key != "reference" or ":" in holder[key]:
                    holder[key] = str(home / holder[key])

        sources = [home / name for name in np.atleast_1d(table["source"])]
        options = table.get("options", [])
        words = " ".join(map(shlex.quote, options)) if isinstance(options, list) else options
        flags = shlex.split(re.sub(r"(^|\s)-([DUI])\s+", r"\1-\2", words))
        table["options"] = [flag for flag in flags if not flag.startswith("-I")]
        flags = [f"-I{source.parent}" for source in sources] + [
            f"-I{home / flag[2:]}" if flag.startswith("-I") else flag
            for flag in flags
            if flag.startswith(("-D", "-U", "-I", "-cl-std"))
        ]
        flags += [f"-D{name}={define_of(value)}" for name, value in table.get("parameters", {}).items()]
        self.program: Program = parse(sources, flags)
        reference = self.program.reachable({table.get("reference", "")})
        self.functions = self.program.reachable(kernels_of(table)) - reference
        self.sources = [self.program.text]  # A mutant is known by its index here, and 0 is the original.

    def launch(self, table: Any, mutants: list[int], folder: Path, *options: str) -> list[Row]:
        """Runs the mutants in one command, as the values of an added parameter."""
        source = "".join(f"#if MUTANT == {k}\n{self.sources[k]}#endif\n" for k in mutants)
        (folder / "mutants.cl").write_text(source, "latin-1")
        parameters = {**table.get("parameters", {}), "MUTANT": mutants}
        table = {**table, "source": "mutants.cl", "parameters": parameters}
        job = folder / "mutants.toml"
        job.write_text("".join(f"{key} = {toml_of(value)}\n" for key, value in table.items()))
        done = subprocess.run([*self.command, str(job), *options], capture_output=True, errors="replace")
        rows = list(csv.DictReader(io.StringIO(done.stdout)))
        if not rows:
            raise RuntimeError(done.stderr.strip())
        return rows

    def verdicts(self, mutants: list[int]) -> dict[int, Row]:
        rows = self.launch(self.table, mutants, self.folder)
        found = {int(row["param_MUTANT"]): row for row in rows}
        if len(mutants) > 1:
            for k in set(mutants) - found.keys():
                found |= self.verdicts([k])
        return found

    def trial_table(self, kind: str) -> Any:
        """The job with other data where it allows that, and with its outputs saved instead of checked."""
        dropped = ("reference", "reference_grid", "reference_group")
        table = {key: value for key, value in copy.deepcopy(self.table).items() if key not in dropped}
        table["verify"], count = "save_outputs.py:save", 1
        for buffer in table["buffers"].values():
            if expect := buffer.pop("expect", None):
                buffer["output"] = True
                if "file" not in buffer and not ("type" in buffer and buffer.keys() & {"count", "shape"}):
                    file, _, name = expect.partition(".npz:")
                    array = np.load(file + ".npz")[name] if name else np.load(file)
                    buffer.setdefault("type", f"{array.dtype.kind}{8 * array.itemsize}")
                    if "count" not in buffer:
                        buffer.setdefault("shape", list(array.shape))
            written = buffer.get("output") or buffer.get("scratch")
            if "file" in buffer or (written and not buffer.keys() & {"data", "range"}):
                continue
            if buffer.get("data", "uniform") in ("uniform", "normal", "skewed"):
                buffer["data"] = kind
            type = table.get("parameters", {}).get(buffer["type"], buffer["type"])
            if "range" not in buffer and buffer["data"] != "zero" and not type.startswith("unorm"):
                count = TRIALS[kind]
                buffer["range"] = [
                    " + ".join(f"(TRIAL == {trial + 1}) * ({end})" for trial, end in enumerate(ends))
                    for ends in zip(*ranges_of(type))
                ]
        table["sizes"] = {**table.get("sizes", {}), "TRIAL": list(range(1, count + 1))}
        return table

    def differences(self, mutants: list[int], seed: int) -> dict[int, str]:
        """Compares the outputs of mutants with the original's, and describes those that differ."""
        buffers = self.table["buffers"]
        outputs = [name for name, buffer in buffers.items() if buffer.get("output") or "expect" in buffer]
        found: dict[int, str] = {}
        tried = []
        for offset, kind in enumerate(TRIALS, 1):
            table, left = self.trial_table(kind), [k for k in mutants if k not in found]
            if not left or table in tried:
                continue
            tried.append(table)
            folder = self.folder / kind
            folder.mkdir()
            (folder / "save_outputs.py").write_text(SAVE_OUTPUTS.format(outputs=outputs))
            rows = self.launch(table, [0, *left], folder, "--seed", str(seed + offset))
            if not any(folder.glob("0-*.npz")):
                raise RuntimeError(f"the original's outputs were not saved: {rows[0]['message']}")
            for row in rows:
                k, trial = int(row["param_MUTANT"]), int(row["size_TRIAL"])
                if k != 0 and k not in found and (said := self.compare(folder, row, outputs)):
                    where = f" in {RANGES[trial - 1]}" if len(table["sizes"]["TRIAL"]) > 1 else ""
                    found[k] = f"{kind} data{where}: {said}"
        return found

    def compare(self, folder: Path, row: Row, outputs: list[str]) -> str:
        """Describes how the outputs that a trial has saved differ from the original's, if they do."""
        right, found = (sorted(folder.glob(f"{k}-{row['size_TRIAL']}-*")) for k in (0, row["param_MUTANT"]))
        if right and not found:
            return f"{row['status']}: {row['message']}"
        for right_path, found_path in zip(right, found):
            with np.load(right_path) as original, np.load(found_path) as mutated:
                for name, key in zip(outputs, original.files):
                    if said := difference(original[key], mutated[key], self.table.get("tolerance")):
                        return f"{name}: {said}"
        return ""
