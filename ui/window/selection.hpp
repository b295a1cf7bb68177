#pragma once

#include "models/results_model.hpp"
#include "search/tuner.hpp"

#include <QAction>
#include <QWidget>

namespace kernelscope {

/// The selected result, and what can be done with it.
class Selection : public QObject {
    Q_OBJECT

public:
    Selection(const ResultsModel& results, QWidget& window);

    void select(std::optional<std::size_t> row);
    /// Selects the last winner, and shows every search's outcome instead of that row's details.
    void showOutcomes(const std::vector<TuningOutcome>& outcomes);
    [[nodiscard]] const QList<QAction*>& actions() const { return actions_; }

signals:
    void selected(std::optional<std::size_t> row);
    void described(const QString& text, const QList<QAction*>& buttons);
    void dispatchWanted(const kernelscope::Result& row);
    void sourceWanted(const kernelscope::Result& row);
    void explanationWanted();
    void finished(const QString& status);
    void failed(const kernelscope::Diagnostic& error);

private:
    /// `act` may throw InputError.
    QAction* addAction(const QString& name, const QString& text, const QString& help,
                       const std::function<void(const Result&)>& act);
    void saveText(const QString& name, const QString& filter, const std::string& text);
    [[nodiscard]] std::deque<Result> searchOf(const Result& row) const;
    [[nodiscard]] QList<QAction*> buttons() const;

    const ResultsModel& results_;
    QWidget& window_;
    std::optional<std::size_t> row_;
    QList<QAction*> actions_;
    QAction* explain_;
    QAction* edit_;
    QAction* load_;
    QAction* save_;
    QAction* keep_;
    QAction* trace_;
    QAction* t4_;
};

} // namespace kernelscope
