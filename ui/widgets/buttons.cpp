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
    QColor ink = colours.color(QPalette::ButtonText);
    if (isFilled) {
        ink = colours.color(QPalette::Active, QPalette::HighlightedText);
    }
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
    // A translucent layer shows that the button is under the mouse, and a stronger one that it is pressed.
    const bool isPressed = button.isDown() || button.isChecked();
    if (button.isEnabled() && (button.underMouse() || isPressed)) {
        QColor overlay = isFilled ? ink : accentColour(colours);
        overlay.setAlpha(isPressed ? 48 : 24);
        fill(overlay, Qt::NoPen);
    }
    return ink;
}

/// The sizes in which a primary tile differs from the others. A half line is half the font's height.
struct TileSizes {
    int heightInHalfLines;
    int iconInHalfLines;
    int padding;
    TextStyle title;
};

TileSizes tileSizes(bool isPrimary) {
    if (isPrimary) {
        return {
            .heightInHalfLines = 8, .iconInHalfLines = 7, .padding = space::page, .title = TextStyle::Title};
    }
    return {
        .heightInHalfLines = 7, .iconInHalfLines = 5, .padding = space::wide, .title = TextStyle::Subtitle};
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
    if (look_ == Look::Rail) {
        return fontMetrics().height() * 7 / 4;
    }
    return fontMetrics().height() * 5 / 4;
}

QString ActionButton::caption() const {
    QString label = defaultAction()->iconText();
    if (QMenu::menuInAction(defaultAction()) != nullptr) {
        label += " ▾";
    }
    return label;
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
    if (look_ == Look::Flat) {
        return {iconSide() + (2 * space::normal), sizeHint().height()};
    }
    return sizeHint();
}

void ActionButton::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor ink = paintFace(painter, *this, /*isPrimary=*/look_ == Look::Primary,
                                 /*hasOutline=*/look_ == Look::Outlined);
    // The icon is at the left with the text beside it, unless the look centres the icon.
    QRect iconRect(space::normal - 1, (height() - iconSide()) / 2, iconSide(), iconSide());
    QRect textRect = rect().adjusted(iconRect.right() + 1 + space::tight, 0, -space::tight, 0);
    Qt::AlignmentFlag alignment = Qt::AlignVCenter;
    if (look_ == Look::Rail || look_ == Look::IconOnly) {
        iconRect.moveLeft((width() - iconSide()) / 2);
    }
    if (look_ == Look::Rail) {
        iconRect.moveTop(space::normal);
        textRect = rect().adjusted(0, iconRect.bottom(), 0, -space::tight);
        alignment = Qt::AlignCenter;
    }
    QColor iconColour = ink;
    if (isChecked() && isEnabled()) {
        iconColour = accentColour(palette());
    }
    paintIcon(painter, iconRect, icon().name(), iconColour);
    if (look_ != Look::IconOnly) {
        painter.setPen(ink);
        painter.drawText(textRect, alignment,
                         fontMetrics().elidedText(caption(), Qt::ElideRight, textRect.width()));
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
    // paintEvent() reads the description back from here.
    setAccessibleDescription(description);
    update();
}

QSize Tile::sizeHint() const {
    const int line = fontMetrics().height();
    const TileSizes sizes = tileSizes(isPrimary_);
    return {18 * line, (line * sizes.heightInHalfLines / 2) + sizes.padding};
}

void Tile::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor ink = paintFace(painter, *this, isPrimary_, /*hasOutline=*/true);
    QColor iconColour = ink;
    QColor descriptionColour = ink;
    if (isEnabled() && !isPrimary_) {
        iconColour = accentColour(palette());
        descriptionColour = toneColour(Tone::Neutral, palette());
    }
    const TileSizes sizes = tileSizes(isPrimary_);
    const int side = fontMetrics().height() * sizes.iconInHalfLines / 2;
    paintIcon(painter, {space::wide, (height() - side) / 2, side, side}, iconName_, iconColour);

    // Right of the icon, the title stands above the description, and the two are centred vertically.
    const QRect textArea = rect().adjusted(side + space::wide + space::wide, 0, -space::normal, 0);
    const QFont titleFont = fontOf(sizes.title);
    const QFontMetrics titleMetrics(titleFont);
    QString description = accessibleDescription();
    int descriptionHeight = 0;
    if (isPrimary_) {
        descriptionHeight = fontMetrics().boundingRect(textArea, Qt::TextWordWrap, description).height();
    } else {
        // Every description gets two lines, so that the titles of tiles in a row are level.
        descriptionHeight = 2 * fontMetrics().height();
        // Allow a little less than two lines' width, since wrapping wastes some.
        description = fontMetrics().elidedText(description, Qt::ElideRight, textArea.width() * 7 / 4);
    }
    const int top =
        std::max((height() - titleMetrics.height() - space::tight - descriptionHeight) / 2, space::tight);
    painter.setPen(descriptionColour);
    painter.drawText(textArea.adjusted(0, top + titleMetrics.height() + space::tight, 0, 0), Qt::TextWordWrap,
                     description);
    painter.setPen(ink);
    painter.setFont(titleFont);
    painter.drawText(textArea.adjusted(0, top, 0, 0), /*flags=*/0,
                     titleMetrics.elidedText(text(), Qt::ElideRight, textArea.width()));
}

void Tile::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        click();
    } else {
        QAbstractButton::keyPressEvent(event);
    }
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
