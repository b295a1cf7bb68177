#pragma once

#include "model/paired_comparison.hpp"
#include "recording/control/recorded_run.hpp"

namespace kernelscope {

/// Runs a program with and without overrides, in turns, to see what they are really worth. An override makes
/// the recorder give some of the program's launches another group or another source. The methods throw Error
/// if the user interrupts a run.
class ProgramComparison {
public:
    /// A round is one run without the overrides and one with them. In this struct and the next, `withoutUs`
    /// and `withUs` are medians over the rounds.
    struct KernelGain {
        double withoutUs = 0;
        double withUs = 0;
        bool isClear = false; ///< The paired rounds show that it is faster, and by enough to matter.
    };
    struct WallGain {
        std::size_t rounds = 0;
        double withoutUs = 0;
        double withUs = 0;
        Interval percent; ///< Of the change in time.
        /// The program's standard output and exit status are the same in every run without the overrides, and
        /// differ in some run with them.
        bool changesOutput = false;
        SpeedVerdict verdict = SpeedVerdict::TooNoisy; ///< With the overrides, against a threshold of 0.
    };

    /// The program's standard output goes to a file in `folder`.
    ProgramComparison(ProgramStart program, const std::string& folder);

    /// Runs it once with the recorder.
    [[nodiscard]] std::unique_ptr<RecordedRun> record(RecordedRun::Setup setup) const;
    /// Compares the time of each override's launches without and with the overrides, by the device's clock.
    /// Returns one entry for each override.
    [[nodiscard]] std::vector<KernelGain> kernelGains(const std::vector<Override>& overrides) const;
    /// Compares the wall time of the program alone with that under the `apply` command, where the recorder
    /// carries out the overrides and records no calls.
    [[nodiscard]] WallGain wallGain(const std::vector<Override>& overrides) const;

private:
    struct TimedRun {
        double microseconds = 0;
        std::string outcome; ///< The exit status, with a hash of the standard output.
    };

    /// Without overrides, the program runs without the recorder.
    [[nodiscard]] TimedRun timeOneRun(const std::vector<Override>& overrides) const;

    ProgramStart program_;
};

} // namespace kernelscope
