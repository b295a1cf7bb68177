#pragma once

#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QEvent>
#include <QLabel>

namespace kernelscope {

/// Plain text in the colour of a tone, whatever the theme.
class ToneLabel : public QLabel {
public:
    ToneLabel(const QString& name, Tone tone) : tone_(tone) {
        makePlain(*this, name);
        recolour();
    }

    void setTone(Tone tone) {
        tone_ = tone;
        recolour();
    }

protected:
    void changeEvent(QEvent* event) override {
        QLabel::changeEvent(event);
        if (event->type() == QEvent::PaletteChange) {
            recolour();
        }
    }

private:
    void recolour() {
        if (const QColor colour = toneColour(tone_, palette());
            colour != palette().color(QPalette::WindowText)) {
            QPalette own;
            own.setColor(QPalette::WindowText, colour);
            setPalette(own);
        }
    }

    Tone tone_;
};

} // namespace kernelscope
