"""Gets the right outputs from a reference function."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from kernelscope_calling import Function, JobError, Json, call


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


def answer_of(result: Any, request: Json) -> dict[int, Any]:
    """The arrays in a function's result, by the position of their buffers."""
    buffers = {buffer["name"]: (index, buffer) for index, buffer in enumerate(request["buffers"])}
    outputs = [name for name, (_, buffer) in buffers.items() if buffer["role"] == "output"]
    if not isinstance(result, dict):
        if len(outputs) > 1:
            raise JobError(f"it must return a dict, since the job has the outputs {', '.join(outputs)}")
        result = {outputs[0]: result}
    answer = {}
    for name, values in result.items():
        if name not in buffers or buffers[name][1]["role"] == "scratch":
            raise JobError(f"it gives {name}, and the outputs are {', '.join(outputs)}")
        index, buffer = buffers[name]
        answer[index] = as_elements(values, buffer)
        require_shape(answer[index], buffer)
    return answer


def run_reference(function: Function, request: Json, folder: Path) -> Json:
    result, names = call(function, request, request["rounds"][0]["arrays"])
    for index, array in answer_of(result, request).items():
        np.ascontiguousarray(array).tofile(folder / f"expected{index}")
    return {"names": names}
