#pragma once

#include "exercises/failing_case.hpp"
#include "inspect/checker.hpp"
#include "inspect/lines/line_findings.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// The stages of grading, in order.
enum class GradeStage : std::uint8_t { Sizes, Check, Efficiency, Done };

/// The verdicts that are not the status of a job.
namespace verdicts {
inline constexpr auto faulty = "faulty";         ///< The results are right, but the check found a fault.
inline constexpr auto refused = "refused";       ///< It breaks a rule, such as by answering another exercise.
inline constexpr auto unreadable = "unreadable"; ///< It cannot be read, or its exercise is not known.
inline constexpr auto skipped = "skipped";       ///< The file is no kernel.
} // namespace verdicts

/// From this efficiency on, an answer counts as about as good as the solution. A lower one still passes.
inline constexpr double efficientEnoughPercent = 90;

struct Grade {
    /// The stage that is under way, or at which the answer failed.
    GradeStage stage = GradeStage::Sizes;
    /// "passed", one of `verdicts`, or the status of the job that failed.
    std::string verdict;
    std::string message;
    std::vector<Diagnostic> notes; ///< The lines at fault, with the most important first.
    std::optional<FailingCase> failingCase;
    bool hasFault = false; ///< The check has found one, perhaps after a wrong result.
    std::string source;    ///< The answer's name and hash, as in a row of results.
    std::uint64_t seed = 0;
    std::string printed; ///< What the kernel printed in the job that failed, or else in the first.

    // From the simulator. Either may be null.
    std::shared_ptr<const LineCosts> costs;
    std::shared_ptr<const LineCosts> additions; ///< Of one small group, with its writes to local memory.

    // Set only if the answer passed. Times are taken only on a GPU.
    std::optional<double> cost; ///< See workAndSpanOf().
    std::optional<double> solutionCost;
    std::optional<double> medianUs;
    std::optional<double> solutionUs;

    [[nodiscard]] bool hasPassed() const { return verdict == nameOf(Status::Passed); }
    [[nodiscard]] bool wasCancelled() const { return verdict == nameOf(Status::Cancelled); }
    /// The solution's cost as a whole percentage of the answer's. It is above 100 for a better answer.
    [[nodiscard]] std::optional<double> efficiencyPercent() const;
};

/// Whether a student can mend the flaw. The cure for the others lies in the grid and the group.
bool isStudentsToMend(Flaw flaw);

/// "Solved", "Wrong result" and so on.
std::string verdictInWords(const std::string& verdict);
Tone toneOfVerdict(const std::string& verdict);
Report reportOf(const Grade& grade);
/// For a terminal: the verdict and its reason, and then any failing case.
std::string describe(const Grade& grade);

} // namespace kernelscope
