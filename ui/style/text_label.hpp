#pragma once

#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/theme.hpp"

#include <QApplication>

namespace kernelscope {

/// Plain text in one of the type sizes and, optionally, the colour of a tone. It follows changes of the theme
/// and of the text size.
class TextLabel : public QLabel {
public:
    /// `name` is the object's name, by which tests find it, and not its text.
    explicit TextLabel(const QString& name, TextStyle style = TextStyle::Body, std::optional<Tone> tone = {})
        : style_(style), tone_(tone) {
        makePlain(*this, name);
        restyle();
    }

    void setTone(std::optional<Tone> tone) {
        tone_ = tone;
        restyle();
    }

    /// Sets the text. The label is hidden if the text is empty, so that it leaves no gap, and shown
    /// otherwise.
    void showText(const QString& text) {
        setText(text);
        setVisible(!text.isEmpty());
    }

protected:
    bool event(QEvent* event) override {
        const bool isHandled = QLabel::event(event);
        if (event->type() == QEvent::PaletteChange || event->type() == QEvent::ApplicationFontChange) {
            restyle();
        }
        return isHandled;
    }

private:
    void restyle() {
        if (style_ != TextStyle::Body) {
            setFont(fontOf(style_));
        }
        QColor colour = palette().color(QPalette::Active, QPalette::Text);
        if (tone_) {
            colour = toneColour(*tone_, palette());
        }
        // Setting the palette calls this function again through event(), so set it only if it would change.
        if (colour != palette().color(QPalette::Active, QPalette::WindowText)) {
            QPalette own;
            own.setColor(QPalette::WindowText, colour);
            setPalette(own);
        }
    }

    TextStyle style_;
    std::optional<Tone> tone_;
};

inline TextLabel* heading(const QString& text, TextStyle style = TextStyle::Heading) {
    auto* label = new TextLabel({}, style);
    label->setText(text);
    label->setWordWrap(false);
    return label;
}

/// Quiet text that explains something nearby.
inline TextLabel* remark(const QString& text, const QString& name = {}) {
    auto* label = new TextLabel(name, TextStyle::Body, Tone::Neutral);
    label->setText(text);
    return label;
}

} // namespace kernelscope
