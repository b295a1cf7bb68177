#include "classroom/grader.hpp"

#include "analysis/ladder.hpp"
#include "classroom/until_a_failure.hpp"
#include "inspect/check_jobs.hpp"
#include "paired/run_campaign.hpp"
#include "runs/expansion.hpp"

#include <random>

namespace kernelscope {
namespace {

/// Sizes that catch common mistakes: one element, sizes just off a work-group or tile boundary, and a prime
/// that is so large that the groups' partial results must be combined in further launches.
constexpr std::array<std::uint64_t, 6> awkwardSizes{1, 255, 257, 513, 4099, 300'007};

std::string causeOfFailure(const Result& row) {
    if (row.status == Status::Cancelled) {
        return row.message;
    }
    // A row without a source ran a built-in variant, and not the student's kernel.
    if (row.source.empty()) {
        return fmt::format("in the comparison with the built-in variant {}, {}", row.variant, row.message);
    }
    if (row.status == Status::BuildFailed) {
        return row.message;
    }
    return fmt::format("with n = {}, {}", row.size, row.message);
}

std::optional<double> speedAsPercentOf(std::optional<double> ownUs, std::optional<double> otherUs) {
    if (ownUs && *ownUs > 0 && otherUs) {
        return 100 * *otherUs / *ownUs;
    }
    return std::nullopt;
}

} // namespace

std::optional<double> Grade::sharePercent() const {
    return speedAsPercentOf(medianUs, bestUs);
}

std::optional<double> Grade::plainSharePercent() const {
    return speedAsPercentOf(medianUs, plainUs);
}

std::string Grade::describe() const {
    if (!hasPassed()) {
        return fmt::format("{}: {}", verdict, message);
    }
    std::string text = fmt::format(
        "passed: right at every size, and the check found nothing. It has {:.0f}% of the speed of "
        "the plain built-in version, {}, and {:.1f}% of that of the best, {}.",
        plainSharePercent().value_or(0), plainVariant, sharePercent().value_or(0), bestVariant);
    if (isUnsteady) {
        text += fmt::format(" {}", unsteadyWarning);
    }
    return text;
}

Grader::Grader() {
    connect(&queue_, &JobQueue::jobFinished, this, [this](const Result& row) { grade_.rows.push_back(row); });
    connect(&queue_, &JobQueue::finished, this, &Grader::jobsEnded);
    connect(&checker_, &Checker::finished, this, &Grader::checkEnded);
    queue_.setReusesWorker(true);
}

void Grader::start(const Exercise& exercise, const CustomSource& answer, const DeviceInfo& device,
                   double timeoutSeconds) {
    grade_ = {.seed = std::random_device()()};
    device_ = device;
    sweep_ = {.cases = {exercise.caseName},
              .variants = {exercise.variant},
              .data = {.seed = grade_.seed},
              .method = {.timeoutSeconds = timeoutSeconds},
              .source = std::make_shared<CustomSource>(answer)};
    Sweep sizes = sweep_;
    sizes.sizes.assign(awkwardSizes.begin(), awkwardSizes.end());
    sizes.method.samples = 1;
    // Use fewer work-groups than tiles, so that each group must loop over several tiles.
    Sweep fewGroups = sizes;
    fewGroups.sizes = {awkwardSizes.back()};
    // A grid counts work-items, so with groups of 256 this makes three groups.
    fewGroups.grids = {Extent{768}};
    fewGroups.data.kind = DataKind::Skewed;
    isRunning_ = true;
    queue_.start(std::make_shared<UntilAFailure<FixedCampaign>>(batchOf({sizes, fewGroups})));
}

std::vector<Batch> Grader::batchOf(const std::vector<Sweep>& sweeps) const {
    std::vector<Batch> batches{{device_, {}}};
    for (const Sweep& sweep : sweeps) {
        const std::vector<Batch> expanded = expandSweep(sweep, std::span(&device_, 1));
        for (const Job& job : expanded.front().jobs) {
            batches.front().jobs.push_back(job);
        }
    }
    return batches;
}

void Grader::jobsEnded() {
    // UntilAFailure ends a campaign with the first row that does not pass, so the last row tells for all.
    const Result& last = grade_.rows.back();
    if (last.status != Status::Passed) {
        end(nameOf(last.status), causeOfFailure(last));
    } else if (grade_.stage == GradeStage::Speed) {
        noteSpeeds();
        end(nameOf(Status::Passed), "");
    } else {
        startCheck();
    }
}

void Grader::startCheck() {
    try {
        Sweep small = sweep_;
        small.sizes = {1100}; // Quick to simulate, and no multiple of a group's size.
        // With the first grid the work-items loop, and with the second some have no element.
        small.grids = {Extent{512}, Extent{2048}};
        grade_.stage = GradeStage::Check;
        emit advanced();
        checker_.start(checkJobsOf(small, /*sizeIsGiven=*/true));
    } catch (const Unsupported& error) {
        end(nameOf(Status::Unsupported), error.what());
    }
}

void Grader::checkEnded() {
    const CheckReport& report = grade_.check.emplace(checker_.report());
    if (!report.faults.empty()) {
        const Fault& fault = report.faults.front();
        end("faulty", fmt::format("{}:{}: {}", fault.place.file, fault.place.line, fault.describe()));
    } else if (const Result* failed = report.causeOfFailure()) {
        end(nameOf(failed->status), "in the check, " + failed->message);
    } else {
        startTiming();
    }
}

void Grader::startTiming() {
    const std::uint64_t usualSize = device_.isGpu ? 1U << 26U : 1U << 22U;
    // Time the student's kernel, the built-in variant that it replaces, and the variant that `auto` picks.
    Sweep own = sweep_;
    own.sizes = {std::min(usualSize, defaultSizes(device_).back())};
    Sweep plain = own;
    plain.source.reset();
    Sweep best = plain;
    best.variants.clear();
    grade_.stage = GradeStage::Speed;
    emit advanced();
    // The three jobs form a ladder, which is a series of variants of one problem. So each is also timed in
    // turns with the one before it, in a paired run.
    queue_.start(std::make_shared<UntilAFailure<RunCampaign>>(batchOf({own, plain, best})));
}

void Grader::noteSpeeds() {
    const std::vector<Result>& rows = grade_.rows;
    const Result& own = rows[rows.size() - 3];
    const Result& plain = rows[rows.size() - 2];
    const Result& best = rows.back();
    // The built-in variants' times are derived from the paired runs, so that all figures of a grade agree. A
    // gain is the speed-up of the second row over the first.
    const Gain ofPlain = gainOver(own, plain).value_or(Gain{.factor = 1, .isUnsteady = true});
    const Gain ofBest = gainOver(plain, best).value_or(Gain{.factor = 1, .isUnsteady = true});
    const double plainUs = own.medianUs.value_or(0) / ofPlain.factor;
    grade_.stage = GradeStage::Done;
    grade_.medianUs = own.medianUs;
    grade_.plainUs = plainUs;
    grade_.plainVariant = plain.variant;
    grade_.bestUs = plainUs / ofBest.factor;
    grade_.bestVariant = best.variant;
    grade_.isUnsteady = ofPlain.isUnsteady || ofBest.isUnsteady;
}

void Grader::end(std::string verdict, std::string message) {
    grade_.verdict = std::move(verdict);
    grade_.message = std::move(message);
    isRunning_ = false;
    emit finished();
}

void Grader::cancel() {
    queue_.cancel();
    checker_.cancel();
}

} // namespace kernelscope

#include "moc_grader.cpp"
