#pragma once

#include "jobs/python/interpreter.hpp"

// These wait for Python. They throw InputError if the function does not fit the job, and PythonFailure.

namespace kernelscope {

/// One entry for each of a workload's buffers. Any may be null.
using ArraysByBuffer = std::vector<std::shared_ptr<const HostArray>>;

struct PythonAnswer {
    ArraysByBuffer expected;
    std::vector<std::string> usedNames; ///< The buffers, sizes and parameters that the function takes.
};

PythonAnswer callReference(const UserWorkload& workload, const PythonFunction& function, PythonRun& run);

/// What remains to say when a verify function has accepted the outputs.
struct PythonVerdict {
    std::string note;
    bool isUnchecked = false; ///< It has shown nothing about one of them.
};

/// `rounds` hold what the device left after the runs before and after timing. If the function objects to
/// either, the PythonFailure is a mismatch.
PythonVerdict callCheck(const UserWorkload& workload, const PythonFunction& function,
                        std::span<const ArraysByBuffer> rounds, PythonRun& run);

} // namespace kernelscope
