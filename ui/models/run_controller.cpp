#include "models/run_controller.hpp"

#include "inspect/check_jobs.hpp"
#include "models/background.hpp"
#include "paired/run_campaign.hpp"
#include "runs/input_files.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "search/tunings_file.hpp"
#include "style/plain_text.hpp"
#include "style/words.hpp"

#include <QDir>

namespace kernelscope {
namespace {

constexpr auto comparisonName = "comparison";

QStringList pythonFilesOf(const Sweep& sweep) {
    QStringList paths;
    if (sweep.jobInputs) {
        for (const auto& function : {sweep.jobInputs->pythonReference, sweep.jobInputs->pythonCheck}) {
            if (function) {
                paths.append(
                    QDir::cleanPath(QDir(qt(function->folder)).absoluteFilePath(qt(function->file))));
            }
        }
    }
    return paths;
}

} // namespace

RunController::RunController(ResultsModel& results) : results_(results) {
    connect(&queue_, &JobQueue::jobStarted, this, [this](const Result& row) {
        if (versus_) {
            return;
        }
        printHeading_ = fmt::format("— {} {}\n", row.label(), formatParameters(row.settings()));
        const std::string search = tuning_ ? tuning_->progress() : "";
        emit progressed(static_cast<int>(queue_.finishedCount()), static_cast<int>(queue_.jobCount()),
                        withComment(fmt::format("Running {} on {}{}", row.label(), deviceAndHost(row),
                                                search.empty() ? "" : ": " + search)));
    });
    connect(&queue_, &JobQueue::jobFinished, this, [this](const Result& row) {
        if (versus_) {
            return row.status != Status::Cancelled ? emit warned(row.message) : void();
        }
        tally_.add(row.status);
        const bool isInAFile = writesCsv_ && !outputs_->hasFailed();
        results_.append({{row}, {}}, run_, row.status != Status::Cancelled && !isInAFile);
        emit measured({{row}, {}});
    });
    connect(&queue_, &JobQueue::lostMachine, this,
            [this](const std::string& host, std::size_t jobsLeft) { tally_.noteLoss(host, jobsLeft); });
    connect(&queue_, &JobQueue::warned, this, &RunController::warned);
    connect(&queue_, &JobQueue::finished, this, [this] { versus_ ? finishComparison() : finish(); });

    connect(&queue_, &JobQueue::printed, this,
            [this](const std::string& text) { emit printed(qt(std::exchange(printHeading_, "") + text)); });

    connect(&checker_, &Checker::progressed, this,
            [this](std::size_t done, std::size_t total, const std::string& label) {
                emit progressed(static_cast<int>(done), static_cast<int>(total),
                                qt("Checking " + label + " under Oclgrind"));
            });
    connect(&checker_, &Checker::finished, this, [this] {
        emit checked(checker_.report());
        const CheckReport& report = checker_.report();
        emit finished(report.wasCancelled()   ? "The check was cancelled"
                      : report.isClean()      ? "The check found nothing wrong"
                      : report.faults.empty() ? "The check did not run to its end"
                                              : "The check has findings");
    });

    connect(&surveyor_, &DeviceSurveyor::surveyed, this,
            [this](const std::shared_ptr<const RunRecord>& summary) {
                results_.append({{}, {summary}}, std::nullopt);
                emit measured({{}, {summary}});
            });
    connect(&surveyor_, &DeviceSurveyor::failed, this, &RunController::failed);
    connect(&surveyor_, &DeviceSurveyor::finished, this, [this] {
        results_.settle();
        emit surveyed();
        emit finished("Ready");
    });
}

void RunController::run(const Order& order) {
    prepare(order,
            [options = order.options, devices = order.devices, outputs = outputPathsOf(order.outputs)] {
                const Sweep sweep = buildSweep(options);
                requireInputsKept(options, sweep, outputs);
                return Work{expandWithTunings(options, sweep, devices), nullptr, toCommandLine(options),
                            pythonFilesOf(sweep)};
            });
}

void RunController::tune(const Order& order, const std::string& budget) {
    RunOptions options = order.options;
    options.rounds.clear(); // A search has a final in their place.
    prepare(order, [options, devices = order.devices, budget, outputs = outputPathsOf(order.outputs)] {
        const Sweep sweep = buildSweep(options);
        requireInputsKept(options, sweep, outputs);
        SearchRules rules{.seed = sweep.data.seed};
        if (!trimmed(budget).empty()) {
            rules.budget = inContext("Budget", [&] { return Budget::parse(budget); });
        }
        const auto campaign = std::make_shared<TuningCampaign>(searchSpacesOf(sweep, devices), rules);
        return Work{{}, campaign, toCommandLine(options, tuneVerb(budget)), pythonFilesOf(sweep)};
    });
}

void RunController::compare(const QString& status, const std::function<JobPairsOnDevice()>& makeDuel,
                            VersusRules rules) {
    if (isRunning()) {
        return;
    }
    preparation_ = new QObject(this);
    preparation_->setObjectName(comparisonName);
    emit progressed(0, 0, status);
    const auto race = [this, rules](const JobPairsOnDevice& pairs) {
        std::exchange(preparation_, nullptr)->deleteLater();
        versus_ = std::make_shared<VersusCampaign>(std::vector{pairs}, rules);
        queue_.start(versus_);
    };
    // If a file has gone since the two runs, they stay compared as they are.
    inBackground(preparation_, makeDuel, race, [this](const Diagnostic& /*error*/) {
        std::exchange(preparation_, nullptr)->deleteLater();
        emit finished(lastStatus_);
    });
}

void RunController::cutComparisonShort() {
    if (preparation_ != nullptr && preparation_->objectName() == comparisonName) {
        delete std::exchange(preparation_, nullptr);
        emit finished(lastStatus_);
    } else if (versus_) {
        versus_->windUp();
        QTimer::singleShot(std::chrono::milliseconds(400), this, [this, campaign = versus_] {
            if (versus_ == campaign) {
                queue_.cancel();
            }
        });
    }
}

void RunController::finishComparison() {
    const std::shared_ptr<VersusCampaign> campaign = std::exchange(versus_, nullptr);
    for (Change change : campaign->changes()) {
        const bool hasOtherOutput = change.after != nullptr && change.after->status == Status::Mismatch;
        if ((change.isPaired || hasOtherOutput) && campaign->isComplete()) {
            change.before = change.after = nullptr;
            emit compared(change);
        }
    }
    emit finished(lastStatus_);
}

void RunController::survey(const RunOptions& options, const std::vector<DeviceInfo>& devices) {
    if (!isRunning()) {
        surveyor_.start(devices, toCommandLine(options.onlyDevices(), "summary"));
        emit progressed(0, 0, "Measuring memory, transfers, launches and arithmetic");
    }
}

void RunController::check(const RunOptions& options) {
    if (isRunning()) {
        return;
    }
    preparation_ = new QObject(this);
    emit progressed(0, 0, "Preparing the check");
    // Ignore the setup's sizes: they are meant for timing, and would take Oclgrind hours.
    inBackground(
        preparation_, [options] { return checkJobsOf(buildSweep(options), false); },
        [this](const std::vector<Job>& jobs) {
            try {
                checker_.start(jobs);
                std::exchange(preparation_, nullptr)->deleteLater();
            } catch (const Unsupported& error) {
                abandon(error.diagnostic());
            }
        },
        [this](const Diagnostic& error) { abandon(error); });
}

void RunController::prepare(const Order& order, const std::function<Work()>& makeWork) {
    if (isRunning()) {
        return;
    }
    tally_ = {};
    writesCsv_ = !order.outputs.csv.empty();
    comment_ = trimmed(order.options.comment);
    elapsed_.start();
    preparation_ = new QObject(this);
    emit progressed(0, 0, withComment("Preparing the jobs"));
    inBackground(
        preparation_, makeWork, [this, order](Work work) { launch(std::move(work), order); },
        [this](const Diagnostic& error) { abandon(error); });
}

void RunController::launch(Work work, const Order& order) {
    for (const QString& path : work.pythonFiles) {
        if (!allowedPython_.contains(path) && !mayRunPython_(path)) {
            std::exchange(preparation_, nullptr)->deleteLater();
            emit abandoned();
            emit finished("Nothing was run");
            return;
        }
        allowedPython_.insert(path);
    }
    try {
        outputs_ = std::make_unique<RunOutputs>(order.outputs, work.batches, queue_);
    } catch (const InputError& error) {
        return abandon(error.diagnostic());
    }
    std::exchange(preparation_, nullptr)->deleteLater();
    tuning_ = work.tuning;
    run_ = results_.addRun({.name = order.run.name, .kernel = order.run.kernel, .isUnderWay = true});
    emit started(run_);
    const std::vector<Result>& earlier = outputs_->earlierRows();
    results_.append({{earlier.begin(), earlier.end()}, {}}, run_);
    for (const Result& row : earlier) {
        tally_.add(row.status);
    }
    queue_.start(tuning_ ? std::shared_ptr<Campaign>(tuning_)
                         : std::make_shared<RunCampaign>(std::move(work.batches), earlier),
                 work.command);
}

void RunController::abandon(const Diagnostic& error) {
    std::exchange(preparation_, nullptr)->deleteLater();
    emit failed(error);
    emit finished("Nothing was run");
}

void RunController::cancel() {
    if (preparation_ != nullptr) {
        delete std::exchange(preparation_, nullptr);
        emit abandoned();
        emit finished("Cancelled");
    }
    queue_.cancel();
    surveyor_.cancel();
    checker_.cancel();
}

void RunController::finish() {
    const auto failure = std::exchange(outputs_, nullptr)->finish();
    results_.endRun(run_);
    emit ended(run_);
    if (const auto tuning = std::exchange(tuning_, nullptr); tuning && !tuning->outcomes().empty()) {
        const std::vector<TuningOutcome> outcomes = tuning->outcomes();
        emit tuned(outcomes, compareSizes(tuning->spaces(), outcomes));
    }
    if (failure) {
        emit failed(*failure);
    }
    lastStatus_ = withComment(
        fmt::format("{} ({:.1f} s)", tallyWords(tally_), static_cast<double>(elapsed_.elapsed()) / 1000));
    emit finished(lastStatus_);
}

QString RunController::withComment(const std::string& status) const {
    return qt(comment_.empty() ? status : comment_ + "  |  " + status);
}

} // namespace kernelscope

#include "moc_run_controller.cpp"
