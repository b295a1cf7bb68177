"""Loads a user's function, and calls it with the arrays and values that it names."""

from __future__ import annotations

import ast
import dis
import importlib.util
import inspect
import sys
import traceback
from pathlib import Path
from typing import Any, Callable

import numpy as np

Json = dict[str, Any]
Function = Callable[..., Any]


class JobError(Exception):
    """The function does not fit the job file, so every job would fail in the same way."""


def load_function(path: Path, name: str) -> Function:
    """Imports the file as a module, which can import its neighbours."""
    spec = importlib.util.spec_from_file_location("kernelscope_" + path.stem, path)
    if spec is None or spec.loader is None:
        raise JobError(f"{path.name} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.resolve().parent))
    spec.loader.exec_module(module)
    function: Function | None = getattr(module, name, None)
    if not callable(function):
        raise JobError(f"{path.name} has no function {name}")
    return function


def read_array(array: Json, request: Json) -> Any:
    path, buffer = array["file"], request["buffers"][array["buffer"]]
    if buffer["records"]:
        description = ast.literal_eval(buffer["records"])
        dtype = np.lib.format.descr_to_dtype(description)  # type: ignore[no-untyped-call]
        return np.fromfile(path, dtype).reshape(buffer["shape"][:-1])
    return np.fromfile(path, buffer["dtype"]).reshape(buffer["shape"])


def may_read(function: Function, variable: str) -> bool:
    """A function that only swallows its **rest need not be called again when a parameter changes."""
    if not inspect.isfunction(function) or hasattr(function, "__wrapped__"):
        return True
    clues = {variable, "locals", "vars", "eval", "exec", "f_locals", "currentframe"}
    for step in dis.get_instructions(function):
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if any(isinstance(name, str) and name in clues for name in names):
            return True
    return False


def wanted_names(function: Function, offered: list[str]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    for each in named:
        if each.name not in offered and each.default is each.empty:
            raise JobError(f"it takes {each.name}, and the job has only {', '.join(offered)}")
    if any(each.kind is each.VAR_KEYWORD and may_read(function, each.name) for each in parameters):
        return offered
    return [each.name for each in named if each.name in offered]


def call(
    function: Function, request: Json, arrays: Json, replaced: Json | None = None
) -> tuple[Any, list[str]]:
    """Returns the result, and the names that it took.

    `arrays` gives each name's file and buffer. `replaced` holds arrays that stand in for some of the files.
    """
    values = request["values"]
    for buffer in request["buffers"]:
        if buffer["name"] in inspect.signature(function).parameters and buffer["name"] not in arrays:
            raise JobError(f"it takes {buffer['name']}, which starts out as garbage; give that buffer data")
    names = wanted_names(function, [*arrays, *values])
    arguments = {name: values[name] for name in names if name in values}
    for name in set(names) - set(values):
        if replaced and name in replaced:
            arguments[name] = replaced[name]
        else:
            arguments[name] = read_array(arrays[name], request)
    return function(**arguments), names


def users_traceback() -> str:
    """The current exception, without the frames of these scripts and of the import machinery."""
    kind, error, frame = sys.exc_info()
    while frame and frame.tb_frame.f_code.co_filename.startswith((str(Path(__file__).parent), "<frozen")):
        frame = frame.tb_next
    return "".join(traceback.format_exception(kind, error, frame)).strip()
