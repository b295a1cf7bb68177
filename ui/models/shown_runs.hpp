#pragma once

#include "analysis/changes.hpp"
#include "models/results_model.hpp"

#include <set>

namespace kernelscope {

/// What one page shows of the results: the current run and those that the user added, less the rows that the
/// filter leaves out. The page's plots, table and validation grid all follow it.
class ShownRuns : public QObject {
    Q_OBJECT

public:
    enum class Scope : std::uint8_t {
        AllRuns,
        Edits ///< Only the runs that were passed to follow().
    };

    ShownRuns(ResultsModel& results, Scope scope);

    /// Makes `run` the current one, as soon as it has a row. It takes the place of the previous one.
    void follow(std::size_t run);
    /// Shows or hides a run. A run that is shown by this call stays when another run becomes current.
    void setShown(std::size_t run, bool isShown);
    /// Adds runs to those that are shown now. All of them stay when another run becomes current.
    void showAll(std::span<const std::size_t> runs);
    /// Chooses the run that changeOf() compares rows with.
    void setBaseline(std::optional<std::size_t> run);
    /// Shows only the rows that hold every word of `text`.
    void setFilter(const QString& text);
    void forgetRuns();
    /// Stores the outcome of a paired run of the rows `before` and `after`. From now on, changeOf() returns
    /// it, and no longer compares the two rows' own times.
    void notePairedChange(std::size_t before, std::size_t after, const Change& change);

    [[nodiscard]] ResultsModel& results() const { return results_; }
    [[nodiscard]] const ShownRows& shown() const { return shown_; }
    /// Whether the runs are successive edits of one kernel, as on the Kernel page.
    [[nodiscard]] bool areEdits() const { return scope_ == Scope::Edits; }
    /// Whether the page offers the run in its list, be it shown or not.
    [[nodiscard]] bool lists(std::size_t run) const;
    [[nodiscard]] bool shows(std::size_t run) const;
    [[nodiscard]] QString titleOf(std::size_t run) const;
    [[nodiscard]] std::optional<std::size_t> current() const { return current_; }
    [[nodiscard]] std::optional<std::size_t> baseline() const;
    /// How many rows would be shown without the filter.
    [[nodiscard]] std::size_t unfilteredCount() const;
    /// The baseline's measured row for the same problem, if there is one. Empty too if `row` has no time, or
    /// is itself in the baseline.
    [[nodiscard]] std::optional<std::size_t> baselineRowOf(std::size_t row) const;
    /// How the row differs from its row in the baseline. Empty if there is no such row.
    [[nodiscard]] std::optional<Change> changeOf(std::size_t row) const;

signals:
    /// Emitted just before changed(), for the table models. `areAppended` means that rows were only added at
    /// the end, so the earlier rows are all still shown.
    void rowsChanged(bool areAppended);
    void changed();

private:
    /// A run whose rows are shown.
    struct ShownRun {
        std::size_t run;
        QString name;
        bool operator==(const ShownRun&) const = default;
    };

    /// Brings `shown_` up to date. While the same runs are shown, it only adds their new rows.
    void refresh();
    void chooseCurrent();
    [[nodiscard]] ShownRows::Summaries wantedSummaries() const;
    [[nodiscard]] bool passesFilter(const Result& row) const;

    ResultsModel& results_;
    Scope scope_;
    std::set<std::size_t> followed_;     ///< Every run that was passed to follow().
    std::set<std::size_t> added_;        ///< The runs that are shown beside the current one.
    std::optional<std::size_t> awaited_; ///< Becomes the current run once it has a row.
    std::optional<std::size_t> current_;
    std::optional<std::size_t> baseline_;
    QStringList filterWords_;
    /// The outcomes of paired runs, by the indices of the two rows. Rows can move in memory, so changeOf()
    /// fills in a change's pointers to its rows each time.
    std::map<std::pair<std::size_t, std::size_t>, Change> pairedChanges_;

    ShownRows shown_;
    std::vector<ShownRun> shownRuns_;
    /// For each of `shownRuns_`, how many of its rows refresh() has already put through the filter.
    std::vector<std::size_t> rowsVisited_;
};

} // namespace kernelscope
