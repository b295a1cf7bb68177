#pragma once

#include "cases/built_in_case.hpp"
#include "measure/backend.hpp"

namespace kernelscope {

/// What the Runner needs to know of a workload: its inputs, its right answers and its cost. A Trial is
/// the built workload with its buffers. An InputSet names the timed inputs or one of the other sets that only
/// validate, and a StartState adds the kind of garbage that shows an unwritten element.
class JobData {
public:
    virtual ~JobData() = default;

    /// The timed inputs: one for each uploaded buffer of the plan, in order.
    [[nodiscard]] virtual std::vector<ArrayView> inputs() = 0;

    /// Gives a loaded trial the inputs of `set` in place of those of `from`. Returns false if they are the
    /// same.
    virtual bool changeInputs(Trial& trial, InputSet from, InputSet set) = 0;

    /// Gives the trial inputs that no launch has had, and whose answer is unknown. Each `number` gives
    /// different values. Returns false if no input can be replaced.
    virtual bool giveUnseenInputs(Trial& trial, std::uint64_t number) = 0;

    /// The runs that a user's kernel must pass after the timing.
    [[nodiscard]] virtual std::vector<StartState> runsAfterTiming() const = 0;

    /// The arrays that hold the inputs and answers, if the following jobs can reuse them. A trial may leave
    /// copies of them on the device.
    [[nodiscard]] virtual std::vector<std::shared_ptr<const HostArray>> reusableArrays() const { return {}; }

    /// Finds the inputs that the kernel has written, and has the trial restore them before each run. Call it
    /// after each validated run, before giveAnswer(). Only a job's first run is examined.
    virtual void detectWrittenInputs(Trial& /*trial*/) {}

    /// Says why the answer itself is unusable, as when two runs of the reference disagree. Usually empty.
    [[nodiscard]] virtual std::optional<std::string> flawOfAnswer() const { return std::nullopt; }

    /// Passes the correct output of a run from `state` to `expect`, in pieces.
    virtual void giveAnswer(StartState state, const Expect& expect) = 0;

    /// How far the tolerance is widened for runs with these inputs.
    [[nodiscard]] virtual Leeway leewayOf(InputSet /*set*/) const { return {}; }

    /// Called if a run's only faults are floats beyond the tolerance. It launches the kernel again to measure
    /// how large each element's rounding error may be, and then restores the trial. Returns whether the run
    /// is worth comparing again.
    virtual bool allowForRounding(Trial& /*trial*/, StartState /*state*/, RunObserver& /*observer*/) {
        return false;
    }

    /// Returns `fault` with a description of the inputs that have shown it. `set` is not the timed one, and
    /// `map` may be null.
    [[nodiscard]] virtual std::string addInputsToFault(const std::string& fault, InputSet set,
                                                       const MismatchMap* map) = 0;

    /// Whether agreeing with the answer shows that the kernel is right.
    [[nodiscard]] virtual bool isConclusive() const { return true; }

    /// True if no answer is known for other inputs, and yet all inputs can be replaced. The output must then
    /// at least change with the inputs.
    [[nodiscard]] virtual bool mustShowDependence() const { return false; }

    /// The buffers to send to the job's Python verify function, which runs in the parent.
    [[nodiscard]] virtual std::vector<std::size_t> buffersToVerify() const { return {}; }

    /// Warnings about outputs that are not validated, or only weakly.
    [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }

    /// A likely cause of a mismatch that is in the job's description and not in the kernel. Usually empty.
    [[nodiscard]] virtual std::string mismatchHint() const { return {}; }

    /// The bytes that one run reads and writes. `answerBytes` holds the size of each output's right answer.
    [[nodiscard]] virtual std::uint64_t bytesMoved(std::span<const std::uint64_t> answerBytes) const = 0;
    /// The arithmetic operations of one run, if they are known.
    [[nodiscard]] virtual std::optional<std::uint64_t> operations() const = 0;

    /// The time that the CPU reference took, if there is one.
    [[nodiscard]] virtual std::optional<double> referenceUs() const { return std::nullopt; }
};

} // namespace kernelscope
