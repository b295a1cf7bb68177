#include "models/shown_runs.hpp"

#include "analysis/representative_rows.hpp"
#include "style/plain_text.hpp"
#include "style/words.hpp"

#include <numeric>

namespace kernelscope {
namespace {

/// The text in which the filter looks for its words.
QString searchableTextOf(const Result& row) {
    std::vector<std::string> parts{
        row.label(), fmt::to_string(row.size),         nameOf(row.status), row.device,  row.host,
        row.input,   formatParameters(row.settings()), nameOf(row.cache),  row.message, row.comment,
        row.source};
    if (row.group()) {
        parts.push_back("group " + formatExtent(row.group()));
    }
    if (row.tuning) {
        parts.push_back(nameOf(*row.tuning));
    }
    return qt(statusWords(row.status)) + qt(fmt::format(" {}", fmt::join(parts, " ")));
}

} // namespace

ShownRuns::ShownRuns(ResultsModel& results, Scope scope)
    : results_(results), scope_(scope), shown_(results.rows()) {
    connect(&results, &ResultsModel::settled, this, &ShownRuns::refresh);
    connect(&results, &ResultsModel::cleared, this, &ShownRuns::forgetRuns);
}

void ShownRuns::follow(std::size_t run) {
    followed_.insert(run);
    awaited_ = run;
    refresh();
}

void ShownRuns::setShown(std::size_t run, bool isShown) {
    if (isShown) {
        added_.insert(run);
    } else {
        added_.erase(run);
        if (current_ == run) {
            current_.reset();
        }
    }
    refresh();
}

void ShownRuns::showAll(std::span<const std::size_t> runs) {
    added_.insert(runs.begin(), runs.end());
    // A run that is shown only as the current one would leave the view when one of these becomes current.
    if (current_) {
        added_.insert(*current_);
    }
    refresh();
}

void ShownRuns::setBaseline(std::optional<std::size_t> run) {
    // An edit's baseline is always in view, but only for as long as it is the baseline.
    if (areEdits() && baseline_) {
        added_.erase(*baseline_);
    }
    if (areEdits() && run) {
        added_.insert(*run);
    }
    baseline_ = run;
    refresh();
}

void ShownRuns::setFilter(const QString& text) {
    filterWords_ = text.split(' ', Qt::SkipEmptyParts);
    shownRuns_.clear(); // This makes refresh() filter every row again.
    refresh();
}

void ShownRuns::forgetRuns() {
    followed_.clear();
    added_.clear();
    pairedChanges_.clear();
    awaited_.reset();
    current_.reset();
    baseline_.reset();
    refresh();
}

bool ShownRuns::lists(std::size_t run) const {
    return run < results_.runs().size() && !results_.runs()[run].isDeleted &&
           (!areEdits() || followed_.contains(run));
}

bool ShownRuns::shows(std::size_t run) const {
    return lists(run) && (current_ == run || added_.contains(run));
}

QString ShownRuns::titleOf(std::size_t run) const {
    if (areEdits()) {
        return results_.runs().at(run).name;
    }
    return results_.runs().at(run).fullName();
}

std::optional<std::size_t> ShownRuns::baseline() const {
    if (baseline_ && lists(*baseline_)) {
        return baseline_;
    }
    return std::nullopt;
}

std::size_t ShownRuns::unfilteredCount() const {
    return std::reduce(rowsVisited_.begin(), rowsVisited_.end());
}

std::optional<std::size_t> ShownRuns::baselineRowOf(std::size_t row) const {
    const std::deque<Result>& rows = results_.rows();
    const auto run = baseline();
    if (!run || *run == results_.runOf(row)) {
        return std::nullopt;
    }
    const bool hasTime = isMeasured(rows.at(row).status) && rows[row].medianUs > 0;
    if (!hasTime) {
        return std::nullopt;
    }
    return counterpartOf(rows[row], rows, results_.runs()[*run].rows, areEdits());
}

std::optional<Change> ShownRuns::changeOf(std::size_t row) const {
    const auto before = baselineRowOf(row);
    if (!before) {
        return std::nullopt;
    }
    const std::deque<Result>& rows = results_.rows();
    const auto paired = pairedChanges_.find({*before, row});
    if (paired == pairedChanges_.end()) {
        return changeBetween(rows[*before], rows[row], defaultThresholdPercent);
    }
    Change change = paired->second;
    change.before = &rows[*before];
    change.after = &rows[row];
    return change;
}

void ShownRuns::notePairedChange(std::size_t before, std::size_t after, const Change& change) {
    pairedChanges_[{before, after}] = change;
    refresh();
}

void ShownRuns::chooseCurrent() {
    if (awaited_ && !results_.runs().at(*awaited_).rows.empty()) {
        current_ = awaited_;
        awaited_.reset();
    }
    // If the current run has been deleted, the latest of the others takes its place.
    if (current_ && !lists(*current_)) {
        current_.reset();
        for (std::size_t run = 0; run < results_.runs().size(); ++run) {
            if (lists(run)) {
                current_ = run;
            }
        }
    }
}

bool ShownRuns::passesFilter(const Result& row) const {
    if (filterWords_.empty()) {
        return true;
    }
    const QString text = searchableTextOf(row);
    return std::ranges::all_of(filterWords_,
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

ShownRows::Summaries ShownRuns::wantedSummaries() const {
    if (!areEdits()) {
        return results_.summaries([this](std::size_t run) { return shows(run); });
    }
    // A list of edits has no files to tick, so any summary of the user's own devices serves.
    return results_.summaries([this](std::size_t run) {
        return !results_.runs()[run].isDeleted && results_.runs()[run].recording.empty();
    });
}

void ShownRuns::refresh() {
    chooseCurrent();
    // List the runs to show. If they are the same as last time, only their new rows need adding. Otherwise
    // start again from no rows.
    std::vector<ShownRun> wanted;
    for (std::size_t run = 0; run < results_.runs().size(); ++run) {
        if (shows(run)) {
            wanted.push_back({run, titleOf(run)});
        }
    }
    const bool appends = wanted == shownRuns_ && !wanted.empty();
    if (!appends) {
        shownRuns_ = wanted;
        rowsVisited_.assign(shownRuns_.size(), 0);
        shown_.clear();
    }
    // Add each run's unvisited rows that pass the filter. Their origin gives the plots the run's name.
    for (std::size_t index = 0; index < shownRuns_.size(); ++index) {
        const std::vector<std::size_t>& rows = results_.runs()[shownRuns_[index].run].rows;
        const RowOrigin origin{shownRuns_[index].name.toStdString(), areEdits()};
        for (std::size_t position = rowsVisited_[index]; position < rows.size(); ++position) {
            if (passesFilter(results_.rows()[rows[position]])) {
                shown_.add(rows[position], origin);
            }
        }
        rowsVisited_[index] = rows.size();
    }
    shown_.setSummaries(wantedSummaries());
    emit rowsChanged(appends);
    emit changed();
}

} // namespace kernelscope

#include "moc_shown_runs.cpp"
