"""Calls a job file's reference or verify function. Its one argument is a folder.

The folder holds request.json and one file of raw bytes for each array. The answer goes to reply.json.
"""

from __future__ import annotations

import ast
import json
import sys
from pathlib import Path

NO_NUMPY = 3

try:
    from kernelscope_calling import JobError, load_function, users_traceback
    from kernelscope_reference import run_reference
    from kernelscope_verify import run_verify
except ImportError:
    sys.exit(NO_NUMPY)


def main(folder: Path) -> None:
    request = json.loads((folder / "request.json").read_text(encoding="utf-8"))
    numbers = {name: ast.literal_eval(text) for name, text in request["numbers"].items()}
    request["values"] = numbers | request["words"]
    try:
        function = load_function(Path(request["file"]), request["function"])
        if request["verifies"]:
            reply = run_verify(function, request)
        else:
            reply = run_reference(function, request, folder)
    except JobError as error:
        reply = {"mistake": str(error)}
    except (Exception, SystemExit):  # noqa: BLE001 - whatever the user's code raises is shown to the user
        reply = {"raised": users_traceback()}
    # A message may hold half of a surrogate pair, which KernelScope's reader would refuse as an escape.
    text = json.dumps(reply, ensure_ascii=False)
    (folder / "reply.json").write_text(text, encoding="utf-8", errors="replace")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
