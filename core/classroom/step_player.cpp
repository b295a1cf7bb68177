#include "classroom/step_player.hpp"

#include "inspect/check_jobs.hpp"
#include "paired/run_campaign.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"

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
    return step.display == Display::Requests ||
           (step.display == Display::Additions && LineSimulator::isInstalled());
}

bool needsDevice(const LessonStep& step) {
    return !isSimulated(step) && step.display != Display::Timeline;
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
    queue_.setReusesWorker(true);
}

const GreyPicture& StepPlayer::picture() {
    if (!picture_.pixels) {
        picture_ = builtInPicture();
    }
    return picture_;
}

Sweep StepPlayer::sweepOf(const LessonRun& run, const DeviceInfo& device) {
    Sweep sweep;
    if (isSimulated(step_)) {
        sweep = sweepForLines(run.onGpu);
    } else if (device.isGpu && !device.isSimulator()) {
        sweep = buildSweep(run.onGpu);
    } else {
        sweep = buildSweep(run.onCpu);
    }
    // Each row comes back with this comment, by which the outcome assigns it to its run.
    sweep.comment = runTag(stepIndex_, run);
    if (run.usesPicture) {
        useAsInput(sweep, "picture", picture().pixels);
    } else if (!run.values.empty()) {
        useAsInput(sweep, "typed", std::make_shared<HostArray>(ArrayView::of<std::int32_t>(run.values)));
    }
    return sweep;
}

void StepPlayer::play(const LessonStep& step, std::size_t stepIndex, const DeviceInfo& device,
                      const DeviceInfo& host) {
    cancel();
    step_ = step;
    stepIndex_ = stepIndex;
    outcome_ = {};
    recorder_ = {};
    isPlaying_ = true;
    // A timeline shows a recording that comes with the lesson, so there is nothing to run.
    if (step.display == Display::Timeline) {
        end();
    } else if (isSimulated(step)) {
        simulate();
    } else {
        measure(device, host);
    }
}

void StepPlayer::measure(const DeviceInfo& device, const DeviceInfo& host) {
    Batch onDevice{device, {}};
    Batch onHost{host, {}};
    checkJobs_.clear();
    try {
        for (const LessonRun& run : step_.runs) {
            Batch& batch = run.isHost ? onHost : onDevice;
            const std::vector<Batch> expanded =
                expandSweep(sweepOf(run, device), std::span(&batch.device, 1));
            for (const Job& job : expanded.front().jobs) {
                batch.jobs.push_back(job);
            }
        }
        if (step_.display == Display::Check) {
            checkJobs_ = checkJobsOf(sweepOf(step_.runs.front(), device), /*sizeIsGiven=*/false);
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
    queue_.start(std::make_shared<RunCampaign>(std::vector{onDevice, onHost}));
}

void StepPlayer::simulate() {
    try {
        std::vector<Job> jobs;
        for (const LessonRun& run : step_.runs) {
            // The simulator needs no device, and costs only the first job of each run.
            const Sweep sweep = sweepOf(run, /*device=*/{});
            jobs.push_back(lineJobsOf(sweep, /*device=*/std::nullopt).front());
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
}

} // namespace kernelscope

#include "moc_step_player.cpp"
