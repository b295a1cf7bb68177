#include "models/run_controller.hpp"

#include "inspect/check_jobs.hpp"
#include "models/background.hpp"
#include "paired/job_pairs.hpp"
#include "runs/input_files.hpp"
#include "runs/sweep_builder.hpp"
#include "style/plain_text.hpp"
#include "style/words.hpp"

namespace kernelscope {
namespace {

/// How long a comparison gets to end by itself. After that it is cancelled, and the worker has to be
/// restarted.
constexpr std::chrono::milliseconds timeToWindUp(400);

QString statusAfter(const CheckReport& report) {
    if (report.wasCancelled()) {
        return "The check was cancelled";
    }
    if (report.isClean()) {
        return "The check found nothing wrong";
    }
    if (report.faults.empty()) {
        return "The check did not run to its end";
    }
    return "The check has findings";
}

} // namespace

RunController::RunController(ResultsModel& results) : results_(results) {
    // Slots run in the order of their connection. This slot is connected before those that write a run's
    // output files, so the journal, which listens to `measured`, never lacks a row that a CSV file has.
    // addRow() is connected after the output files, so that it knows whether the row was written.
    connect(&queue_, &JobQueue::jobFinished, this, [this](const Result& row) {
        if (!versus_ && !isRepeating_) {
            ResultsFile entry{{row}, {}};
            // The user may have renamed the run since it began.
            entry.rows.front().runName = results_.runs().at(run_).fullName().toStdString();
            emit measured(entry);
        }
    });
    connect(&queue_, &JobQueue::warned, this, &RunController::warned);
    connect(&queue_, &JobQueue::printed, this, [this](const std::string& text) {
        const QString withHeading = qt(printHeading_ + text);
        printHeading_.clear();
        emit printed(withHeading);
    });

    connect(&checker_, &Checker::progressed, this,
            [this](std::size_t done, std::size_t total, const std::string& label) {
                emit progressed(static_cast<int>(done), static_cast<int>(total),
                                qt("Checking " + label + " under Oclgrind"));
            });
    connect(&checker_, &Checker::finished, this, [this] {
        emit checked(checker_.report());
        emit finished(statusAfter(checker_.report()));
    });

    connect(&surveyor_, &DeviceSurveyor::surveyed, this,
            [this](const std::shared_ptr<const RunRecord>& summary) {
                // The two lists are rows and device summaries. A summary that is measured here belongs to no
                // run.
                results_.append({{}, {summary}}, std::nullopt, /*needsExport=*/true);
                emit measured({{}, {summary}});
            });
    connect(&surveyor_, &DeviceSurveyor::progressed, this,
            [this](std::size_t done, std::size_t total, const std::string& activity) {
                emit progressed(static_cast<int>(done), static_cast<int>(total), qt("Measuring " + activity));
            });
    connect(&surveyor_, &DeviceSurveyor::failed, this, &RunController::failed);
    connect(&surveyor_, &DeviceSurveyor::finished, this, [this] {
        results_.settle();
        emit surveyed();
        emit finished("Ready");
    });
}

// This and the other requests have the same shape: `prepare` makes the jobs on another thread, and then
// `start` gets them on this one. The last argument of inBackground() handles a failure of `prepare`.
void RunController::run(const Order& order) {
    if (isRunning()) {
        return;
    }
    beginPreparationOf(order);
    const auto prepare = [order] {
        return prepareRun(order.options, order.outputs, [&] { return order.devices; });
    };
    const auto start = [this, order](PreparedRun prepared) {
        if (confirmPythonFiles(prepared.sweep)) {
            launch(order.run, [&] { return openRun(std::move(prepared), queue_); });
        }
    };
    inBackground(preparation_, prepare, start, [this](const Diagnostic& error) { abandon(error); });
}

void RunController::tune(const Order& order, const std::string& budget) {
    if (isRunning()) {
        return;
    }
    beginPreparationOf(order);
    const SearchSettings settings{
        .options = order.options, .outputs = order.outputs, .budget = std::string(trimmed(budget))};
    const auto prepare = [settings, devices = order.devices] {
        return prepareSearch(settings, [&] { return devices; });
    };
    const auto start = [this, order](const PreparedSearch& search) {
        if (confirmPythonFiles(search.sweep)) {
            search_ = search;
            launch(order.run, [&] { return openSearch(search, queue_); });
        }
    };
    inBackground(preparation_, prepare, start, [this](const Diagnostic& error) {
        // The error names the command line's option. Name the window's field instead.
        abandon(error.withOptionsNamed({{"--budget", "Budget"}}));
    });
}

void RunController::compare(const QString& status, const RowOfRun& baseline, const RowOfRun& candidate,
                            const DeviceInfo& device, const VersusRules& rules) {
    if (isRunning()) {
        return;
    }
    isPreparingComparison_ = true;
    beginPreparation(status);
    const auto prepare = [=] { return prepareVersusOfRows(baseline, candidate, device, rules); };
    const auto start = [this](const std::shared_ptr<VersusCampaign>& campaign) { startComparison(campaign); };
    // The preparation fails if, for example, a file has been removed since the two runs. The rows are then
    // still compared by their own times, so no error is shown.
    const auto giveUp = [this](const Diagnostic& /*error*/) {
        endPreparation();
        emit finished(lastStatus_);
    };
    inBackground(preparation_, prepare, start, giveUp);
}

void RunController::startComparison(const std::shared_ptr<VersusCampaign>& campaign) {
    endPreparation();
    versus_ = campaign;
    active_ = std::make_unique<ActiveRun>(queue_, campaign);
    // Both sides have passed before, so the campaign publishes a row only if something has gone wrong.
    connect(&queue_, &JobQueue::jobFinished, active_.get(), [this](const Result& row) {
        if (row.status != Status::Cancelled) {
            emit warned(row.message);
        }
    });
    connect(&queue_, &JobQueue::finished, active_.get(), [this] { finishComparison(); });
    active_->start();
}

void RunController::cutComparisonShort() {
    if (isPreparingComparison_) {
        discardPreparation();
        emit finished(lastStatus_);
    } else if (versus_) {
        versus_->endAfterRunningJob();
        QTimer::singleShot(timeToWindUp, this, [this, campaign = versus_] {
            if (versus_ == campaign) {
                queue_.cancel();
            }
        });
    }
}

void RunController::finishComparison() {
    const std::vector<Change> changes = conclusiveChangesOf(*versus_);
    versus_.reset();
    active_.reset();
    for (const Change& change : changes) {
        emit compared(change);
    }
    emit finished(lastStatus_);
}

void RunController::repeat(const QString& status, const RowOfRun& measured, const DeviceInfo& device,
                           const std::function<void(Job&)>& adapt,
                           const std::function<void(const Repetition&)>& done) {
    if (isRunning()) {
        return;
    }
    beginPreparation(status);
    const auto prepare = [measured, device] {
        if (std::optional<Job> job = jobBehind(measured.row, measured.options, device)) {
            return std::move(*job);
        }
        throw InputError("a file of this result's job has changed since; run it again first");
    };
    const auto start = [this, device, adapt, done](Job job) {
        endPreparation();
        adapt(job);
        startRepetition(job, device, done);
    };
    inBackground(preparation_, prepare, start, [this](const Diagnostic& error) { abandon(error); });
}

void RunController::startRepetition(const Job& job, const DeviceInfo& device,
                                    const std::function<void(const Repetition&)>& done) {
    isRepeating_ = true;
    active_ = std::make_unique<ActiveRun>(queue_,
                                          std::make_shared<FixedCampaign>(std::vector{Batch{device, {job}}}));
    // The three slots below fill this in and hand it over.
    struct Collected {
        Repetition repetition;
        std::shared_ptr<HostArray> output;
    };
    const auto collected = std::make_shared<Collected>();
    if (!job.isBuiltIn() && !job.user().buffers.empty()) {
        collected->repetition.shape = job.user().buffers.front().shape;
    }
    connect(&queue_, &JobQueue::outputReceived, active_.get(), [collected](const ArrayPiece& piece) {
        if (piece.first == 0 &&
            saturatingProduct(piece.totalSize, byteSize(piece.type)) <= largestViewedOutput) {
            collected->output = std::make_shared<HostArray>(piece.type, piece.totalSize);
        }
        HostArray* output = collected->output.get();
        const ArrayView values = piece.view();
        if (output == nullptr || piece.type != output->type() || piece.first > output->size() ||
            values.size() > output->size() - piece.first) {
            return;
        }
        std::ranges::copy(values.slice(0, values.size()).bytes,
                          output->bytes().subspan(piece.first * byteSize(piece.type)).begin());
        if (piece.first + values.size() == output->size()) {
            collected->repetition.output = collected->output;
        }
    });
    connect(&queue_, &JobQueue::jobFinished, active_.get(),
            [collected](const Result& row) { collected->repetition.row = row; });
    connect(&queue_, &JobQueue::finished, active_.get(), [this, collected, done] {
        // Qt holds on to this lambda until it returns, although its context ends here.
        active_.reset();
        isRepeating_ = false;
        emit finished(lastStatus_);
        if (collected->repetition.row.status != Status::Cancelled) {
            done(collected->repetition);
        }
    });
    active_->start();
}

void RunController::survey(const RunOptions& options, const std::vector<DeviceInfo>& devices,
                           SurveyScope scope) {
    if (!isRunning()) {
        surveyor_.start(devices, scope, surveyCommandOf(options, scope));
    }
}

void RunController::check(const RunOptions& options) {
    if (isRunning()) {
        return;
    }
    beginPreparation("Preparing the check");
    // Ignore the setup's sizes: they are meant for timing, and would take Oclgrind hours.
    const auto prepare = [options] { return checkJobsOf(buildSweep(options), /*sizeIsGiven=*/false); };
    const auto start = [this](const std::vector<Job>& jobs) {
        try {
            checker_.start(jobs);
            endPreparation();
        } catch (const Unsupported& error) {
            abandon(error.diagnostic());
        }
    };
    inBackground(preparation_, prepare, start, [this](const Diagnostic& error) { abandon(error); });
}

void RunController::beginPreparation(const QString& status) {
    preparation_ = new QObject(this);
    emit progressed(/*done=*/0, /*total=*/0, status);
}

void RunController::beginPreparationOf(const Order& order) {
    tally_ = {};
    comment_ = trimmed(order.options.comment);
    elapsed_.start();
    beginPreparation(withComment("Preparing the jobs"));
}

void RunController::endPreparation() {
    preparation_->deleteLater();
    preparation_ = nullptr;
    isPreparingComparison_ = false;
}

void RunController::discardPreparation() {
    delete preparation_;
    preparation_ = nullptr;
    isPreparingComparison_ = false;
}

bool RunController::mayRunPythonOf(const Sweep& sweep) {
    for (const std::string& path : pythonFilesOf(sweep)) {
        if (!allowedPython_.contains(path) && !mayRunPython_(qt(path))) {
            return false;
        }
        allowedPython_.insert(path);
    }
    return true;
}

bool RunController::confirmPythonFiles(const Sweep& sweep) {
    if (mayRunPythonOf(sweep)) {
        return true;
    }
    endPreparation();
    emit abandoned();
    emit finished("Nothing was run");
    return false;
}

void RunController::launch(const MeasuredRun& run, const std::function<std::unique_ptr<ActiveRun>()>& open) {
    try {
        active_ = open();
    } catch (const InputError& error) {
        search_.reset();
        abandon(error.diagnostic());
        return;
    }
    endPreparation();
    // These connections end with the run, since `active_` is their context.
    connect(&queue_, &JobQueue::jobStarted, active_.get(), [this](const Result& row) { showJobStart(row); });
    connect(&queue_, &JobQueue::jobFinished, active_.get(), [this](const Result& row) { addRow(row); });
    connect(&queue_, &JobQueue::finished, active_.get(), [this] { finishRun(); });

    run_ = results_.addRun({.name = run.name, .kernel = run.kernel, .isUnderWay = true});
    emit started(run_);
    // A resumed run starts with the rows that its CSV file has already.
    const std::span<const Result> earlier = active_->earlierRows();
    results_.append({{earlier.begin(), earlier.end()}, {}}, run_);
    active_->start(results_.runs()[run_].fullName().toStdString());
}

void RunController::showJobStart(const Result& row) {
    printHeading_ = fmt::format("— {} {}\n", row.label(), formatParameters(row.settings()));
    std::string status = fmt::format("Running {} on {}", row.label(), deviceAndHost(row));
    if (search_) {
        if (const std::string progress = search_->campaign->progress(); !progress.empty()) {
            status += ": " + progress;
        }
    }
    emit progressed(static_cast<int>(queue_.finishedCount()), static_cast<int>(queue_.jobCount()),
                    withComment(status));
}

void RunController::addRow(const Result& row) {
    // The row needs no export if the run writes a CSV file and no write has failed.
    const bool needsSaving = row.status != Status::Cancelled && !active_->hasSavedEveryRow();
    results_.append({{row}, {}}, run_, needsSaving);
}

void RunController::abandon(const Diagnostic& error) {
    endPreparation();
    emit failed(error);
    emit finished("Nothing was run");
}

void RunController::cancel() {
    if (preparation_ != nullptr) {
        discardPreparation();
        emit abandoned();
        emit finished("Cancelled");
    }
    queue_.cancel();
    surveyor_.cancel();
    checker_.cancel();
}

void RunController::finishRun() {
    const std::optional<Diagnostic> failure = active_->finish();
    tally_ = active_->tally();
    active_.reset();
    SearchConclusion conclusion;
    if (search_) {
        conclusion = concludeSearch(*search_, tally_);
        search_.reset();
    }

    results_.endRun(run_);
    emit ended(run_);
    if (!conclusion.outcomes.empty()) {
        emit tuned(conclusion.outcomes, conclusion.comparisons);
    }
    if (failure) {
        emit failed(*failure);
    }
    const double seconds = static_cast<double>(elapsed_.elapsed()) / 1000;
    lastStatus_ = withComment(fmt::format("{} ({:.1f} s)", tallyWords(tally_), seconds));
    emit finished(lastStatus_);
}

QString RunController::withComment(const std::string& status) const {
    if (comment_.empty()) {
        return qt(status);
    }
    return qt(comment_ + "  |  " + status);
}

} // namespace kernelscope

#include "moc_run_controller.cpp"
