#pragma once

#include "model/pass.hpp"
#include "model/result.hpp"

#include <string_view>

namespace kernelscope {

/// Hears what a Runner is doing. A worker passes it on, so that a job that never returns still gets a row.
class RunObserver {
public:
    virtual ~RunObserver() = default;

    /// The row as far as it is known, before a kernel is built.
    virtual void planned(const Result& /*row*/) {}

    /// Around each wait for the driver that the job's timeout applies to, with `graceSeconds` on top.
    /// `activity` is a string literal. Waits nest: only the innermost is timed, and the one around it then
    /// starts afresh.
    virtual void waitBegan(const char* /*activity*/, double /*graceSeconds*/) {}
    virtual void waitEnded() {}

    virtual void passEnded(const Pass& /*pass*/) {}
    /// Later launches only repeat what a kernel has printed.
    virtual void firstLaunchEnded() {}
    /// The device's first output, piece by piece and at least once, if the job asks for it.
    virtual void outputPiece(ArrayView /*piece*/, std::uint64_t /*totalSize*/) {}
};

class ObservedWait {
public:
    ObservedWait(RunObserver& observer, const char* activity, double graceSeconds = 0) : observer_(observer) {
        observer.waitBegan(activity, graceSeconds);
    }
    ~ObservedWait() { observer_.waitEnded(); }
    ObservedWait(const ObservedWait&) = delete;
    ObservedWait& operator=(const ObservedWait&) = delete;

private:
    RunObserver& observer_;
};

} // namespace kernelscope
