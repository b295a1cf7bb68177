#include "analysis/gate.hpp"

namespace kernelscope {
namespace {

/// The finest threshold that one round supports. A round measures each job once, and --rounds repeats that.
/// Two separate runs of a job can differ by this much, even though each run's own samples agree closely.
constexpr double finestPercentOfOneRound = defaultThresholdPercent;

/// Whether either row's interval comes from the samples of a single round, and so misses the noise between
/// runs. That does not matter for a paired change, whose two sides were timed in turns. The change must have
/// both rows.
bool isOfOneRound(const Change& change) {
    return !change.isPaired && (change.before->intervalKind != IntervalKind::Rounds ||
                                change.after->intervalKind != IntervalKind::Rounds);
}

/// Whether the GPU was throttled, or other programs were computing on it.
bool wasDisturbed(const Result* row) {
    return !row->throttling.empty() || row->otherProcesses > 0U;
}

/// Half the width of the interval, which is the finest threshold at which the row could be called the same.
double halfWidthOf(const Change& change) {
    if (!change.percentInterval) {
        return 0;
    }
    return (change.percentInterval->high - change.percentInterval->low) / 2;
}

/// "3 of 40 rows", or "the row" if there is only one.
std::string rowsPhrase(std::size_t count, std::size_t total) {
    if (total == 1) {
        return "the row";
    }
    return fmt::format("{} of {} rows", count, total);
}

} // namespace

std::string strictObjectionTo(const Change& change) {
    if (!change.objection.empty()) {
        return change.objection;
    }
    if (change.kind == ChangeKind::TooNoisy) {
        return nameOf(change.kind);
    }
    // A job that was measured is gone from the new run. If two recorded programs are compared, their changes
    // have no rows at all. `before` is then null, and the missing kernel always counts.
    if (change.kind == ChangeKind::OnlyOld &&
        (change.before == nullptr || isMeasured(change.before->status))) {
        return "now missing";
    }
    // A job that newly fails is a regression, so this is one that did not pass before either, or is new.
    // Unsupported and Cancelled do not count as failures.
    if (!change.isRegression() && change.after != nullptr && isFailure(change.after->status)) {
        return "failing";
    }
    // Matched means that both runs have the job. It says nothing about the outputs.
    if (!change.isMatched() || change.isRegression()) {
        return "";
    }
    const Status oldStatus = change.before->status;
    const Status newStatus = change.after->status;
    const bool noLongerRuns = isMeasured(oldStatus) && newStatus == Status::Unsupported;
    const bool isNoLongerValidated = oldStatus == Status::Passed && newStatus == Status::Unchecked;
    if (noLongerRuns || isNoLongerValidated) {
        return "now " + nameOf(newStatus);
    }
    return "";
}

bool failsGate(const Change& change, bool isStrict) {
    return change.isRegression() || (isStrict && !strictObjectionTo(change).empty());
}

std::vector<Caveat> doubtsAbout(std::span<const Change> changes, double thresholdPercent) {
    // First count the changes that have both times, and among them those that give each reason for doubt.
    // Then word one caveat for each reason that occurred.
    std::size_t timed = 0;
    std::size_t ofOneRound = 0;
    std::size_t disturbed = 0;
    std::vector<Change> tooWide;
    for (const Change& change : changes) {
        if (!change.isMatched() || !change.percent) {
            continue;
        }
        ++timed;
        if (isOfOneRound(change)) {
            ++ofOneRound;
        }
        if (wasDisturbed(change.before) || wasDisturbed(change.after)) {
            ++disturbed;
        }
        if (change.kind == ChangeKind::TooNoisy && halfWidthOf(change) > thresholdPercent) {
            tooWide.push_back(change);
        }
    }

    std::vector<Caveat> doubts;
    if (ofOneRound > 0 && thresholdPercent < finestPercentOfOneRound) {
        doubts.push_back(
            {.clause = fmt::format("a threshold of {:g}% is finer than these results can support",
                                   thresholdPercent),
             .details = fmt::format("For {}, an interval covers only the noise within one run. Measure both "
                                    "sides with --rounds 10",
                                    rowsPhrase(ofOneRound, timed))});
    }
    if (!tooWide.empty()) {
        const double widest = halfWidthOf(std::ranges::max(tooWide, {}, halfWidthOf));
        const char* remedy = tooWide.front().isPaired ? "give a longer --budget" : "measure more --rounds";
        doubts.push_back(
            {.clause = fmt::format("a threshold of {:g}% is finer than the noise of {}", thresholdPercent,
                                   rowsPhrase(tooWide.size(), timed)),
             .details = fmt::format("The interval is up to ±{:.1f}% wide. Raise the threshold, or {}", widest,
                                    remedy)});
    }
    if (disturbed > 0) {
        doubts.push_back({.clause = fmt::format("the GPU was throttled or shared with another process for {}",
                                                rowsPhrase(disturbed, timed))});
    }
    return doubts;
}

} // namespace kernelscope
