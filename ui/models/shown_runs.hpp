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
    /// A run that is shown this way stays when another becomes current.
    void setShown(std::size_t run, bool isShown);
    void setBaseline(std::optional<std::size_t> run);
    /// Shows only the rows that hold every word of `text`.
    void setFilter(const QString& text);
    void forgetRuns();
    /// From now on, changeOf() gives this for the two rows.
    void notePairedChange(std::size_t before, std::size_t after, const Change& change);

    [[nodiscard]] ResultsModel& results() const { return results_; }
    [[nodiscard]] const ShownRows& shown() const { return shown_; }
    [[nodiscard]] bool areEdits() const { return scope_ == Scope::Edits; }
    /// Whether the page offers the run in its list, be it shown or not.
    [[nodiscard]] bool lists(std::size_t run) const;
    [[nodiscard]] bool shows(std::size_t run) const;
    [[nodiscard]] QString titleOf(std::size_t run) const;
    [[nodiscard]] std::optional<std::size_t> current() const { return current_; }
    [[nodiscard]] std::optional<std::size_t> baseline() const;
    [[nodiscard]] std::size_t unfilteredCount() const;
    /// The baseline's row for the same problem, if there is one.
    [[nodiscard]] std::optional<std::size_t> baselineRowOf(std::size_t row) const;
    [[nodiscard]] std::optional<Change> changeOf(std::size_t row) const;

signals:
    /// Comes before changed(), for the table. `areAppended` means that the earlier rows are all still shown.
    void rowsChanged(bool areAppended);
    void changed();

private:
    /// A run whose rows are shown.
    struct Part {
        std::size_t run;
        QString name;
        bool operator==(const Part&) const = default;
    };

    void refresh();
    void chooseCurrent();
    [[nodiscard]] bool passesFilter(const Result& row) const;

    ResultsModel& results_;
    Scope scope_;
    std::set<std::size_t> followed_;     ///< Every run that was passed to follow().
    std::set<std::size_t> added_;        ///< The runs that are shown beside the current one.
    std::optional<std::size_t> awaited_; ///< Becomes the current run once it has a row.
    std::optional<std::size_t> current_;
    std::optional<std::size_t> baseline_;
    QStringList words_; ///< Of the filter.
    /// By the indices of the two rows. The changes point to no rows, since those can move.
    std::map<std::pair<std::size_t, std::size_t>, Change> pairedChanges_;

    ShownRows shown_;
    std::vector<Part> parts_;
    std::vector<std::size_t> rowsTaken_; ///< For each part, how many of its run's rows have been looked at.
};

} // namespace kernelscope
