#include "classroom/step_player.hpp"

#include "inspect/check_jobs.hpp"
#include "paired/run_campaign.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"

namespace kernelscope {

bool isSimulated(const LessonStep& step) {
    return step.display == Display::Requests ||
           (step.display == Display::Additions && LineSimulator::isInstalled());
}

bool needsDevice(const LessonStep& step) {
    return !isSimulated(step) && step.display != Display::Timeline;
}

StepPlayer::StepPlayer() {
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
    queue_.setKeepsWorker(true);
}

const GreyPicture& StepPlayer::picture() {
    if (!picture_.pixels) {
        picture_ = builtInPicture();
    }
    return picture_;
}

Sweep StepPlayer::sweepOf(const LessonRun& run, const DeviceInfo& device) {
    Sweep sweep = isSimulated(step_)
                      ? sweepForLines(run.onGpu)
                      : buildSweep(device.isGpu && !device.isSimulator() ? run.onGpu : run.onCpu);
    sweep.comment = runTag(stepIndex_, run);
    if (run.usesPicture || !run.values.empty()) {
        const auto values = run.usesPicture
                                ? picture().pixels
                                : std::make_shared<HostArray>(ArrayView::of<std::int32_t>(run.values));
        sweep.data.fileName = run.usesPicture ? "picture" : "typed";
        sweep.types = {values->type()};
        sweep.sizes.clear();
        sweep.fileValues[values->type()] = values;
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
    if (step.display == Display::Timeline) {
        return end();
    }
    if (isSimulated(step)) {
        return simulate();
    }
    std::vector<Batch> batches{{device, {}}, {host, {}}};
    try {
        for (const LessonRun& run : step.runs) {
            Batch& batch = batches[run.isHost ? 1 : 0];
            std::ranges::copy(expandSweep(sweepOf(run, device), std::span(&batch.device, 1)).front().jobs,
                              std::back_inserter(batch.jobs));
        }
        checkJobs_ = step.display == Display::Check ? checkJobsOf(sweepOf(step.runs.front(), device), false)
                                                    : std::vector<Job>();
    } catch (const InputError& error) {
        outcome_.problem = error.what();
        batches.front().jobs.clear();
        batches.back().jobs.clear();
        checkJobs_.clear();
    }
    if (!batches.front().jobs.empty()) {
        batches.front().jobs.front().purpose =
            step.display == Display::Frames || step.display == Display::Additions ? Purpose::Trace
                                                                                  : Purpose::Measure;
        batches.front().jobs.front().returnsOutput = step.display == Display::Picture;
    }
    queue_.start(std::make_shared<RunCampaign>(std::move(batches)));
}

void StepPlayer::simulate() {
    try {
        std::vector<Job> jobs;
        for (const LessonRun& run : step_.runs) {
            jobs.push_back(lineJobsOf(sweepOf(run, {}), {}).front());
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
    try {
        if (isPlaying_ && !checkJobs_.empty()) {
            return checker_.start(checkJobs_);
        }
    } catch (const Unsupported& error) {
        outcome_.problem = error.what();
    }
    end();
}

void StepPlayer::end() {
    if (std::exchange(isPlaying_, false)) {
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
