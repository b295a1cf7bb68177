#pragma once

#include "classroom/conclusions.hpp"
#include "classroom/picture.hpp"
#include "inspect/lines/line_simulator.hpp"
#include "portrait/device_surveyor.hpp"

namespace kernelscope {

/// Whether the step's runs go to the simulator. Without a simulator, a built-in case's tree of additions
/// runs on a device instead, and shows frames: the kernel's state at each barrier and after each launch.
bool isSimulated(const LessonStep& step);
bool needsDevice(const LessonStep& step);
/// Whether the step is to run. With `prefersRecordings`, one that is timed does not if it has a recording.
bool runsLive(const Lesson& lesson, std::size_t step, bool hasDevice, bool prefersRecordings);

/// Runs a lesson's steps, one at a time.
class StepPlayer : public QObject {
    Q_OBJECT

public:
    StepPlayer();

    /// `host` is the host baseline's device. Cancels any step that is still running.
    void play(const LessonStep& step, std::size_t stepIndex, const DeviceInfo& device,
              const DeviceInfo& host);
    /// Does not emit `finished`.
    void cancel();
    [[nodiscard]] bool isPlaying() const { return isPlaying_; }
    [[nodiscard]] const StepOutcome& outcome() const { return outcome_; }

    void setPicture(GreyPicture picture) { picture_ = std::move(picture); }
    /// The picture that runs take as input. If none was set, the first call generates the built-in one.
    const GreyPicture& picture();

signals:
    /// Gives each row as measured, without transfer times added, so that it can be recorded. Simulated rows
    /// are not given.
    void measured(const kernelscope::Result& row);
    void finished();

private:
    /// The run's options for the step's kind of device, with its picture or typed values as the input.
    Sweep sweepOf(const LessonRun& run);
    /// The run's picture or typed values. Null if it has neither.
    std::shared_ptr<const HostArray> inputOf(const LessonRun& run);
    /// Puts that input into the first buffer with generated data of a job from a job file.
    void giveInput(const LessonRun& run, Job& job);
    /// Takes the device's portrait, unless an earlier step has.
    void survey(const DeviceInfo& device);
    /// Starts the step's jobs on the device and on the host baseline.
    void measure(const DeviceInfo& device, const DeviceInfo& host);
    /// Starts the step's jobs in the simulator.
    void simulate();
    /// Follows measure(). It starts the check if the step shows one, and otherwise ends the step.
    void jobsEnded();
    /// Emits `finished`, unless the step has been cancelled.
    void end();

    JobQueue queue_;
    LineSimulator simulator_;
    Checker checker_;
    DeviceSurveyor surveyor_;
    std::shared_ptr<const RunRecord> portrait_; ///< The latest that was taken.
    FrameRecorder recorder_; ///< Builds the frames from a traced job's printf output and memory.
    GreyPicture picture_;
    LessonStep step_;
    std::size_t stepIndex_ = 0;
    /// For a step that shows a check. They come from its first run only.
    std::vector<Job> checkJobs_;
    StepOutcome outcome_;
    bool isPlaying_ = false;
};

} // namespace kernelscope
