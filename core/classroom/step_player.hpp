#pragma once

#include "classroom/conclusions.hpp"
#include "classroom/picture.hpp"
#include "runs/sweep.hpp"

namespace kernelscope {

/// Runs one step of a lesson after another.
class StepPlayer : public QObject {
    Q_OBJECT

public:
    StepPlayer();

    /// `host` is the baseline's device. A step that is under way is dropped.
    void play(const LessonStep& step, std::size_t stepIndex, const DeviceInfo& device,
              const DeviceInfo& host);
    /// Without a `finished`.
    void cancel();
    [[nodiscard]] bool isPlaying() const { return isPlaying_; }
    [[nodiscard]] const StepOutcome& outcome() const { return outcome_; }

    void setPicture(GreyPicture picture) { picture_ = std::move(picture); }
    const GreyPicture& picture();

signals:
    /// As it was measured, for a recording.
    void measured(const kernelscope::Result& row);
    void finished();

private:
    Sweep sweepOf(const LessonRun& run, const DeviceInfo& device);
    void jobsEnded();
    void end();

    JobQueue queue_;
    Checker checker_;
    FrameRecorder recorder_;
    GreyPicture picture_;
    LessonStep step_;
    std::size_t stepIndex_ = 0;
    std::vector<Job> checkJobs_;
    StepOutcome outcome_;
    bool isPlaying_ = false;
};

} // namespace kernelscope
