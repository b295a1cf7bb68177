#pragma once

#include "jobs/python/interpreter.hpp"

// These functions call a job's Python function, and block until it ends. They throw InputError if the
// function does not fit the job, and PythonFailure if it fails.

namespace kernelscope {

/// One entry for each of a workload's buffers. Any may be null.
using ArraysByBuffer = std::vector<std::shared_ptr<const HostArray>>;

struct PythonAnswer {
    /// The right outputs for the timed inputs.
    ArraysByBuffer expected;
    /// The workload's other inputs: the sets that it is validated with after the timing. A set for which the
    /// function had no usable answer is replaced by a milder one, with smaller values, or left out.
    std::vector<InputSet> otherInputs;
    /// The right outputs for each of `otherInputs`.
    std::vector<ArraysByBuffer> otherExpected;
    /// The buffers, sizes and parameters that the function takes.
    std::vector<std::string> usedNames;
};

/// Gets the right outputs for the workload's timed inputs, and for each of its other inputs.
PythonAnswer callReference(const UserWorkload& workload, const PythonFunction& function, PythonRun& run);

/// What remains to say when a verify function has accepted the outputs.
struct PythonVerdict {
    std::string note;
    bool isUnchecked = false; ///< Its acceptance proves nothing about at least one output.
};

/// The outputs that one validated run left.
struct RunToVerify {
    StartState state;
    ArraysByBuffer outputs;
};

/// Shows the outputs of `runs` to a verify function. The first run is the one before the timing. If the
/// function rejects any output, this throws a PythonFailure with Status::Mismatch. Unless `isKnownToReject`
/// is set, the function is then also given wrong outputs, to find out whether it can fail at all.
PythonVerdict callVerifyFunction(const UserWorkload& workload, const PythonFunction& function,
                                 std::span<const RunToVerify> runs, bool isKnownToReject, PythonRun& run);

} // namespace kernelscope
