#pragma once

#include "cases/built_in_case.hpp"
#include "measure/backend.hpp"

namespace kernelscope {

/// What the Runner needs to know of a workload: its inputs, its right answers and its cost.
class JobData {
public:
    virtual ~JobData() = default;

    /// The timed inputs: one for each uploaded buffer of the plan, in order.
    [[nodiscard]] virtual std::vector<ArrayView> inputs() = 0;

    /// Gives a loaded trial the inputs of `set` in place of those of `from`. Returns false if they are the
    /// same.
    virtual bool changeInputs(Trial& trial, InputSet from, InputSet set) = 0;

    /// Gives it inputs that no launch has had, and whose answer is unknown. Each `number` gives others.
    /// Returns false if no input can be replaced.
    virtual bool giveUnseenInputs(Trial& trial, std::uint64_t number) = 0;

    /// The runs that a user's kernel must pass after the timing.
    [[nodiscard]] virtual std::vector<StartState> runsAfterTiming() const = 0;

    /// The arrays that the inputs and answers take their values from, if they last from job to job.
    [[nodiscard]] virtual std::vector<std::shared_ptr<const HostArray>> lastingArrays() const { return {}; }

    /// Finds the inputs that the kernel has written, and has the trial restore them before each run. Call it
    /// after each validated run, before giveAnswer().
    virtual void noticeWrites(Trial& /*trial*/) {}

    /// A fault that makes any comparison with the answer meaningless.
    [[nodiscard]] virtual std::optional<std::string> flawOfAnswer() const { return std::nullopt; }

    /// Passes the correct output of a run from `state` to `expect`, in pieces.
    virtual void giveAnswer(StartState state, const Expect& expect) = 0;

    /// How far the tolerance is widened for runs with these inputs.
    [[nodiscard]] virtual Leeway leewayOf(InputSet /*set*/) const { return {}; }

    /// Called if a run's only faults are floats beyond the tolerance. It finds out how much rounding may do
    /// to each, leaves the trial as it was, and returns whether the run is worth comparing again.
    virtual bool allowForRounding(Trial& /*trial*/, StartState /*state*/, RunObserver& /*observer*/) {
        return false;
    }

    /// Adds to a fault which inputs have shown it, if they were not the timed ones. `map` may be null.
    [[nodiscard]] virtual std::string blameInputs(const std::string& fault, InputSet set,
                                                  const MismatchMap* map) = 0;

    /// Whether agreeing with the answer shows that the kernel is right.
    [[nodiscard]] virtual bool isConclusive() const { return true; }

    /// Set if no answer is known for other inputs. The output must then at least change with the inputs.
    [[nodiscard]] virtual bool mustShowDependence() const { return false; }

    /// The buffers that a function outside the worker must see, to judge them.
    [[nodiscard]] virtual std::vector<std::size_t> buffersToVerify() const { return {}; }

    /// Warnings about outputs that are not validated, or only weakly.
    [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }

    /// A likely cause of a mismatch that lies in the job. Usually empty.
    [[nodiscard]] virtual std::string mismatchHint() const { return {}; }

    /// `answerBytes` holds the size of each output's right answer.
    [[nodiscard]] virtual std::uint64_t bytesMoved(std::span<const std::uint64_t> answerBytes) const = 0;
    [[nodiscard]] virtual std::optional<std::uint64_t> operations() const = 0;

    /// The time that the CPU reference took, if there is one.
    [[nodiscard]] virtual std::optional<double> referenceUs() const { return std::nullopt; }
};

} // namespace kernelscope
