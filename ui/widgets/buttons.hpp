#pragma once

#include <QAction>
#include <QToolButton>

namespace kernelscope {

/// A button with an action's icon and text. If the action has a menu, a click opens it.
class ActionButton : public QToolButton {
    Q_OBJECT

public:
    enum class Look : std::uint8_t {
        Primary, ///< The one thing that the user most likely wants.
        Outlined,
        Flat,
        IconOnly,
        Rail ///< For the bar of pages at the window's side. The icon stands above the text.
    };

    explicit ActionButton(QAction* action, Look look = Look::Flat);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// The width and height of the icon, in pixels.
    [[nodiscard]] int iconSide() const;
    [[nodiscard]] QString caption() const;

    Look look_;
};

/// A large button with an icon, a title and a sentence about it.
class Tile : public QAbstractButton {
public:
    Tile(QString iconName, const QString& title, const QString& description, bool isPrimary = false);

    void setDescription(const QString& description);
    void setIconName(QString iconName) {
        iconName_ = std::move(iconName);
        update();
    }
    [[nodiscard]] QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString iconName_;
    bool isPrimary_;
};

/// Makes an action that belongs to one widget, not to the window's menus. Tests find it by `name`.
QAction* localAction(QObject& owner, const QString& name, const QString& iconName, const QString& text,
                     const std::function<void()>& handler);

} // namespace kernelscope
