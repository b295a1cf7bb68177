#include "results/explain_panel.hpp"

#include "analysis/findings.hpp"
#include "analysis/sample_review.hpp"
#include "plots/mismatch_plots.hpp"
#include "plots/result_plots.hpp"
#include "widgets/layouts.hpp"

#include <QBoxLayout>

namespace kernelscope {
namespace {

/// The position of the Mismatch tab, which is offered only for a row with a wrong output.
constexpr int mismatchPage = 0;

/// Describes any outliers among the row's samples, and any drift of their times from early to late. The rest
/// of what is known about the row is in its report, which another panel shows.
QString remarksOn(const Result& row) {
    if (!row.timing) {
        return "";
    }
    const std::vector<std::string> remarks = reviewSamples(row.timing->samplesUs).remarks();
    return qt(fmt::to_string(fmt::join(remarks, " ")));
}

/// The text of the Build tab: the dispatch, the build's properties and its log.
QString factsOf(const Result& row, const Build& build) {
    std::string text = row.dispatchText() + '\n';
    for (const auto& [label, value] : buildProperties(build)) {
        text += fmt::format("{}: {}\n", label, value);
    }
    const std::string& log = row.status == Status::BuildFailed ? row.message : build.log;
    if (log.empty()) {
        return qt(text + "The build log is empty.");
    }
    return qt(text + "\nBuild log:\n" + log);
}

} // namespace

ExplainPanel::ExplainPanel(const ShownRows& results)
    : results_(results), remarks_(remark(/*text=*/{}, /*name=*/"sampleRemarks")) {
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
    if (row == row_) {
        return;
    }
    row_ = row;
    if (isVisible()) {
        refresh();
    }
}

void ExplainPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void ExplainPanel::refresh() {
    const Result* row = nullptr;
    QString remarks;
    if (row_) {
        row = &results_.rows().at(*row_);
        remarks = remarksOn(*row);
    }
    remarks_->showText(remarks);
    for (PlotView* plot : findChildren<PlotView*>()) {
        plot->choose({.row = row_});
    }
    // An output of a single element gives nothing to plot.
    const bool hasMismatch = row != nullptr && row->mismatch && row->mismatch->size > 1;
    setTabOffered(*pages_, mismatchPage, hasMismatch);
    if (hasMismatch) {
        pages_->setCurrentIndex(mismatchPage);
    } else if (pages_->currentIndex() == mismatchPage) {
        pages_->setCurrentIndex(mismatchPage + 1);
    }
    showBuild(row);
}

void ExplainPanel::showBuild(const Result* row) {
    QString facts;
    QString source;
    QString ptx;
    bool hasPtx = false;
    if (row != nullptr && row->build != nullptr) {
        facts = factsOf(*row, *row->build);
        source = qt(row->build->source);
        ptx = qt(row->build->ptx);
        hasPtx = !row->build->ptx.empty();
    }
    buildFacts_->setPlainText(facts);
    source_->setPlainText(source);
    ptx_->setPlainText(ptx);
    setTabOffered(*pages_, pages_->indexOf(ptx_), hasPtx);
    // Scroll to the end, since the variant's own file comes last, below the defines and the shared files.
    source_->moveCursor(QTextCursor::End);
}

} // namespace kernelscope

#include "moc_explain_panel.cpp"
