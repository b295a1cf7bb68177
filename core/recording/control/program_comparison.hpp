#pragma once

#include "model/paired_comparison.hpp"
#include "recording/control/recorded_run.hpp"

namespace kernelscope {

/// Runs a program with and without overrides, in turns, to see what they are really worth. An override makes
/// the recorder give some of the program's launches another source, grid or group. The methods throw Error
/// if the user interrupts a run.
class ProgramComparison {
public:
    /// A round is one run without the overrides and one with them. In this struct and the next, `withoutUs`
    /// and `withUs` are medians over the rounds.
    struct KernelGain {
        double withoutUs = 0;
        double withUs = 0;
        SpeedVerdict verdict =
            SpeedVerdict::TooNoisy; ///< A change counts only if it is large enough to matter.
        /// Of a run with the override. If any run found other results, it is that one.
        Recording::OrderOutcome outcome;

        [[nodiscard]] bool wasCarriedOut() const { return outcome.launches > 0 && !outcome.gaveOtherResults; }
        [[nodiscard]] bool isClear() const { return wasCarriedOut() && verdict == SpeedVerdict::Faster; }
    };
    struct WallGain {
        std::size_t rounds = 0;
        double withoutUs = 0;
        double withUs = 0;
        /// What a run spends on building and checking the overrides against the original. `withUs` leaves
        /// that out, since it hardly grows with the length of a run.
        double checksUs = 0;
        Interval percent; ///< Of the change in time.
        /// Some run with the overrides has ended in a way that no run without them has.
        bool changesStatus = false;
        bool gaveOtherResults = false; ///< A check in one of the runs has found a difference.
        /// The standard output is the same in every run without the overrides, and differs in some run with
        /// them.
        bool changesOutput = false;
        SpeedVerdict verdict = SpeedVerdict::TooNoisy; ///< With the overrides, against a threshold of 0.

        [[nodiscard]] bool changesResults() const {
            return changesStatus || gaveOtherResults || changesOutput;
        }
    };

    /// The program's standard output goes to a file in `folder`.
    ProgramComparison(ProgramStart program, const std::string& folder);

    /// Runs it once with the recorder.
    [[nodiscard]] std::unique_ptr<RecordedRun> record(RecordedRun::Setup setup) const;
    /// Compares the time of each override's launches without and with the overrides, by the device's clock.
    /// Returns one entry for each override. If the first run can carry out none of them, nothing is timed.
    [[nodiscard]] std::vector<KernelGain> kernelGains(const std::vector<OverrideOrder>& overrides) const;
    /// Compares the wall time of the program alone with that under the `apply` command, where the recorder
    /// carries out the overrides and records no calls.
    [[nodiscard]] WallGain wallGain(const std::vector<OverrideOrder>& overrides) const;

private:
    struct TimedRun {
        double microseconds = 0; ///< Without the checks.
        double checksUs = 0;
        bool gaveOtherResults = false;
        std::pair<int, int> status; ///< The exit code and the signal.
        std::string outputHash;
    };

    /// Without overrides, the program runs without the recorder.
    [[nodiscard]] TimedRun timeOneRun(const std::vector<OverrideOrder>& overrides) const;

    ProgramStart program_;
};

/// What some overrides are worth in their program.
struct OverrideGains {
    std::vector<ProgramComparison::KernelGain> kernels; ///< One for each override.
    std::optional<ProgramComparison::WallGain> wall;    ///< Empty if no override could be carried out.
};

} // namespace kernelscope
