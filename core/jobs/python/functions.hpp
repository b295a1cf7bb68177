#pragma once

#include "jobs/python/interpreter.hpp"

// These wait for Python. They throw InputError if the function does not fit the job, and PythonFailure.

namespace kernelscope {

/// One entry for each of a workload's buffers. Any may be null.
using ArraysByBuffer = std::vector<std::shared_ptr<const HostArray>>;

struct PythonAnswer {
    ArraysByBuffer expected;
    std::vector<InputSet> otherInputs;         ///< The workload's, or milder ones where it had no answer.
    std::vector<ArraysByBuffer> otherExpected; ///< For each of those.
    std::vector<std::string> usedNames;        ///< The buffers, sizes and parameters that the function takes.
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
/// function rejects any, the PythonFailure is a mismatch. Unless it `isKnownToReject` wrong outputs, it is
/// then given some, to find out whether it can fail at all.
PythonVerdict callVerifyFunction(const UserWorkload& workload, const PythonFunction& function,
                                 std::span<const RunToVerify> runs, bool isKnownToReject, PythonRun& run);

} // namespace kernelscope
