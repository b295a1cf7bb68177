#include "widgets/buttons.hpp"

#include "style/icons.hpp"
#include "style/sizes.hpp"
#include "style/theme.hpp"

#include <QKeyEvent>
#include <QMenu>
#include <QPainter>

namespace kernelscope {
namespace {

/// Draws a button's rounded face, and returns the colour for its text.
QColor paintFace(QPainter& painter, const QAbstractButton& button, bool isPrimary, bool hasOutline) {
    const QPalette& colours = button.palette();
    const bool isFilled = isPrimary && button.isEnabled();
    const QColor ink = isFilled ? colours.color(QPalette::Active, QPalette::HighlightedText)
                                : colours.color(QPalette::ButtonText);
    const auto fill = [&](const QColor& colour, const QPen& outline) {
        painter.setPen(outline);
        painter.setBrush(colour);
        painter.drawRoundedRect(QRectF(button.rect()).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius,
                                cornerRadius);
    };
    painter.setRenderHint(QPainter::Antialiasing);
    if (isFilled) {
        fill(colours.color(QPalette::Active, QPalette::Highlight), Qt::NoPen);
    } else if (hasOutline || isPrimary) {
        fill(colours.color(QPalette::Active, QPalette::Base), lineColour(colours));
    }
    if (button.isEnabled() && (button.underMouse() || button.isDown() || button.isChecked())) {
        QColor wash = isFilled ? ink : accentColour(colours);
        wash.setAlpha(button.isDown() || button.isChecked() ? 48 : 24);
        fill(wash, Qt::NoPen);
    }
    return ink;
}

} // namespace

ActionButton::ActionButton(QAction* action, Look look) : look_(look) {
    setDefaultAction(action);
    setPopupMode(InstantPopup);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(look == Look::Rail ? QSizePolicy::Minimum : QSizePolicy::Maximum, QSizePolicy::Fixed);
    if (!action->isVisible()) {
        hide();
    }
    connect(action, &QAction::visibleChanged, this, [this, action] { setVisible(action->isVisible()); });
}

int ActionButton::iconSide() const {
    return fontMetrics().height() * (look_ == Look::Rail ? 7 : 5) / 4;
}

QString ActionButton::caption() const {
    return defaultAction()->iconText() + (QMenu::menuInAction(defaultAction()) != nullptr ? " ▾" : "");
}

QSize ActionButton::sizeHint() const {
    const int textWidth = fontMetrics().horizontalAdvance(caption()) + 1;
    if (look_ == Look::Rail) {
        return {textWidth + space::normal, iconSide() + fontMetrics().height() + space::wide};
    }
    if (look_ == Look::IconOnly) {
        return {iconSide() + space::normal, iconSide() + space::normal};
    }
    return {iconSide() + textWidth + space::tight + (2 * space::normal),
            iconSide() + space::normal + space::tight};
}

// In a narrow window, a flat button gives up its text.
QSize ActionButton::minimumSizeHint() const {
    return look_ == Look::Flat ? QSize(iconSide() + (2 * space::normal), sizeHint().height()) : sizeHint();
}

void ActionButton::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor ink = paintFace(painter, *this, look_ == Look::Primary, look_ == Look::Outlined);
    QRect symbol(space::normal - 1, (height() - iconSide()) / 2, iconSide(), iconSide());
    QRect words = rect().adjusted(symbol.right() + 1 + space::tight, 0, -space::tight, 0);
    if (look_ == Look::Rail || look_ == Look::IconOnly) {
        symbol.moveLeft((width() - iconSide()) / 2);
    }
    if (look_ == Look::Rail) {
        symbol.moveTop(space::normal);
        words = rect().adjusted(0, symbol.bottom(), 0, -space::tight);
    }
    paintIcon(painter, symbol, icon().name(), isChecked() && isEnabled() ? accentColour(palette()) : ink);
    if (look_ != Look::IconOnly) {
        painter.setPen(ink);
        painter.drawText(words, look_ == Look::Rail ? Qt::AlignCenter : Qt::AlignVCenter,
                         fontMetrics().elidedText(caption(), Qt::ElideRight, words.width()));
    }
}

Tile::Tile(QString iconName, const QString& title, const QString& description, bool isPrimary)
    : iconName_(std::move(iconName)), isPrimary_(isPrimary) {
    setText(title);
    setDescription(description);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Tile::setDescription(const QString& description) {
    setAccessibleDescription(description);
    update();
}

QSize Tile::sizeHint() const {
    const int line = fontMetrics().height();
    return {18 * line, (line * (isPrimary_ ? 8 : 7) / 2) + (isPrimary_ ? space::page : space::wide)};
}

void Tile::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor ink = paintFace(painter, *this, isPrimary_, true);
    const bool isPlain = isEnabled() && !isPrimary_;
    const int side = fontMetrics().height() * (isPrimary_ ? 7 : 5) / 2;
    paintIcon(painter, {space::wide, (height() - side) / 2, side, side}, iconName_,
              isPlain ? accentColour(palette()) : ink);

    const QRect room = rect().adjusted(side + space::wide + space::wide, 0, -space::normal, 0);
    const QFont titleFont = fontOf(isPrimary_ ? TextStyle::Title : TextStyle::Subtitle);
    const QFontMetrics titleMetrics(titleFont);
    // Tiles in a row keep their titles level, whatever the length of their descriptions.
    const int below =
        isPrimary_ ? fontMetrics().boundingRect(room, Qt::TextWordWrap, accessibleDescription()).height()
                   : 2 * fontMetrics().height();
    const QString description =
        isPrimary_ ? accessibleDescription()
                   : fontMetrics().elidedText(accessibleDescription(), Qt::ElideRight, room.width() * 7 / 4);
    const int top = std::max((height() - titleMetrics.height() - space::tight - below) / 2, space::tight);
    painter.setPen(isPlain ? toneColour(Tone::Neutral, palette()) : ink);
    painter.drawText(room.adjusted(0, top + titleMetrics.height() + space::tight, 0, 0), Qt::TextWordWrap,
                     description);
    painter.setPen(ink);
    painter.setFont(titleFont);
    painter.drawText(room.adjusted(0, top, 0, 0), 0,
                     titleMetrics.elidedText(text(), Qt::ElideRight, room.width()));
}

void Tile::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        return click();
    }
    QAbstractButton::keyPressEvent(event);
}

QAction* localAction(QObject& owner, const QString& name, const QString& iconName, const QString& text,
                     const std::function<void()>& handler) {
    auto* action = new QAction(iconNamed(iconName), text, &owner);
    action->setObjectName(name);
    QObject::connect(action, &QAction::triggered, &owner, handler);
    return action;
}

} // namespace kernelscope

#include "moc_buttons.cpp"
