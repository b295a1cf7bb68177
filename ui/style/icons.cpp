#include "style/icons.hpp"

#include <QApplication>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace kernelscope {
namespace {

QPixmap transparentPixmap(QSize size) {
    QPixmap pixmap(size);
    pixmap.fill(Qt::transparent);
    return pixmap;
}

/// Draws an icon from the icon font each time it is needed, in the colours of the current theme.
class GlyphEngine : public QIconEngine {
public:
    explicit GlyphEngine(QString name) : name_(std::move(name)) {}

    void paint(QPainter* painter, const QRect& place, QIcon::Mode mode, QIcon::State /*state*/) override {
        // QIcon::Selected needs no branch. A selected row is only tinted, so the normal text colour stays
        // legible on it.
        const QPalette palette = QApplication::palette();
        QColor colour = palette.color(QPalette::Active, QPalette::Text);
        if (mode == QIcon::Disabled) {
            colour = palette.color(QPalette::Disabled, QPalette::Text);
        } else if (mode == QIcon::Active) {
            colour = palette.color(QPalette::Active, QPalette::HighlightedText);
        }
        paintIcon(*painter, place, name_, colour);
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap = transparentPixmap(size);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }
    QString iconName() override { return name_; }
    [[nodiscard]] QIconEngine* clone() const override { return new GlyphEngine(name_); }

private:
    QString name_;
};

} // namespace

QIcon iconNamed(const QString& name) {
    return QIcon(new GlyphEngine(name));
}

// The font has a ligature for each icon's name, so drawing the name as text draws the icon.
void paintIcon(QPainter& painter, const QRect& place, const QString& name, const QColor& colour) {
    static const QStringList families = QFontDatabase::applicationFontFamilies(
        QFontDatabase::addApplicationFont(":/MaterialIcons-Regular.ttf"));
    QFont font(families);
    font.setPixelSize(std::max(place.height(), 1));
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    painter.save();
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(place, Qt::AlignCenter, name);
    painter.restore();
}

QIcon applicationIcon() {
    QPixmap pixmap = transparentPixmap({128, 128});
    QPainter painter(&pixmap);
    QSvgRenderer(QString(":/kernelscope.svg")).render(&painter);
    painter.end();
    return pixmap;
}

} // namespace kernelscope
