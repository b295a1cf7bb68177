#include "search/tuner.hpp"

namespace kernelscope {
namespace {

constexpr double hopelessFactor = 1.5;
constexpr std::size_t mostFinalists = 4;
constexpr double finalistFactor = 1.1;
constexpr std::size_t rounds = 5;
/// Within this factor the order is noise, so the first finalist wins. That keeps the winner repeatable.
constexpr double deadHeatFactor = 1.005;
constexpr double tieFactor = 1.01;

double medianOf(const Result& row) {
    return isMeasured(row.status) ? row.medianUs.value_or(0) : std::numeric_limits<double>::infinity();
}

/// Merges the samples of all rounds into one row. If a round failed, returns that round's row.
Result pooled(const std::vector<Result>& rows) {
    if (const auto failed = std::ranges::find_if(rows, [](const Result& row) { return !row.timing; });
        failed != rows.end()) {
        return *failed;
    }
    std::vector<Result> byTime = rows;
    std::ranges::sort(byTime, {}, medianOf);
    Result row = byTime[byTime.size() / 2];
    Timing timing{{}, row.timing->launches};
    for (const Result& round : rows) {
        std::ranges::copy(round.timing->samplesUs, std::back_inserter(timing.samplesUs));
    }
    const auto copyRate = row.copyRate();
    row.setTiming(std::move(timing), row.bytes);
    row.percentOfCopy = copyRate && row.gbPerS ? std::optional(100 * *row.gbPerS / *copyRate) : std::nullopt;
    row.timestamp = rows.back().timestamp;
    return row;
}

std::vector<std::string> edgesOf(const SearchSpace& space, std::size_t winner) {
    std::vector<std::string> names;
    for (const JobAxis& parameter : space.parameters) {
        const std::string& best =
            std::get<UserWorkload>(space.candidates[winner].workload).point.parameters.at(parameter.name);
        const bool isFirst = best == parameter.values.front() && parseNumber(best) > 1;
        if (parameter.values.size() > 2 && parseNumber(best) &&
            (isFirst || best == parameter.values.back())) {
            names.push_back(parameter.name);
        }
    }
    return names;
}

std::string problemOf(const SearchSpace& space) {
    const Result row = Result::of(space.job, space.device);
    const std::string sizes = formatParameters(row.otherSizes());
    return fmt::format("{} {} {} on {}", row.caseName, nameOf(row.type),
                       sizes.empty() ? formatCount(row.size) : formatParameters(row.sizes),
                       space.device.label());
}

std::string shapeOf(const Result& row) {
    return fmt::format("{}, {}{}", row.variant,
                       row.isFromJobFile && !row.parameters.empty() ? formatParameters(row.parameters) + ", "
                                                                    : "",
                       row.dispatchText());
}

} // namespace

Tuner::Tuner(const SearchSpace& space, bool isExhaustive)
    : space_(space), isExhaustive_(isExhaustive), search_(space, isExhaustive),
      outcome_{.problem = problemOf(space), .viableCount = space.viableCount()} {}

std::size_t Tuner::remainingJobs() const {
    return isInFinal_ ? turns_.size() : search_.queued() + (mostFinalists * rounds);
}

std::optional<Job> Tuner::next() {
    if (const auto candidate = isInFinal_ ? std::nullopt : search_.next()) {
        job_ = space_.jobOf(candidate_ = *candidate);
        if (!isExhaustive_ && !search_.ranking().empty()) {
            job_.method.hopelessAboveUs = hopelessFactor * search_.ranking().begin()->first;
        }
        return job_;
    }
    if (!std::exchange(isInFinal_, true)) {
        chooseFinalists();
    }
    if (turns_.empty()) {
        return std::nullopt;
    }
    candidate_ = turns_.front();
    turns_.pop_front();
    return space_.jobOf(finalists_[candidate_].candidate);
}

void Tuner::chooseFinalists() {
    std::set<std::size_t> chosen;
    for (const auto& [microseconds, candidate] : search_.ranking()) {
        const bool isClose = chosen.size() < mostFinalists &&
                             microseconds <= finalistFactor * search_.ranking().begin()->first;
        // The untuned `auto` choice always joins the final, so that the gain over it is measured fairly.
        if (isClose || candidate == space_.standard) {
            chosen.insert(candidate);
        }
    }
    for (const std::size_t candidate : chosen) {
        finalists_.insert(candidate == space_.standard ? finalists_.begin() : finalists_.end(),
                          {candidate, {}});
    }
    for (std::size_t turn = 0; turn < rounds * finalists_.size(); ++turn) {
        turns_.push_back(turn % finalists_.size());
    }
}

std::vector<Result> Tuner::digest(Result row) {
    if (isInFinal_) {
        if (!isMeasured(row.status)) {
            std::erase(turns_, candidate_);
        }
        finalists_[candidate_].rounds.push_back(std::move(row));
        return turns_.empty() ? judgeFinal() : std::vector<Result>();
    }
    outcome_.triedCount += space_.candidates[candidate_].standing == SearchSpace::Standing::Viable ? 1 : 0;
    if (isMeasured(row.status)) {
        search_.record(candidate_, medianOf(row));
    }
    const bool wasDropped = job_.method.hopelessAboveUs && row.minUs > job_.method.hopelessAboveUs;
    row.tuning = wasDropped ? TuningRole::Dropped : TuningRole::Candidate;
    return {std::move(row)};
}

std::vector<Result> Tuner::judgeFinal() {
    std::vector<Result> rows;
    for (const Finalist& finalist : finalists_) {
        rows.push_back(pooled(finalist.rounds));
        rows.back().tuning = TuningRole::Finalist;
    }
    const double fastestUs = medianOf(std::ranges::min(rows, {}, medianOf));
    const auto winner = std::ranges::find_if(rows, [&](const Result& row) {
        return isMeasured(row.status) && medianOf(row) <= deadHeatFactor * fastestUs;
    });
    if (winner == rows.end()) {
        return rows;
    }
    const Finalist& best = finalists_[static_cast<std::size_t>(winner - rows.begin())];
    const double winnersWorstUs = medianOf(std::ranges::max(best.rounds, {}, medianOf));
    winner->tuning = TuningRole::Winner;
    outcome_.winner = *winner;
    outcome_.edges = edgesOf(space_, best.candidate);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        Result& row = rows[index];
        const double bestRoundUs = medianOf(std::ranges::min(finalists_[index].rounds, {}, medianOf));
        if (&row != &*winner && isMeasured(row.status) &&
            (medianOf(row) <= tieFactor * medianOf(*winner) || bestRoundUs <= winnersWorstUs)) {
            row.tuning = TuningRole::Tied;
            outcome_.tied.push_back(row);
        }
        if (finalists_[index].candidate == space_.standard && isMeasured(row.status)) {
            outcome_.standard = row;
        }
    }
    // Put the winner last, where it is easy to find in the table or file.
    std::rotate(winner, std::next(winner), rows.end());
    return rows;
}

