#pragma once

#include "measure/evidence.hpp"
#include "measure/reference_run.hpp"

namespace kernelscope {

/// The right outputs of a user's workload, from whichever source it has, and how much they can show.
///
/// "Other inputs" are sets of values that are only validated, after the timing. The "wide" set has both
/// signs, and magnitudes from tiny to large. Garbage is what outputs hold before a run, and its kind varies.
struct UserAnswers {
    std::map<StartState, Answer> byState; ///< For the timed inputs with any garbage, and for `otherInputs`.
    std::vector<InputSet> otherInputs;    ///< The workload's other inputs that are worth a run.
    /// Why the answers are unusable: two runs of the reference disagree.
    std::optional<std::string> flaw;
    std::vector<Evidence> evidence; ///< By buffer, for the timed inputs.
    std::vector<bool> isFromKernel; ///< By buffer: the reference kernel gave the answer.
    bool ignoresInputs = false;     ///< Other inputs have the same answer.
    /// About the largest magnitude that both the wide inputs and their answers reach. It widens the tolerance
    /// of that run, and is 0 if there is no such run.
    double largestWideValue = 0;
    bool lacksMemory = false; ///< The host has too little memory for other inputs.

    /// Whether any buffer has an answer.
    [[nodiscard]] bool hasAny() const;
    /// Whether a kernel that matches these answers is shown to be right. If not, warnings() says why.
    [[nodiscard]] bool isConclusive(const UserWorkload& workload) const;
    /// `writtenInputs` lists the input buffers that the kernel under test has written.
    [[nodiscard]] std::vector<std::string> warnings(const UserWorkload& workload,
                                                    std::span<const std::size_t> writtenInputs) const;
};

/// Collects the answers from the job's expected arrays, and by running its reference kernel or its answer
/// source (another job whose outputs it must match). Throws the same errors as running a job.
UserAnswers findAnswers(const UserWorkload& workload, const LaunchPlan& plan, UserInputs& inputs,
                        Backend& backend, RunObserver& observer);

} // namespace kernelscope
