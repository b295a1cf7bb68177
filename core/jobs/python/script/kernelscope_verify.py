"""Shows a kernel's outputs to a verify function, and finds out whether that function can reject any."""

from __future__ import annotations

import contextlib
import io
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from kernelscope_calling import Function, JobError, Json, call, read_array, users_traceback, wanted_names

UNCHANGED = "the values that it starts with"


@contextlib.contextmanager
def quietly() -> Iterator[list[warnings.WarningMessage]]:
    """For calls with values that the user did not choose, whose prints and warnings would only confuse."""
    ignored = io.StringIO()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        with contextlib.redirect_stdout(ignored), contextlib.redirect_stderr(ignored):
            yield caught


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


def outputs_in(arrays: Json) -> list[str]:
    return [name for name, array in arrays.items() if array["is_from_device"]]


def count_not_finite(array: Json, request: Json) -> int:
    """Leaves out the NaNs with which unwritten elements start."""
    buffer = request["buffers"][array["buffer"]]
    values = np.fromfile(array["file"], buffer["dtype"])
    is_written = (values.view("u1").reshape(values.size, -1) != buffer["garbage"]).any(axis=1)
    return int(np.count_nonzero(is_written & ~np.isfinite(values)))


def without_residues(output: Any) -> Any:
    """Sets to zero what rounding has left of terms that cancel exactly."""
    if output.dtype.kind != "f":
        return output
    size = np.abs(output)
    return np.where(size < 100 * np.finfo(output.dtype).eps * np.median(size), 0, output).astype(output.dtype)


