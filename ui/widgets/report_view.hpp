#pragma once

#include "report/report.hpp"
#include "style/text_label.hpp"
#include "widgets/layouts.hpp"

#include <QGridLayout>
#include <QTextBrowser>

namespace kernelscope {

/// Shows a report in a narrow panel, with buttons for what to do next. It leaves out the report's tables,
/// which the pages show in views that can be sorted and clicked. A report's "figures" are its main numbers,
/// each with a caption, and its "change" says how the result differs from the baseline's.
class ReportView : public Panel {
    Q_OBJECT

public:
    ReportView();

    /// `steps` become buttons. The first is the likeliest next step.
    void showReport(Report report, const QList<QAction*>& steps = {});
    /// Says why the report no longer holds, and dims its figures. An empty `reason` makes the report current
    /// again.
    void setOutdated(const QString& reason);
    /// Hides the notes, the caveats and the buttons, for a projector.
    void setBrief(bool isBrief);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void showSteps(const QList<QAction*>& steps);
    [[nodiscard]] TextStyle styleOfFigures() const;
    void showFigures();
    void showNotes();

    Report report_;
    TextLabel* outdated_ = new TextLabel("reportOutdated", TextStyle::Heading, Tone::Caution);
    TextLabel* headline_ = new TextLabel("reportHeadline", TextStyle::Subtitle);
    TextLabel* subject_ = remark({}, "reportSubject");
    QGridLayout* figures_ = new QGridLayout;
    TextLabel* change_ = new TextLabel("reportChange", TextStyle::Heading);
    QTextBrowser* notes_ = new QTextBrowser;
    QWidget* steps_ = widgetOf(rowOf({}, space::tight));
};

} // namespace kernelscope
