#pragma once

#include "model/pass.hpp"
#include "model/result.hpp"

#include <string_view>

namespace kernelscope {

/// Receives a Runner's progress. A worker forwards it, so that a job that hangs or crashes still gets a row.
class RunObserver {
public:
    virtual ~RunObserver() = default;

    /// Called before a kernel is built, with the row as far as it is known.
    virtual void planned(const Result& /*row*/) {}

    /// Called before and after each wait for the driver. The wait may last for the job's timeout plus
    /// `graceSeconds`. `activity` is a string literal. Waits can nest: only the innermost is timed, and the
    /// outer wait's timer restarts when it ends.
    virtual void waitBegan(const char* /*activity*/, double /*graceSeconds*/) {}
    virtual void waitEnded() {}

    /// Delivers a snapshot of a traced job's memory: once at the start, and then after each step of its plan.
    virtual void passEnded(const Pass& /*pass*/) {}
    /// Marks the end of the kernel's useful printf output, since later launches only repeat it.
    virtual void firstLaunchEnded() {}
    /// Delivers the first output piece by piece, if the job asks for it. An empty output is one empty piece.
    virtual void outputPiece(ArrayView /*piece*/, std::uint64_t /*totalSize*/) {}

    /// Delivers a buffer piece by piece after each validated run, for a job whose outputs Python verifies.
    virtual void pieceToVerify(std::size_t /*buffer*/, ArrayView /*piece*/, std::uint64_t /*first*/,
                               StartState /*state*/) {}
};

/// Calls waitBegan() when it is made and waitEnded() when it is destroyed, so its scope is under the timeout.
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
