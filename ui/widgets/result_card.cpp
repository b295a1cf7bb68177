#include "widgets/result_card.hpp"

#include "widgets/buttons.hpp"

#include <QResizeEvent>

namespace kernelscope {

ResultCard::ResultCard() : Panel(nullptr, space::normal + space::tight) {
    notes_->setObjectName("details");
    notes_->setAccessibleName("Details");
    notes_->setFrameShape(QFrame::NoFrame);
    notes_->document()->setDocumentMargin(0);
    notes_->setMinimumHeight(2 * fontMetrics().height());
    notes_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    figures_->setHorizontalSpacing(space::page);
    figures_->setVerticalSpacing(0);
    setLayout(columnOf({outdated_, status_, subject_, figures_, change_, {notes_, 1}, steps_}, space::tight));
    // Long words and large figures must not widen the panel.
    setMinimumWidth(220);
    outdated_->hide();
}

void ResultCard::showCard(Card card) {
    card_ = std::move(card);
    outdated_->hide();
    status_->setTone(card_.tone);
    status_->setText((card_.tone && card_.tone != Tone::Neutral ? toneSymbol(*card_.tone) + ' ' : "") +
                     card_.status);
    subject_->showText(card_.subject.left(300));
    change_->setTone(card_.change.tone);
    change_->showText(card_.change.text);
    showFigures();
    showNotes();

    auto& row = *static_cast<QBoxLayout*>(steps_->layout());
    emptyOut(row);
    for (QAction* step : card_.steps) {
        row.addWidget(new ActionButton(step, step == card_.steps.front() ? ActionButton::Look::Primary
                                                                         : ActionButton::Look::Flat));
    }
    row.addStretch();
    for (int index = 0; index < card_.steps.size(); ++index) {
        setTabOrder(index == 0 ? notes_ : row.itemAt(index - 1)->widget(), row.itemAt(index)->widget());
    }
}

// Two figures stand side by side. More than that, which may be long numbers, get a line each.
void ResultCard::showFigures() {
    emptyOut(*figures_);
    const bool isList = card_.figures.size() > 2;
    QString line;
    for (const Card::Figure& figure : card_.figures) {
        line += figure.value + ' ';
    }
    const auto fits = [&](TextStyle style) {
        return QFontMetrics(fontOf(style)).horizontalAdvance(line) + space::wide < contentsRect().width();
    };
    const TextStyle style = !isList && fits(TextStyle::Figure) ? TextStyle::Figure
                            : isList || fits(TextStyle::Title) ? TextStyle::Title
                                                               : TextStyle::Subtitle;
    const auto tone = outdated_->isHidden() ? std::nullopt : std::optional(Tone::Neutral);
    for (int index = 0; const Card::Figure& figure : card_.figures) {
        auto* value = new TextLabel("cardFigure", style, tone);
        QLabel* caption = remark(figure.caption);
        value->setText(figure.value);
        value->setWordWrap(false);
        caption->setWordWrap(false);
        value->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        figures_->addWidget(value, isList ? index : 0, isList ? 1 : index);
        figures_->addWidget(caption, isList ? index : 1, isList ? 0 : index);
        ++index;
    }
    figures_->setColumnStretch(1, 1);
}

void ResultCard::showNotes() {
    constexpr int longest = 20'000;
    QString html;
    for (const auto& [headline, text, tone] : card_.notes) {
        const QColor colour = tone ? toneColour(*tone, palette()) : palette().color(QPalette::Text);
        html += QString("<p style='margin:%1px 0; white-space:pre-wrap; color:%2'><b>%3</b>%4</p>")
                    .arg(QString::number(space::tight), colour.name(),
                         headline.isEmpty() ? "" : headline.toHtmlEscaped() + ". ",
                         text.left(longest).toHtmlEscaped());
    }
    notes_->setHtml(html);
}

void ResultCard::setOutdated(const QString& reason) {
    if ((outdated_->isHidden() ? "" : outdated_->text()) != reason) {
        outdated_->showText(reason);
        status_->setTone(reason.isEmpty() ? card_.tone : Tone::Neutral);
        change_->setTone(reason.isEmpty() ? card_.change.tone : Tone::Neutral);
        showFigures();
    }
}

void ResultCard::setBrief(bool isBrief) {
    notes_->setVisible(!isBrief);
    steps_->setVisible(!isBrief);
}

void ResultCard::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width()) {
        showFigures();
    }
}

void ResultCard::changeEvent(QEvent* event) {
    Panel::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        showNotes();
    }
}

} // namespace kernelscope

#include "moc_result_card.cpp"
