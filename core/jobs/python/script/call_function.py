"""Calls a job file's reference or verify function. Its one argument is a folder.

The folder holds request.json and one file of raw bytes for each array. The answer goes to reply.json.
"""

from __future__ import annotations

import ast
import dis
import importlib.util
import inspect
import json
import sys
import traceback
from pathlib import Path
from typing import Any, Callable

NO_NUMPY = 3

try:
    import numpy as np
except ImportError:
    sys.exit(NO_NUMPY)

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


def read_array(path: Path, buffer: Json) -> Any:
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


def call(function: Function, request: Json, arrays: Json, folder: Path) -> tuple[Any, list[str]]:
    """Returns the result, and the names that it took. `arrays` gives each name's file and buffer."""
    values = request["values"]
    for buffer in request["buffers"]:
        if buffer["name"] in inspect.signature(function).parameters and buffer["name"] not in arrays:
            raise JobError(f"it takes {buffer['name']}, which starts out as garbage; give that buffer data")
    names = wanted_names(function, [*arrays, *values])
    arguments = {name: values[name] for name in names if name in values}
    for name in set(names) - set(values):
        arguments[name] = read_array(
            folder / arrays[name]["file"], request["buffers"][arrays[name]["buffer"]]
        )
    return function(**arguments), names


def as_elements(result: Any, buffer: Json) -> Any:
    """Converts a reference's result to the buffer's type. Only a float's precision may be lost."""
    array, dtype, name = np.asarray(result), np.dtype(buffer["dtype"]), buffer["name"]
    if array.dtype.names:
        return np.frombuffer(array.tobytes(), dtype)
    if array.dtype.kind == "c":
        last_axis = np.stack([array.real, array.imag], axis=-1)
        array = last_axis if last_axis.ndim == len(buffer["shape"]) else last_axis.ravel()
    if array.dtype.kind not in "biuf":
        raise JobError(f"it gives {type(result).__name__} for {name}, and not an array of numbers")
    if buffer["is_normalised"]:
        array = np.rint(array)
    with np.errstate(all="ignore"):
        converted = array.astype(dtype)
    if dtype.kind != "f" and not np.array_equal(converted, array):
        odd = array[converted != array].flat[0]
        raise JobError(f"it gives {odd} for {name}, which {dtype} does not hold; convert it with astype")
    return converted


def require_shape(array: Any, buffer: Json) -> None:
    given = [length for length in array.shape if length != 1]
    wanted = [length for length in buffer["shape"] if length != 1]
    if array.size != np.prod(wanted) or (len(given) == len(wanted) and given != wanted):
        raise JobError(
            f"it gives the shape {list(array.shape)} for {buffer['name']}, which has {buffer['shape']}"
        )


def run_reference(function: Function, request: Json, folder: Path) -> Json:
    result, names = call(function, request, request["rounds"][0], folder)
    buffers = {buffer["name"]: (index, buffer) for index, buffer in enumerate(request["buffers"])}
    outputs = [name for name, (_, buffer) in buffers.items() if buffer["role"] == "output"]
    if not isinstance(result, dict):
        if len(outputs) > 1:
            raise JobError(f"it must return a dict, since the job has the outputs {', '.join(outputs)}")
        result = {outputs[0]: result}
    for name, values in result.items():
        if name not in buffers or buffers[name][1]["role"] == "scratch":
            raise JobError(f"it gives {name}, and the outputs are {', '.join(outputs)}")
        index, buffer = buffers[name]
        array = as_elements(values, buffer)
        require_shape(array, buffer)
        np.ascontiguousarray(array).tofile(folder / f"expected{index}")
    return {"names": names}


def is_accepted(verdict: Any) -> bool:
    """Accepts only truth values. A numeric error would count as true just when the output is wrong."""
    if verdict is None:
        return True
    truths = np.asarray(verdict if isinstance(verdict, (bool, np.bool_, np.ndarray)) else 0)
    if truths.dtype != bool or truths.size == 0:
        raise JobError(
            f"it returns {type(verdict).__name__}; it must raise an error, or return True or False"
        )
    return bool(truths.all())


def judge_evidence(names: list[str], request: Json, folder: Path) -> Json:
    """Notes the outputs about which a function that took `names` can have shown nothing."""
    notes, is_unchecked = [], False
    for name, array in request["rounds"][0].items():
        buffer = request["buffers"][array["buffer"]]
        if not array["is_from_device"] or buffer["is_compared"]:
            continue
        values = np.fromfile(folder / array["file"], buffer["dtype"])
        odd = values.size - np.count_nonzero(np.isfinite(values))
        if name not in names:
            notes.append(f"nothing checks the buffer {name}")
        elif 2 * odd >= values.size:
            notes.append(f"{odd:,} of the {values.size:,} values of the buffer {name} are NaN or infinite")
        is_unchecked |= name not in names or odd == values.size
    return {"note": "; ".join(notes), "is_unchecked": bool(is_unchecked)}


def run_check(function: Function, request: Json, folder: Path) -> Json:
    for number, arrays in enumerate(request["rounds"]):
        try:
            verdict, names = call(function, request, arrays, folder)
        except (JobError, NameError, AttributeError, ImportError):  # These are no verdict on the kernel.
            raise
        except Exception:  # noqa: BLE001 - the function says "wrong" by raising anything
            return {"wrong": users_traceback(), "round": number}
        if not any(arrays.get(name, {}).get("is_from_device") for name in names):
            raise JobError("it takes none of the outputs, so it cannot check them")
        if not is_accepted(verdict):
            return {"wrong": "it returned False", "round": number}
    return judge_evidence(names, request, folder)


def users_traceback() -> str:
    """The current exception, without the frames of this file and of the import machinery."""
    kind, error, frame = sys.exc_info()
    while frame and frame.tb_frame.f_code.co_filename.startswith((__file__, "<frozen")):
        frame = frame.tb_next
    return "".join(traceback.format_exception(kind, error, frame)).strip()


def main(folder: Path) -> None:
    request = json.loads((folder / "request.json").read_text(encoding="utf-8"))
    request["values"] = {name: ast.literal_eval(text) for name, text in request["numbers"].items()} | request[
        "words"
    ]
    try:
        function = load_function(Path(request["file"]), request["function"])
        reply = (run_check if request["verifies"] else run_reference)(function, request, folder)
    except JobError as error:
        reply = {"mistake": str(error)}
    except (Exception, SystemExit):  # noqa: BLE001 - whatever the user's code raises is shown to the user
        reply = {"raised": users_traceback()}
    (folder / "reply.json").write_text(json.dumps(reply), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