def wrong_outputs(right: Any, before: Any, garbage: int) -> Iterator[tuple[str, Any]]:
    """Spoils a flat output in several ways. `before` is what the buffer started with, or None for garbage."""
    if before is None:
        before = np.frombuffer(bytes([garbage]) * right.nbytes, right.dtype)
    is_written = (right.view("u1") != before.view("u1")).reshape(right.size, -1).any(axis=1)
    written = np.flatnonzero(is_written)
    if written.size == 0:
        yield UNCHANGED, right
        return

    def spoilt(positions: Any, values: Any) -> Any:
        wrong = right.copy()
        wrong[positions] = values
        return wrong

    yield "zeros", spoilt(written, np.zeros(1, right.dtype))
    yield "a constant", spoilt(written, right[written[0]])
    if right.dtype.kind in "iufc":
        # These stay near the right values, since the function may take them for sizes or indices.
        steps = np.random.default_rng(1).integers(1, 100, written.size).astype(right.dtype)
        stretch = 2 if right.dtype.kind in "fc" else 1
        yield "garbage", spoilt(written, right[written] * stretch + steps)
    eighth = max(written.size // 8, 1)
    for part in (written[-eighth:], written[:eighth]):
        yield "a part that is left unwritten", spoilt(part, before[part])


class Verifier:
    def __init__(self, function: Function, request: Json) -> None:
        self.function = function
        self.request = request
        self.timed: Json = request["rounds"][0]["arrays"]
        self.others: list[Json] = [each["arrays"] for each in request["rounds"] if each["inputs"] != "timed"]
        self.names: list[str] = []  # What the function takes.
        self.returns_nothing = False

    def objection(self, arrays: Json) -> str | None:
        """Why the function rejects what the device has left, if it does."""
        try:
            self.names = wanted_names(self.function, [*arrays, *self.request["values"]])
            verdict = call(self.function, self.request, arrays)[0]
        except (JobError, NameError, AttributeError, ImportError):  # These are no verdict on the kernel.
            raise
        except Exception:  # noqa: BLE001 - the function says "wrong" by raising anything
            return users_traceback()
        if not set(self.names) & set(outputs_in(arrays)):
            raise JobError("it takes none of the outputs, so it cannot check them")
        self.returns_nothing = verdict is None
        return None if is_accepted(verdict) else "it returned False"

    def accepts(self, arrays: Json, replaced: Json) -> bool:
        try:
            with quietly():
                return is_accepted(call(self.function, self.request, arrays, replaced)[0])
        except (Exception, SystemExit):  # noqa: BLE001 - as above
            return False

    def sees_inputs(self, arrays: Json) -> bool:
        """Whether it takes any of the inputs that differ from the timed ones."""
        inputs = set(self.names) & set(arrays) - set(outputs_in(arrays))
        return any(arrays[name] != self.timed[name] for name in inputs)

    def objection_to_other(self, arrays: Json) -> str | None:
        """Inputs are outside the job's domain if both the kernel and the function make NaNs or infinities."""
        with quietly() as caught:
            objection = self.objection(arrays)
        function_fails = any(issubclass(each.category, RuntimeWarning) for each in caught)
        kernel_fails = any(
            count_not_finite(arrays[name], self.request) > count_not_finite(self.timed[name], self.request)
            for name in outputs_in(arrays)
        )
        if objection is None or (function_fails and kernel_fails):
            return None
        # The function's tolerance was chosen for data that may never cancel.
        with quietly():
            cleaned = {
                name: without_residues(read_array(arrays[name], self.request)) for name in outputs_in(arrays)
            }
        return None if self.accepts(arrays, cleaned) else objection

    def first_rejection(self) -> Json | None:
        for number, each in enumerate(self.request["rounds"]):
            if each["inputs"] == "timed":
                objection = self.objection(each["arrays"])
            elif self.sees_inputs(each["arrays"]):
                objection = self.objection_to_other(each["arrays"])
            else:
                continue
            if objection is not None:
                return {"wrong": objection, "round": number, "names": self.names}
        return None

    def accepted_wrong_output(self, name: str) -> str | None:
        buffer = self.request["buffers"][self.timed[name]["buffer"]]
        right = read_array(self.timed[name], self.request)
        start = self.timed.get(buffer["first_name"] + "_before")
        before = read_array(start, self.request).ravel() if start else None
        with quietly():
            for kind, wrong in wrong_outputs(right.ravel(), before, buffer["garbage"]):
                # NaN differs from itself, and padding is no field, so both values and bytes must differ.
                differs = wrong.tobytes() != right.tobytes() and bool((wrong != right.ravel()).any())
                if (differs or kind == UNCHANGED) and self.accepts(
                    self.timed, {name: wrong.reshape(right.shape)}
                ):
                    return kind
        return None

    def ignores_inputs(self) -> bool:
        """Whether the outputs for the timed inputs would do for all the others too."""
        if not self.request["replaces_all_inputs"] or not self.others:
            return False
        outputs = outputs_in(self.timed)
        for other in self.others:
            if self.sees_inputs(other):
                crossed = other | {name: self.timed[name] for name in outputs}
            else:
                crossed = self.timed | {name: other[name] for name in outputs}
            if not self.accepts(crossed, {}):
                return False
        return True

    def weakness(self, outputs: list[str]) -> str | None:
        """Why the function's consent shows nothing about these outputs, if that is so."""
        accepted = {name: self.accepted_wrong_output(name) for name in outputs}
        does_nothing = all(kind == UNCHANGED for kind in accepted.values())
        for name, kind in accepted.items():
            # One output may rightly stay as it starts, as a flag for errors does.
            if kind and (kind != UNCHANGED or does_nothing):
                hint = "; it returns nothing, so does it lack an assert?" if self.returns_nothing else ""
                accepts = f"the verify function also accepts {kind} in the buffer {name}"
                return f"the check cannot fail: {accepts}{hint}"
        if outputs and self.ignores_inputs():
            return (
                "the answer does not depend on the inputs: the verify function accepts one output for all; "
                "have it compare with them"
            )
        return None


def run_verify(function: Function, request: Json) -> Json:
    verifier = Verifier(function, request)
    if rejection := verifier.first_rejection():
        return rejection
    notes, is_unchecked, verified = [], False, []
    for name in outputs_in(verifier.timed):
        array = verifier.timed[name]
        buffer = request["buffers"][array["buffer"]]
        if buffer["is_compared"]:
            continue
        odd, size = count_not_finite(array, request), int(np.prod(buffer["shape"]))
        if name not in verifier.names:
            notes.append(f"nothing checks the buffer {name}")
        elif 2 * odd >= size:
            notes.append(f"{odd:,} of the {size:,} values of the buffer {name} are NaN or infinite")
        is_unchecked |= name not in verifier.names or odd == size
        verified.append(name)
    if not is_unchecked and not request["is_known_to_reject"] and (weakness := verifier.weakness(verified)):
        notes.append(weakness)
        is_unchecked = True
    return {"note": "; ".join(notes), "is_unchecked": is_unchecked}
