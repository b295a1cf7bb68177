#!/usr/bin/env python3
"""Checks the simulator's model of memory requests against an NVIDIA GPU's counters.

    line_model.py measure FOLDER    on the GPU's machine: saves the counters of the ladders and the examples
    line_model.py compare FOLDER    where Oclgrind is: simulates the same launches, and compares

kernelscope-cli must be on the PATH, and the repository's root must be the current folder.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

LADDERS = {
    "square": "strided coalesced vector",
    "reduce": "interleaved strided-index sequential add-on-load unrolled coarsened wave",
    "scan": "hillis-steele blelloch padded reduce-then-scan single-pass",
    "compact": "atomic-append flag-scan-scatter fused single-pass",
    "histogram": "global local coarsened aggregated sliced",
}
# The blur is missing, since CUDA cannot pass it its images.
EXAMPLES = [
    "heat",
    "matmul",
    "matmul TILE=64 WORK=4 DEPTH=16",
    "saxpy",
    "stencil",
    "transpose-naive WIDTH=32",
    "transpose-tiled TILE=32 PAD=0",
    "transpose-tiled TILE=32 PAD=1",
]

Line = tuple[str, int]
Sums = dict[tuple[str, str], list[float]]


def jobs() -> dict[str, list[str]]:
    found = {}
    for case, variants in LADDERS.items():
        for variant in variants.split():
            found[f"{case} {variant}"] = ["--case", case, "--variant", variant]
    for example in EXAMPLES:
        name, *settings = example.split()
        found[example] = [f"resources/examples/{name}.toml", *(f"--set={each}" for each in settings)]
    return found


def lines_of(arguments: list[str]) -> str:
    command = ["kernelscope-cli", "lines", "--json", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def traffic_of(report: Any) -> dict[Line, Sums]:
    """For each line, the transactions and the requests of each kind of access."""
    traffic: dict[Line, Sums] = defaultdict(lambda: defaultdict(lambda: [0.0, 0.0]))
    for line in report["lines"]:
        for access in line["accesses"]:
            sums = traffic[line["file"], line["line"]][access["space"], access["operation"]]
            sums[0] += access["transactions"]
            sums[1] += access["requests"]
    return traffic


def differences(measured: Sums, modelled: Sums) -> list[str]:
    found = []
    for kind, (transactions, requests) in measured.items():
        real = transactions / requests
        model = modelled[kind][0] / max(modelled[kind][1], 1)
        if abs(model - real) > 0.1 * real:
            found.append(f"{' '.join(kind)}: hardware {real:.2f}, model {model:.2f}")
    return found


def compare(folder: Path) -> None:
    counted = agreeing = 0
    for name, arguments in jobs().items():
        report = json.loads((folder / f"{name}.json").read_text())
        # A variant chooses its shape by the device, so the simulator is given the GPU's.
        shape = re.findall(r"(grid|group|items) (\w+)", report["dispatch"]) if "--case" in arguments else []
        model = traffic_of(json.loads(lines_of(arguments + [f"--{key}={value}" for key, value in shape])))
        measured = traffic_of(report)
        total = sum(sums[0] for line in measured.values() for sums in line.values())
        for place, line in measured.items():
            if sum(sums[0] for sums in line.values()) >= 0.01 * total:
                found = differences(line, model[place])
                counted += 1
                agreeing += not found
                if found:
                    print(f"{name}, {place[0]}:{place[1]}: {'; '.join(found)}")
    print(f"{agreeing} of {counted} lines agree within 10%: {100 * agreeing / counted:.1f}%")


def measure(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, arguments in jobs().items():
        (folder / f"{name}.json").write_text(lines_of([*arguments, "--counters"]))


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("measure", "compare"):
        sys.exit(__doc__)
    (measure if sys.argv[1] == "measure" else compare)(Path(sys.argv[2]))
