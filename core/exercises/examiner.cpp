#include "exercises/examiner.hpp"

#include "exercises/answer_rules.hpp"
#include "inspect/lines/line_weights.hpp"

#include <QRegularExpression>

#include <random>

namespace kernelscope {
namespace {

/// Ends with the first job that does not run, or gives a wrong result.
class UntilAFailure : public FixedCampaign {
public:
    using FixedCampaign::FixedCampaign;

    std::optional<Assignment> next(const Route& machine) override {
        if (hasFailed_) {
            return std::nullopt;
        }
        return FixedCampaign::next(machine);
    }

    std::vector<Result> digest(const Route& machine, Result row) override {
        hasFailed_ = !isMeasured(row.status);
        return FixedCampaign::digest(machine, std::move(row));
    }

private:
    bool hasFailed_ = false;
};

/// A mismatch's message without its advice to the job's author, which a student cannot follow.
std::string withoutAdvice(const std::string& message) {
    static const QRegularExpression advice(
        R"(; [^;]*(the grid of |tolerance = |a range)[^;]*| \([^()]*a range[^()]*\)| within [\d.e+-]+)");
    return QString::fromStdString(message).remove(advice).toStdString();
}

/// A race or a stray access often leaves values uninitialised further on, in lines that are right.
CheckReport withoutConsequences(CheckReport report) {
    const auto isConsequence = [](const Fault& fault) {
        return fault.kind.find("uninitialised") != std::string::npos;
    };
    if (!std::ranges::all_of(report.faults, isConsequence)) {
        std::erase_if(report.faults, isConsequence);
    }
    return report;
}

/// "line 7: data race in local memory, with line 9".
std::string describeFault(const Fault& fault) {
    std::string text = fmt::format("line {}: {}", fault.place.line, fault.kind);
    if (fault.otherPlace && *fault.otherPlace != fault.place) {
        text += fmt::format(", with line {}", fault.otherPlace->line);
    }
    if (fault.kind.find("race in local") != std::string::npos) {
        text += ", where a barrier or an atomic may be missing";
    }
    return text;
}

} // namespace

Examiner::Examiner() {
    queue_.setReusesWorker(true);
    simulator_.setReusesWorker(true);
    connect(&queue_, &JobQueue::printed, this, [this](const std::string& text) { printed_ += text; });
    connect(&queue_, &JobQueue::jobFinished, this, [this](const Result& row) {
        if (grade_.stage == GradeStage::Sizes && (rows_.empty() || !isMeasured(row.status))) {
            grade_.printed = printed_;
        }
        printed_.clear();
        rows_.push_back(row);
    });
    connect(&queue_, &JobQueue::finished, this, [this] {
        if (isCancelled_ || rows_.empty()) {
            isCancelled_ = true;
            end();
        } else if (grade_.stage == GradeStage::Sizes) {
            validationEnded();
        } else {
            timingEnded();
        }
    });
    connect(&checker_, &Checker::finished, this, &Examiner::checkEnded);
    connect(&simulator_, &JobQueue::jobFinished, this, &Examiner::simulated);
    connect(&simulator_, &JobQueue::finished, this, &Examiner::simulationEnded);
}

void Examiner::start(const Exercise& exercise, const AnswerFile& answer, const GradingOptions& options) {
    jobs_ = std::make_unique<ExerciseJobs>(exercise, answer, std::random_device()(), options.timeoutSeconds);
    options_ = options;
    isCancelled_ = false;
    optimisedFailure_.reset();
    grade_ = {.source = jobs_->toValidate().front().customSource()->label(), .seed = jobs_->seed()};
    if (const auto broken = brokenRule(exercise, answer)) {
        grade_.verdict = verdicts::refused;
        grade_.message = broken->text;
        grade_.notes = {*broken};
        QMetaObject::invokeMethod(this, &Examiner::end, Qt::QueuedConnection);
        return;
    }
    startValidation();
}

void Examiner::startValidation() {
    rows_.clear();
    queue_.start(std::make_shared<UntilAFailure>(std::vector{Batch{options_.device, jobs_->toValidate()}}));
}

void Examiner::advanceTo(GradeStage stage) {
    grade_.stage = stage;
    emit advanced();
}

void Examiner::fail(const Result& row, const std::string& context) {
    grade_.verdict = nameOf(row.status);
    grade_.message = row.message;
    if (row.status != Status::BuildFailed) {
        grade_.message = fmt::format("{}, {}", context, row.message);
    }
    grade_.notes = diagnosticsOf(row);
}

void Examiner::validationEnded() {
    const Result& last = rows_.back();
    const Job& job = jobs_->toValidate().at(rows_.size() - 1);
    if (isMeasured(last.status)) {
        // A tiny job is often unchecked, since a constant would pass it. One conclusive job is enough.
        if (std::ranges::count(rows_, Status::Passed, &Result::status) == 0) {
            fail(last, "the exercise cannot tell right from wrong: with " + describeSizes(job));
            end();
            return;
        }
        advanceTo(GradeStage::Check);
        startCheck(jobs_->toCheck());
        return;
    }
    if (optimisedFailure_) {
        grade_ = *optimisedFailure_;
        endOrSimulate();
        return;
    }
    fail(last, "with " + describeSizes(job));
    if (last.mismatch) {
        grade_.failingCase = failingCaseOf(job, *last.mismatch);
        // The message goes on with guesses at the cause, which the check and the failing case replace.
        if (hasWholeNumbers(job)) {
            grade_.message = grade_.message.substr(0, grade_.message.find("; "));
        }
        grade_.message = withoutAdvice(grade_.message);
    }
    if (last.status == Status::Mismatch || last.status == Status::Crashed) {
        startCheck(jobs_->toExplain(job));
    } else {
        end();
    }
}

void Examiner::startCheck(const std::vector<Job>& jobs) {
    try {
        checker_.start(jobs);
    } catch (const Unsupported& error) {
        if (grade_.verdict.empty()) {
            grade_.verdict = nameOf(Status::Unsupported);
            grade_.message = error.what();
        }
        end();
    }
}

bool Examiner::doubtsTheOptimiser() const {
    const CheckReport& report = checker_.report();
    return !grade_.verdict.empty() && !options_.device.isGpu && !isCancelled_ && report.isClean() &&
           report.causeOfFailure() == nullptr;
}

void Examiner::checkEnded() {
    if (doubtsTheOptimiser()) {
        optimisedFailure_ = grade_;
        grade_ = {.source = grade_.source, .seed = grade_.seed};
        jobs_->turnOptimiserOff();
        startValidation();
        return;
    }
    const CheckReport& report = checker_.report();
    const bool wasRight = grade_.verdict.empty();
    if (!report.faults.empty()) {
        const CheckReport causes = withoutConsequences(report);
        grade_.hasFault = true;
        grade_.notes = causes.notes();
        const std::string fault = describeFault(causes.faults.front());
        if (wasRight) {
            grade_.verdict = verdicts::faulty;
            grade_.message = fault + ". The results were right only by luck";
        } else {
            grade_.message = fmt::format("{}. {}", fault, sentenceOf(grade_.message));
        }
    } else if (const Result* failed = report.causeOfFailure(); failed != nullptr && wasRight) {
        fail(*failed, "in the check");
    }
    endOrSimulate();
}

void Examiner::endOrSimulate() {
    if (isCancelled_ || (!grade_.verdict.empty() && !options_.wantsPictures)) {
        end();
        return;
    }
    if (grade_.verdict.empty()) {
        advanceTo(GradeStage::Efficiency);
    }
    startSimulation();
}

void Examiner::startSimulation() {
    std::vector<Job> jobs{jobs_->toCost()};
    if (options_.wantsPictures) {
        if (const std::optional<Job> drawn = jobs_->toDraw()) {
            jobs.push_back(*drawn);
        }
    }
    try {
        simulator_.simulate(std::move(jobs));
    } catch (const Unsupported& error) {
        simulated({.status = Status::Unsupported, .message = error.what()});
        simulationEnded();
    }
}

void Examiner::simulated(const Result& row) {
    // Only the job that is drawn has a comment.
    if (!row.comment.empty()) {
        grade_.additions = row.costs;
    } else if (row.costs) {
        grade_.costs = row.costs;
    } else if (grade_.verdict.empty()) {
        grade_.message = "it has no efficiency, since " + whyUncosted(row, CostSource::Simulator);
    }
}

void Examiner::simulationEnded() {
    const bool isGpu = options_.device.isGpu && !options_.device.isSimulator();
    if (isGpu && grade_.verdict.empty() && !isCancelled_) {
        rows_.clear();
        queue_.start(std::vector{Batch{options_.device, {jobs_->toTime()}}});
    } else {
        end();
    }
}

void Examiner::timingEnded() {
    if (isMeasured(rows_.back().status)) {
        grade_.medianUs = rows_.back().medianUs;
    } else {
        fail(rows_.back(), "while it was timed");
    }
    end();
}

void Examiner::end() {
    if (isCancelled_) {
        grade_ = {.stage = grade_.stage, .verdict = nameOf(Status::Cancelled), .message = "it was cancelled"};
    } else if (grade_.verdict.empty()) {
        grade_.verdict = nameOf(Status::Passed);
        grade_.stage = GradeStage::Done;
        if (optimisedFailure_ && grade_.message.empty()) {
            grade_.message = "this device's compiler gives other results when it optimises, so the answer "
                             "was validated without that, which costs no marks";
        }
        if (grade_.costs) {
            grade_.cost = workAndSpanOf(*grade_.costs);
        }
    }
    emit finished();
}

void Examiner::cancel() {
    isCancelled_ = true;
    queue_.cancel();
    checker_.cancel();
    simulator_.cancel();
}

} // namespace kernelscope

#include "moc_examiner.cpp"
