#pragma once

#include "classroom/lesson_page.hpp"
#include "classroom/step_player.hpp"

namespace kernelscope {

/// Plays all steps of a lesson out of sight, and makes a web page of them.
class LessonExport : public QObject {
    Q_OBJECT

public:
    LessonExport();

    /// The arguments after the lesson are as in runsLive() and StepPlayer::play(). Throws InputError.
    void start(Lesson lesson, const std::optional<DeviceInfo>& device, const DeviceInfo& host,
               bool prefersRecordings);
    void cancel();
    [[nodiscard]] bool isRunning() const { return !lesson_.steps.empty(); }

signals:
    void progressed(int done, int total);
    void finished(const std::string& html);

private:
    void playNext();
    /// `live` is null if the step has not run.
    void addStep(const StepOutcome* live);

    StepPlayer player_;
    Lesson lesson_;
    std::optional<Exercise> exercise_;
    std::optional<DeviceInfo> device_;
    DeviceInfo host_;
    bool prefersRecordings_ = false;
    std::vector<StepOnPage> steps_;
};

} // namespace kernelscope
