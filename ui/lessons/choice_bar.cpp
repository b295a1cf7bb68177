#include "lessons/choice_bar.hpp"

#include "lines/fitted_font.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "widgets/layouts.hpp"

#include <QAbstractButton>
#include <QPainter>

namespace kernelscope {
namespace {

/// A button on a ground of its tone's colour.
class ChoiceButton : public QAbstractButton {
public:
    ChoiceButton(const QString& text, std::optional<Tone> tone) : tone_(tone) {
        setText(text);
        setFocusPolicy(Qt::NoFocus); // The arrow keys go through the lesson.
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    }

    [[nodiscard]] QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance(text()) + (2 * space::wide),
                fontMetrics().height() + space::wide};
    }
    [[nodiscard]] QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QColor border = underMouse() ? accentColour(palette()) : lineColour(palette());
        QColor ground = palette().color(QPalette::Base);
        if (tone_) {
            border = toneColour(*tone_, palette());
            ground = tinted(ground, border, 0.18F);
        }
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(border, 2));
        painter.setBrush(ground);
        painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), cornerRadius, cornerRadius);
        painter.setFont(scaledFont(*this, scaleToFit(*this, text(), width() - space::wide, height())));
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(rect(), Qt::AlignCenter, text());
    }

    std::optional<Tone> tone_;
};

} // namespace

ChoiceBar::ChoiceBar() : row_(rowOf({})) {
    setLayout(row_);
}

void ChoiceBar::showChoices(const std::vector<std::string>& choices, std::optional<std::size_t> picked,
                            std::optional<std::size_t> right) {
    emptyOut(*row_);
    setVisible(!choices.empty());
    for (std::size_t choice = 0; choice < choices.size(); ++choice) {
        const QChar letter(static_cast<char>('A' + choice));
        QString text = QString(letter) + "   " + qt(choices[choice]);
        std::optional<Tone> tone;
        if (choice == right) {
            tone = Tone::Good;
        } else if (choice == picked) {
            tone = right ? Tone::Bad : Tone::Neutral;
        }
        if (tone && right) {
            text += "  " + toneSymbol(*tone);
        }
        auto* button = new ChoiceButton(text, tone);
        button->setObjectName(QString("choice") + letter);
        connect(button, &QAbstractButton::clicked, this, [this, choice] { emit this->picked(choice); });
        row_->addWidget(button);
    }
}

} // namespace kernelscope

#include "moc_choice_bar.cpp"
