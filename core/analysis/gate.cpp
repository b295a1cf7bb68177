#include "analysis/gate.hpp"

namespace kernelscope {
namespace {

/// Separate runs can lie this far apart while each one's samples agree closely.
constexpr double finestPercentOfOneRound = defaultThresholdPercent;

bool isOfOneRound(const Change& change) {
    return !change.isPaired && (change.before->intervalKind != IntervalKind::Rounds ||
                                change.after->intervalKind != IntervalKind::Rounds);
}

bool wasDisturbed(const Result* row) {
    return !row->throttling.empty() || row->otherProcesses > 0U;
}

/// The finest threshold at which a row could be called the same.
double reachOf(const Change& change) {
    return change.percentInterval ? (change.percentInterval->high - change.percentInterval->low) / 2 : 0;
}

} // namespace

std::string strictObjectionTo(const Change& change) {
    if (change.kind == ChangeKind::TooNoisy) {
        return nameOf(change.kind);
    }
    // The changes between recordings have no rows.
    if (change.kind == ChangeKind::OnlyOld &&
        (change.before == nullptr || isMeasured(change.before->status))) {
        return "now missing";
    }
    if (!change.isRegression() && change.after != nullptr && isFailure(change.after->status)) {
        return "failing";
    }
    if (!change.isMatched() || change.isRegression()) {
        return "";
    }
    const Status was = change.before->status;
    const Status is = change.after->status;
    return (isMeasured(was) && is == Status::Unsupported) ||
                   (was == Status::Passed && is == Status::Unchecked)
               ? "now " + nameOf(is)
               : "";
}

std::vector<std::string> doubtsAbout(std::span<const Change> changes, double thresholdPercent) {
    std::vector<Change> timed;
    std::ranges::copy_if(changes, std::back_inserter(timed),
                         [](const Change& change) { return change.isMatched() && change.percent; });
    const auto share = [&](std::ptrdiff_t count) {
        return timed.size() == 1 ? std::string("the row") : fmt::format("{} of {} rows", count, timed.size());
    };
    std::vector<std::string> doubts;
    if (const auto count = std::ranges::count_if(timed, isOfOneRound);
        count > 0 && thresholdPercent < finestPercentOfOneRound) {
        doubts.push_back(fmt::format("a threshold of {:g}% is finer than these results can support: for {}, "
                                     "an interval covers only the noise "
                                     "within one run. Measure both sides with --rounds 10",
                                     thresholdPercent, share(count)));
    }
    std::vector<Change> blurred;
    std::ranges::copy_if(timed, std::back_inserter(blurred), [&](const Change& change) {
        return change.kind == ChangeKind::TooNoisy && reachOf(change) > thresholdPercent;
    });
    if (!blurred.empty()) {
        doubts.push_back(fmt::format(
            "a threshold of {:g}% is finer than the noise of {}, where the interval is up to ±{:.1f}% wide. "
            "Raise it, or {}",
            thresholdPercent, share(std::ssize(blurred)), reachOf(std::ranges::max(blurred, {}, reachOf)),
            blurred.front().isPaired ? "give a longer --budget" : "measure more --rounds"));
    }
    if (const auto count = std::ranges::count_if(
            timed,
            [](const Change& change) { return wasDisturbed(change.before) || wasDisturbed(change.after); });
        count > 0) {
        doubts.push_back(
            fmt::format("the GPU was throttled or shared with another process for {}", share(count)));
    }
    return doubts;
}

} // namespace kernelscope
