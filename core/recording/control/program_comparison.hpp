#pragma once

#include "model/paired_comparison.hpp"
#include "recording/control/recorded_run.hpp"

namespace kernelscope {

/// Runs a program with and without overrides, in turns, to see what they are really worth. Its methods throw
/// Error if the user interrupts a run.
class ProgramComparison {
public:
    struct KernelGain {
        double withoutUs = 0;
        double withUs = 0;
        bool isClear = false; ///< The paired rounds show that it is faster, and by enough to matter.
    };
    struct WallGain {
        std::size_t rounds = 0;
        double withoutUs = 0;
        double withUs = 0;
        Interval percent;           ///< Of the change in time.
        bool changesOutput = false; ///< The program's standard output or its status is steady without them,
                                    ///< and differs with them.
        SpeedVerdict verdict = SpeedVerdict::TooNoisy; ///< With the overrides, against a threshold of 0.
    };

    /// The program's standard output goes to a file in `folder`.
    ProgramComparison(ProgramStart program, const std::string& folder);

    /// Runs it once with the recorder.
    [[nodiscard]] std::unique_ptr<RecordedRun> record(RecordedRun::Setup setup) const;
    /// One entry for each override, from the device's clock.
    [[nodiscard]] std::vector<KernelGain> kernelGains(const std::vector<Override>& overrides) const;
    /// Sets the program under `apply` against the program alone.
    [[nodiscard]] WallGain wallGain(const std::vector<Override>& overrides) const;

private:
    struct TimedRun {
        double microseconds = 0;
        std::string outcome; ///< The exit status, with a hash of the standard output.
    };

    [[nodiscard]] TimedRun timeOneRun(const std::vector<Override>& overrides) const;

    ProgramStart program_;
};

} // namespace kernelscope
