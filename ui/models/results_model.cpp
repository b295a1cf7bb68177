#include "models/results_model.hpp"

#include <ranges>

#include <QElapsedTimer>

namespace kernelscope {

ResultsModel::ResultsModel() {
    settleTimer_.setSingleShot(true);
    static constexpr int shortestMs = 120;
    static constexpr int longestMs = 2000;
    settleTimer_.setInterval(shortestMs);
    // The next job waits while the views redraw. So make the pause between redraws twenty times as long as a
    // redraw, within limits.
    settleTimer_.callOnTimeout(this, [this] {
        QElapsedTimer redrawing;
        redrawing.start();
        emit settled();
        settleTimer_.setInterval(
            std::clamp(20 * static_cast<int>(redrawing.elapsed()), shortestMs, longestMs));
    });
}

// Plots tell runs apart by their names.
QString ResultsModel::uniqueName(const QString& name, const MeasuredRun& run) const {
    QString unique = name;
    const auto isTaken = [&](const MeasuredRun& other) {
        return &other != &run && !other.isDeleted && other.name == unique && other.kernel == run.kernel;
    };
    for (int count = 2; std::ranges::any_of(runs_, isTaken); ++count) {
        unique = QString("%1 (%2)").arg(name, QString::number(count));
    }
    return unique;
}

QString ResultsModel::unusedKernelName(const QString& name) const {
    QString unique = name;
    for (int count = 2; std::ranges::count(runs_, unique, &MeasuredRun::kernel) > 0; ++count) {
        unique = QString("%1 (%2)").arg(name, QString::number(count));
    }
    return unique;
}

std::size_t ResultsModel::addRun(MeasuredRun run) {
    run.name = uniqueName(run.name, run);
    runs_.push_back(std::move(run));
    return runs_.size() - 1;
}

void ResultsModel::append(ResultsFile results, std::optional<std::size_t> run, bool needsExport) {
    for (const auto& summary : results.summaries) {
        summaries_.push_back({summary, run});
        if (needsExport && !summary->portrait.empty()) {
            ++revision_;
            summaries_.back().unexported = revision_;
        }
    }
    if (run) {
        MeasuredRun& owner = runs_.at(*run);
        if (needsExport && !results.rows.empty()) {
            ++revision_;
            owner.unexported = revision_;
        }
        for (std::size_t index = 0; index < results.rows.size(); ++index) {
            owner.rows.push_back(rows_.size() + index);
            owner.tally.add(results.rows[index].status);
        }
    }
    // If the new rows outnumber the old ones, put the old ones in front of them and take over their list, so
    // that a large file is never in memory twice. A single new row, as from a running job, is always
    // appended.
    if (results.rows.size() > std::max<std::size_t>(rows_.size(), 1)) {
        std::ranges::move(rows_ | std::views::reverse, std::front_inserter(results.rows));
        rows_.swap(results.rows);
        settle(); // The old rows have moved, so pointers to them must be refreshed at once.
        return;
    }
    std::ranges::move(results.rows, std::back_inserter(rows_));
    if (!settleTimer_.isActive()) {
        settleTimer_.start();
    }
}

void ResultsModel::endRun(std::size_t run) {
    runs_.at(run).isUnderWay = false;
    settle();
}

void ResultsModel::rename(std::size_t run, const QString& name) {
    if (!name.trimmed().isEmpty()) {
        runs_.at(run).name = uniqueName(name.simplified(), runs_.at(run));
        emit runEdited();
    }
    settle();
}

void ResultsModel::remove(std::size_t run) {
    runs_.at(run).isDeleted = true;
    removed_.push_back(run);
    emit runEdited();
    settle();
}

std::size_t ResultsModel::undoRemoval() {
    const std::size_t run = removed_.back();
    removed_.pop_back();
    runs_.at(run).isDeleted = false;
    runs_[run].name = uniqueName(runs_[run].name, runs_[run]);
    emit runEdited();
    settle();
    return run;
}

void ResultsModel::clear() {
    // First let every view drop its rows, while they still exist.
    for (MeasuredRun& run : runs_) {
        run.isDeleted = true;
    }
    summaries_.clear();
    removed_.clear();
    settle();
    rows_.clear();
    runs_.clear();
    emit cleared();
    settle();
}

void ResultsModel::settle() {
    settleTimer_.stop();
    emit settled();
}

std::size_t ResultsModel::runOf(std::size_t row) const {
    const auto owner = std::ranges::find_if(
        runs_, [row](const MeasuredRun& run) { return std::ranges::binary_search(run.rows, row); });
    return static_cast<std::size_t>(owner - runs_.begin());
}

ShownRows::Summaries ResultsModel::summaries(const std::function<bool(std::size_t)>& wantsRun) const {
    ShownRows::Summaries wanted;
    for (const StoredSummary& stored : summaries_) {
        if (!stored.run || wantsRun(*stored.run)) {
            wanted.push_back(stored.summary);
        }
    }
    return wanted;
}

ShownRows::Summaries ResultsModel::summaries() const {
    return summaries([this](std::size_t run) { return !runs_.at(run).isDeleted; });
}

std::vector<std::size_t> ResultsModel::liveRows() const {
    std::vector<std::size_t> live;
    for (const MeasuredRun& run : runs_) {
        if (!run.isDeleted) {
            live.insert(live.end(), run.rows.begin(), run.rows.end());
        }
    }
    return live;
}

std::deque<Result> ResultsModel::copyOf(std::span<const std::size_t> rows) const {
    std::deque<Result> copies;
    const MeasuredRun* run = nullptr;
    std::string runName;
    for (const std::size_t row : rows) {
        if (run == nullptr || !std::ranges::binary_search(run->rows, row)) {
            run = &runs_.at(runOf(row));
            runName = run->fullName().toStdString();
        }
        copies.emplace_back(rows_[row]).runName = runName;
    }
    return copies;
}

bool ResultsModel::isEmpty() const {
    return summaries().empty() && std::ranges::all_of(runs_, [](const MeasuredRun& run) {
               return run.isDeleted || run.rows.empty();
           });
}

QString ResultsModel::nextRunName() const {
    const auto isOfBuiltInCases = [](const MeasuredRun& run) { return !run.isFile && run.kernel.isEmpty(); };
    // An opened file may have brought a run of the same number.
    for (auto number = 1 + std::ranges::count_if(runs_, isOfBuiltInCases);; ++number) {
        const QString name = QString("Run %1").arg(number);
        if (std::ranges::none_of(
                runs_, [&](const MeasuredRun& run) { return run.name.section(',', 0, 0) == name; })) {
            return name;
        }
    }
}

std::vector<std::uint64_t> ResultsModel::unexportedAmong(std::span<const std::size_t> rows,
                                                         const ShownRows::Summaries& summaries) const {
    std::vector<std::size_t> sorted(rows.begin(), rows.end());
    std::ranges::sort(sorted);
    std::vector<std::uint64_t> revisions;
    for (const MeasuredRun& run : runs_) {
        if (run.unexported != 0 && std::ranges::includes(sorted, run.rows)) {
            revisions.push_back(run.unexported);
        }
    }
    for (const StoredSummary& stored : summaries_) {
        if (stored.unexported != 0 && std::ranges::count(summaries, stored.summary) > 0) {
            revisions.push_back(stored.unexported);
        }
    }
    return revisions;
}

std::vector<std::uint64_t> ResultsModel::unexported() const {
    std::vector<std::uint64_t> revisions = unexportedAmong(/*rows=*/{}, summaries());
    for (const MeasuredRun& run : runs_) {
        if (!run.isDeleted && run.unexported != 0) {
            revisions.push_back(run.unexported);
        }
    }
    return revisions;
}

void ResultsModel::markExported(const std::vector<std::uint64_t>& written) {
    const auto mark = [&](std::uint64_t& unexported) {
        if (std::ranges::count(written, unexported) > 0) {
            unexported = 0;
        }
    };
    for (MeasuredRun& run : runs_) {
        mark(run.unexported);
    }
    for (StoredSummary& stored : summaries_) {
        mark(stored.unexported);
    }
}

} // namespace kernelscope

#include "moc_results_model.cpp"
