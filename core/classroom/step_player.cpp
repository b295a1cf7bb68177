#include "classroom/step_player.hpp"

#include "analysis/device_names.hpp"
#include "formats/data_file.hpp"
#include "inspect/check_jobs.hpp"
#include "paired/run_campaign.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"

#include <ranges>

namespace kernelscope {
namespace {

/// Makes `values` the sweep's only input, as if they came from a data file called `name`.
void useAsInput(Sweep& sweep, const char* name, const std::shared_ptr<const HostArray>& values) {
    sweep.data.fileName = name;
    sweep.types = {values->type()};
    sweep.sizes.clear();
    sweep.fileValues[values->type()] = values;
}

} // namespace

bool isSimulated(const LessonStep& step) {
    if (step.display == Display::Additions) {
        return !step.runs.front().onGpu.jobFile.empty() || LineSimulator::isInstalled();
    }
    return step.display == Display::Requests || step.display == Display::WorkItem;
}

bool needsDevice(const LessonStep& step) {
    // A slide runs its kernel only to try an edit.
    if (step.display == Display::Slide) {
        return step.isEdited;
    }
    return !isSimulated(step) && step.display != Display::Timeline;
}

bool runsLive(const Lesson& lesson, std::size_t step, bool hasDevice, bool prefersRecordings) {
    const LessonStep& chosen = lesson.steps.at(step);
    if (!needsDevice(chosen)) {
        return true;
    }
    const bool isRecorded =
        chosen.isTimed() && !chosen.isEdited && !recordedOutcome(lesson, step).deviceName().empty();
    return hasDevice && !(prefersRecordings && isRecorded);
}

StepPlayer::StepPlayer() {
    // A step runs either in `simulator_`, for the costs of its lines, or in `queue_`, on a device. `checker_`
    // may follow the latter. All three put their results into `outcome_`.
    connect(&simulator_, &JobQueue::jobFinished, this,
            [this](const Result& row) { outcome_.add(step_, stepIndex_, row); });
    connect(&simulator_, &JobQueue::finished, this, &StepPlayer::end);
    connect(&queue_, &JobQueue::jobFinished, this, [this](const Result& row) {
        outcome_.add(step_, stepIndex_, row);
        emit measured(row);
    });
    connect(&queue_, &JobQueue::printed, this,
            [this](const std::string& text) { recorder_.addPrinted(text); });
    connect(&queue_, &JobQueue::passEnded, this, [this](const Pass& pass) { recorder_.addPass(pass); });
    // Only a step that shows a picture asks for an output, which is the histogram of that picture.
    connect(&queue_, &JobQueue::outputReceived, this, [this](const ArrayPiece& piece) {
        piece.view().visit([this](auto counts) {
            outcome_.histogram.insert(outcome_.histogram.end(), counts.begin(), counts.end());
        });
    });
    connect(&queue_, &JobQueue::finished, this, &StepPlayer::jobsEnded);
    connect(&checker_, &Checker::finished, this, [this] {
        outcome_.check = checker_.report();
        end();
    });
    connect(
        &surveyor_, &DeviceSurveyor::surveyed, this,
        [this](const std::shared_ptr<const RunRecord>& summary) { portrait_ = outcome_.portrait = summary; });
    connect(&surveyor_, &DeviceSurveyor::failed, this,
            [this](const Diagnostic& error) { outcome_.problem = error.describe(); });
    connect(&surveyor_, &DeviceSurveyor::finished, this, &StepPlayer::end);
    queue_.setReusesWorker(true);
}

const GreyPicture& StepPlayer::picture() {
    if (!picture_.pixels) {
        picture_ = builtInPicture();
    }
    return picture_;
}

std::shared_ptr<const HostArray> StepPlayer::inputOf(const LessonRun& run) {
    if (run.usesPicture) {
        return picture().pixels;
    }
    if (!run.values.empty()) {
        return std::make_shared<HostArray>(ArrayView::of<std::int32_t>(run.values));
    }
    return nullptr;
}

Sweep StepPlayer::sweepOf(const LessonRun& run) {
    RunOptions options = isSimulated(step_) || outcome_.isOfGpu ? run.onGpu : run.onCpu;
    const std::shared_ptr<const HostArray> input = inputOf(run);
    const bool isJob = !options.jobFile.empty();
    if (input && isJob) {
        options.sizes = fmt::to_string(input->size());
    }
    Sweep sweep = isSimulated(step_) ? sweepForLines(options) : buildSweep(options);
    // Each row comes back with this comment, by which the outcome assigns it to its run.
    sweep.comment = runTag(stepIndex_, run);
    if (input && !isJob) {
        useAsInput(sweep, run.usesPicture ? "picture" : "typed", input);
    }
    return sweep;
}

void StepPlayer::giveInput(const LessonRun& run, Job& job) {
    const std::shared_ptr<const HostArray> input = inputOf(run);
    if (!input || job.isBuiltIn()) {
        return;
    }
    UserWorkload& workload = job.user();
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        if (workload.isGenerated(index) && workload.buffers[index].count() == input->size()) {
            workload.arrays[index].values = converted(input, workload.buffers[index].type);
            workload.otherInputs.clear();
            return;
        }
    }
    throw InputError("the job of {} has no buffer of n generated elements, to hold its input", run.name);
}

