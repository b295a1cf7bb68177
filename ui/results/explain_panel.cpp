#include "results/explain_panel.hpp"

#include "analysis/findings.hpp"
#include "analysis/sample_review.hpp"
#include "plots/mismatch_plots.hpp"
#include "plots/result_plots.hpp"
#include "widgets/layouts.hpp"

#include <QBoxLayout>

namespace kernelscope {
namespace {

constexpr int mismatchPage = 0;

/// The card gives the findings, so this adds only what the samples show.
QString remarksOn(const Result& row) {
    const std::vector<std::string> remarks =
        row.timing ? reviewSamples(row.timing->samplesUs).remarks() : std::vector<std::string>();
    return qt(fmt::to_string(fmt::join(remarks, " ")));
}

QString factsOf(const Result& row, const Build& build) {
    std::string text = row.dispatchText() + '\n';
    for (const auto& [label, value] : buildProperties(build)) {
        text += fmt::format("{}: {}\n", label, value);
    }
    const std::string& log = row.status == Status::BuildFailed ? row.message : build.log;
    return qt(text + (log.empty() ? "The build log is empty." : "\nBuild log:\n" + log));
}

} // namespace

ExplainPanel::ExplainPanel(const ShownRows& results)
    : results_(results), remarks_(remark({}, "sampleRemarks")) {
    pages_->setObjectName("explainPages");
    pages_->setDocumentMode(true);
    addPlots("Mismatch", new MismatchValuesPlot(results), new MismatchPlacesPlot(results));
    addPlots("Timeline", new TimelinePlot(results, TimelinePlot::Scope::WholeJob),
             new TimelinePlot(results, TimelinePlot::Scope::Launches));
    addPlots("Samples", new SampleOrderPlot(results), new SampleHistogramPlot(results));
    buildFacts_ = addText("Build");
    source_ = addText("Source");
    ptx_ = addText("PTX");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(pages_, 1);
    layout->addWidget(remarks_);
}

void ExplainPanel::addPlots(const QString& title, PlotView* left, PlotView* right) {
    auto* page = new QWidget;
    auto* layout = new QHBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(left, 1);
    layout->addWidget(right, 1);
    pages_->addTab(page, title);
}

QPlainTextEdit* ExplainPanel::addText(const QString& title) {
    QPlainTextEdit* text = outputBox(title);
    text->setObjectName("explain" + title);
    text->setPlaceholderText(
        "Not known for this row. A CSV file does not hold it, and the host baseline has none.");
    pages_->addTab(text, title);
    return text;
}

PlotView* ExplainPanel::currentPlot() const {
    return pages_->currentWidget()->findChild<PlotView*>();
}

void ExplainPanel::showRow(std::optional<std::size_t> row) {
    if (std::exchange(row_, row) != row && isVisible()) {
        refresh();
    }
}

void ExplainPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void ExplainPanel::refresh() {
    const Result* row = row_ ? &results_.rows().at(*row_) : nullptr;
    remarks_->showText(row != nullptr ? remarksOn(*row) : "");
    for (PlotView* plot : findChildren<PlotView*>()) {
        plot->choose({.row = row_});
    }
    const bool hasMismatch = row != nullptr && row->mismatch && row->mismatch->size > 1;
    setTabOffered(*pages_, mismatchPage, hasMismatch);
    if (hasMismatch || pages_->currentIndex() == mismatchPage) {
        pages_->setCurrentIndex(hasMismatch ? mismatchPage : mismatchPage + 1);
    }
    const Build* build = row != nullptr ? row->build.get() : nullptr;
    buildFacts_->setPlainText(build != nullptr ? factsOf(*row, *build) : "");
    source_->setPlainText(build != nullptr ? qt(build->source) : "");
    ptx_->setPlainText(build != nullptr ? qt(build->ptx) : "");
    setTabOffered(*pages_, pages_->indexOf(ptx_), build != nullptr && !build->ptx.empty());
    // The variant's own file comes last, below the defines and the shared files.
    source_->moveCursor(QTextCursor::End);
}

} // namespace kernelscope

#include "moc_explain_panel.cpp"
