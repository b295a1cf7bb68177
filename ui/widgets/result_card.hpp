#pragma once

#include "style/text_label.hpp"
#include "widgets/layouts.hpp"

#include <QGridLayout>
#include <QTextBrowser>

namespace kernelscope {

/// An answer, with its most important part first. Empty parts take no room.
struct Card {
    struct Figure {
        QString value;
        QString caption;
    };
    struct Note {
        QString headline;
        QString text;
        std::optional<Tone> tone;
    };

    std::optional<Tone> tone;
    QString status;
    QString subject;
    std::vector<Figure> figures;
    Note change; ///< Against the baseline.
    std::vector<Note> notes;
    QList<QAction*> steps; ///< What to do next. The first is the likeliest.

    /// A card with only words.
    static Card saying(std::optional<Tone> tone, const QString& status, const QString& text = {}) {
        return {.tone = tone, .status = status, .notes = {Note{.text = text}}};
    }
};

class ResultCard : public Panel {
    Q_OBJECT

public:
    ResultCard();

    void showCard(Card card);
    /// Says why the card no longer holds, and dims its figures. An empty text ends that.
    void setOutdated(const QString& reason);
    /// Leaves out the small print and the buttons, for a projector.
    void setBrief(bool isBrief);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void showFigures();
    void showNotes();

    Card card_;
    TextLabel* outdated_ = new TextLabel("cardOutdated", TextStyle::Heading, Tone::Caution);
    TextLabel* status_ = new TextLabel("cardStatus", TextStyle::Subtitle);
    TextLabel* subject_ = remark({}, "cardSubject");
    QGridLayout* figures_ = new QGridLayout;
    TextLabel* change_ = new TextLabel("cardChange", TextStyle::Heading);
    QTextBrowser* notes_ = new QTextBrowser;
    QWidget* steps_ = widgetOf(rowOf({}, space::tight));
};

} // namespace kernelscope