void StepPlayer::play(const LessonStep& step, std::size_t stepIndex, const DeviceInfo& device,
                      const DeviceInfo& host) {
    cancel();
    step_ = step;
    stepIndex_ = stepIndex;
    outcome_ = {.isOfGpu = device.isGpu && !device.isSimulator()};
    recorder_ = {};
    isPlaying_ = true;
    if (isSimulated(step)) {
        simulate();
    } else if (!needsDevice(step)) {
        end();
    } else if (step.display == Display::Portrait) {
        survey(device);
    } else {
        measure(device, host);
    }
}

void StepPlayer::survey(const DeviceInfo& device) {
    if (portrait_ && deviceKeyOf(*portrait_) == deviceKeyOf(device)) {
        outcome_.portrait = portrait_;
        end();
    } else {
        surveyor_.start({device}, SurveyScope::Full, /*command=*/{});
    }
}

void StepPlayer::measure(const DeviceInfo& device, const DeviceInfo& host) {
    Batch onDevice{device, {}};
    Batch onHost{host, {}};
    checkJobs_.clear();
    try {
        for (const LessonRun& run : step_.runs | std::views::filter(&LessonRun::isRunnable)) {
            Batch& batch = run.isHost ? onHost : onDevice;
            const std::vector<Batch> expanded = expandSweep(sweepOf(run), std::span(&batch.device, 1));
            for (const Job& job : expanded.front().jobs) {
                batch.jobs.push_back(job);
                giveInput(run, batch.jobs.back());
            }
        }
        if (step_.display == Display::Check) {
            checkJobs_ = checkJobsOf(sweepOf(step_.runs.front()), /*sizeIsGiven=*/false);
            // The kernel is likely to be faulty, and could harm a real device.
            onDevice.jobs.clear();
        }
    } catch (const InputError& error) {
        outcome_.problem = error.what();
        onDevice.jobs.clear();
        onHost.jobs.clear();
    }
    // The first job gives the step's frames, for which it is traced, or the histogram of its picture, for
    // which it returns its output.
    if (!onDevice.jobs.empty()) {
        Job& first = onDevice.jobs.front();
        const bool showsFrames = step_.display == Display::Frames || step_.display == Display::Additions;
        first.purpose = showsFrames ? Purpose::Trace : Purpose::Measure;
        first.returnsOutput = step_.display == Display::Picture;
    }
    if (onDevice.jobs.empty() && onHost.jobs.empty()) {
        jobsEnded();
    } else {
        queue_.start(std::make_shared<RunCampaign>(std::vector{onDevice, onHost}));
    }
}

void StepPlayer::simulate() {
    try {
        std::vector<Job> jobs;
        for (const LessonRun& run : step_.runs) {
            // The simulator needs no device, and costs only the first job of each run.
            const Sweep sweep = sweepOf(run);
            jobs.push_back(lineJobsOf(sweep, /*device=*/std::nullopt).front());
            giveInput(run, jobs.back());
            jobs.back().lineOptions.followsItems = step_.display == Display::WorkItem;
            jobs.back().lineOptions.followsValues = step_.display == Display::Additions;
        }
        simulator_.simulate(std::move(jobs));
    } catch (const Error& error) {
        outcome_.problem = error.what();
        end();
    }
}

void StepPlayer::jobsEnded() {
    outcome_.frames = recorder_.frames();
    if (!isPlaying_ || checkJobs_.empty()) {
        end();
        return;
    }
    try {
        checker_.start(checkJobs_);
    } catch (const Unsupported& error) {
        outcome_.problem = error.what();
        end();
    }
}

void StepPlayer::end() {
    if (isPlaying_) {
        isPlaying_ = false;
        emit finished();
    }
}

void StepPlayer::cancel() {
    isPlaying_ = false;
    queue_.cancel();
    simulator_.cancel();
    checker_.cancel();
    surveyor_.cancel();
}

} // namespace kernelscope

#include "moc_step_player.cpp"