std::string TuningOutcome::describe() const {
    const std::string effort =
        fmt::format("{}: tried {} of {} candidates.", problem, triedCount, viableCount);
    if (!winner) {
        return effort + " None passed.";
    }
    const auto timeOf = [](const Result& row) { return formatRounded(medianOf(row)) + " µs"; };
    std::string text = fmt::format("{}\nWinner: {}: {}", effort, shapeOf(*winner), timeOf(*winner));
    text += winner->isFromJobFile && winner->gflopPerS
                ? fmt::format(", {} GFLOP/s", formatRounded(*winner->gflopPerS))
                : "";
    text += winner->gbPerS ? fmt::format(", {} GB/s", formatRounded(*winner->gbPerS)) : "";
    text += winner->status == Status::Unchecked
                ? "\nIts output is unchecked, so it may be fast because it is wrong."
                : "";
    for (const Result& row : tied) {
        text += fmt::format("\nTied with it: {}: {}", shapeOf(row), timeOf(row));
    }
    text += edges.empty()
                ? ""
                : fmt::format("\nIt is at the end of the list for {}, so values beyond may be faster.",
                              fmt::join(edges, ", "));
    if (standard && standard->tuning == TuningRole::Winner) {
        text += "\nThe winner is what auto runs without tuning.";
    } else if (standard && medianOf(*winner) > 0) {
        text += fmt::format("\nWithout tuning, auto takes {}: {:.3f} times as long.", timeOf(*standard),
                            medianOf(*standard) / medianOf(*winner));
    }
    return text;
}

} // namespace kernelscope
