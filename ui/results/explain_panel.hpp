#pragma once

#include "plots/plot_view.hpp"
#include "style/text_label.hpp"
#include "widgets/output_box.hpp"

#include <QTabWidget>

namespace kernelscope {

/// Details of the selected result, in tabs: where its output is wrong (the Mismatch tab), its timeline, its
/// samples, and its kernel's build, source and PTX, which is NVIDIA's assembly language.
class ExplainPanel : public QWidget {
    Q_OBJECT

public:
    explicit ExplainPanel(const ShownRows& results);

    /// `row` is a position in ShownRows::rows(), which also holds the rows that are not shown.
    void showRow(std::optional<std::size_t> row);
    /// Returns null if the current page shows text.
    [[nodiscard]] PlotView* currentPlot() const;

private:
    /// Adds a tab with two plots side by side.
    void addPlots(const QString& title, PlotView* left, PlotView* right);
    /// Adds a tab with read-only text, and returns its box.
    QPlainTextEdit* addText(const QString& title);
    void showEvent(QShowEvent* event) override;
    void refresh();
    /// Fills the Build, Source and PTX pages, or empties them if `row` is null or has no build.
    void showBuild(const Result* row);

    const ShownRows& results_;
    std::optional<std::size_t> row_;
    TextLabel* remarks_;
    QTabWidget* pages_ = new QTabWidget;
    QPlainTextEdit* buildFacts_;
    QPlainTextEdit* source_;
    QPlainTextEdit* ptx_;
};

} // namespace kernelscope
