#include "widgets/report_view.hpp"

#include "style/plain_text.hpp"
#include "widgets/buttons.hpp"

#include <QResizeEvent>

namespace kernelscope {
namespace {

/// If a report has more figures than this, each gets a line of its own, since they may be long numbers.
constexpr std::size_t mostFiguresSideBySide = 2;

/// Returns the note as a paragraph of HTML, in the colour of its tone. Its lead, or headline, is bold.
QString paragraphOf(const Note& note, const QPalette& palette) {
    constexpr qsizetype longestText = 20'000;
    QColor colour = palette.color(QPalette::Text);
    if (note.tone) {
        colour = toneColour(*note.tone, palette);
    }
    QString lead = qt(note.lead()).toHtmlEscaped();
    if (!lead.isEmpty()) {
        // As in the terminal, a text of several lines starts below its headline.
        lead += note.text.find('\n') == std::string::npos ? ' ' : '\n';
    }
    return QString("<p style='margin:%1px 0; white-space:pre-wrap; color:%2'><b>%3</b>%4</p>")
        .arg(QString::number(space::tight), colour.name(), lead,
             qt(note.text).left(longestText).toHtmlEscaped());
}

} // namespace

ReportView::ReportView() : Panel(/*content=*/nullptr, /*margin=*/space::normal + space::tight) {
    notes_->setObjectName("details");
    notes_->setAccessibleName("Details");
    notes_->setFrameShape(QFrame::NoFrame);
    notes_->document()->setDocumentMargin(0);
    notes_->setMinimumHeight(2 * fontMetrics().height());
    notes_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    figures_->setHorizontalSpacing(space::page);
    figures_->setVerticalSpacing(0);
    setLayout(
        columnOf({outdated_, headline_, subject_, figures_, change_, {notes_, 1}, steps_}, space::tight));
    // Long words and large figures must not widen the panel.
    setMinimumWidth(220);
    outdated_->hide();
}

void ReportView::showReport(Report report, const QList<QAction*>& steps) {
    constexpr qsizetype longestSubject = 300;
    report_ = std::move(report);
    outdated_->hide();
    QString headline = qt(report_.headline);
    if (report_.tone && report_.tone != Tone::Neutral) {
        headline.prepend(toneSymbol(*report_.tone) + ' ');
    }
    headline_->setTone(report_.tone);
    headline_->setText(headline);
    subject_->showText(qt(report_.subject).left(longestSubject));
    change_->setTone(report_.change.tone);
    change_->showText(qt(report_.change.text));
    showFigures();
    showNotes();
    showSteps(steps);
}

void ReportView::showSteps(const QList<QAction*>& steps) {
    auto& row = *static_cast<QBoxLayout*>(steps_->layout());
    emptyOut(row);
    QWidget* previous = notes_;
    auto look = ActionButton::Look::Primary;
    for (QAction* step : steps) {
        auto* button = new ActionButton(step, look);
        row.addWidget(button);
        setTabOrder(previous, button);
        previous = button;
        look = ActionButton::Look::Flat;
    }
    row.addStretch();
}

/// The largest text style in which the figures fit side by side. Figures on lines of their own have a fixed
/// style.
TextStyle ReportView::styleOfFigures() const {
    if (report_.figures.size() > mostFiguresSideBySide) {
        return TextStyle::Title;
    }
    QString line;
    for (const Figure& figure : report_.figures) {
        line += qt(figure.value) + ' ';
    }
    for (const TextStyle style : {TextStyle::Figure, TextStyle::Title}) {
        if (QFontMetrics(fontOf(style)).horizontalAdvance(line) + space::wide < contentsRect().width()) {
            return style;
        }
    }
    return TextStyle::Subtitle;
}

void ReportView::showFigures() {
    emptyOut(*figures_);
    const TextStyle style = styleOfFigures();
    // The figures of an outdated report are dimmed.
    std::optional<Tone> tone;
    if (!outdated_->isHidden()) {
        tone = Tone::Neutral;
    }
    int index = 0;
    for (const Figure& figure : report_.figures) {
        auto* value = new TextLabel("reportFigure", style, tone);
        QLabel* caption = remark(qt(figure.caption));
        value->setText(qt(figure.value));
        value->setWordWrap(false);
        caption->setWordWrap(false);
        value->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        // Many figures each get a row, with the caption first. A few each get a column, with the caption
        // below.
        if (report_.figures.size() > mostFiguresSideBySide) {
            figures_->addWidget(caption, index, 0);
            figures_->addWidget(value, index, 1);
        } else {
            figures_->addWidget(value, 0, index);
            figures_->addWidget(caption, 1, index);
        }
        ++index;
    }
    figures_->setColumnStretch(1, 1);
}

void ReportView::showNotes() {
    QString html;
    for (const Caveat& caveat : report_.caveats) {
        html += paragraphOf({.text = sentenceOf(caveat.text()), .tone = Tone::Caution}, palette());
    }
    for (const Note& note : report_.notes) {
        html += paragraphOf(note, palette());
    }
    notes_->setHtml(html);
}

void ReportView::setOutdated(const QString& reason) {
    // Do nothing if this reason is on show already. A hidden label counts as an empty reason.
    QString shownReason;
    if (!outdated_->isHidden()) {
        shownReason = outdated_->text();
    }
    if (reason == shownReason) {
        return;
    }
    outdated_->showText(reason);
    if (reason.isEmpty()) {
        headline_->setTone(report_.tone);
        change_->setTone(report_.change.tone);
    } else {
        headline_->setTone(Tone::Neutral);
        change_->setTone(Tone::Neutral);
    }
    showFigures();
}

void ReportView::setBrief(bool isBrief) {
    notes_->setVisible(!isBrief);
    steps_->setVisible(!isBrief);
}

void ReportView::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width()) {
        showFigures();
    }
}

void ReportView::changeEvent(QEvent* event) {
    Panel::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        showNotes();
    }
}

} // namespace kernelscope

#include "moc_report_view.cpp"
