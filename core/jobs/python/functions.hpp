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

PythonAnswer callReference(const UserWorkload& workload, const PythonFunction& function, PythonRun& run);

/// What remains to say when a verify function has accepted the outputs.
struct PythonVerdict {
    std::string note;
    bool isUnchecked = false; ///< It has shown nothing about one of them.
};

/// The outputs that one validated run left.
struct RunToVerify {
    StartState state;
    ArraysByBuffer outputs;
};

/// The first of `runs` is the one before the timing. If the function objects to any, the PythonFailure is a
/// mismatch. Unless it `isKnownToReject` wrong outputs, it is then tried on some.
PythonVerdict callCheck(const UserWorkload& workload, const PythonFunction& function,
                        std::span<const RunToVerify> runs, bool isKnownToReject, PythonRun& run);

} // namespace kernelscope
