#pragma once

#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QEvent>
#include <QLabel>

namespace kernelscope {

/// Plain text in the colour of a status, whatever the theme.
class StatusLabel : public QLabel {
public:
    StatusLabel(const QString& name, Status status) : status_(status) {
        makePlain(*this, name);
        recolour();
    }

    void setStatus(Status status) {
        status_ = status;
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
        if (const QColor colour = statusColour(status_, palette());
            colour != palette().color(QPalette::WindowText)) {
            QPalette own;
            own.setColor(QPalette::WindowText, colour);
            setPalette(own);
        }
    }

    Status status_;
};

} // namespace kernelscope
