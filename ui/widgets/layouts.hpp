#pragma once

#include "style/sizes.hpp"

#include <QBoxLayout>
#include <QScrollArea>
#include <QSplitter>
#include <QTabWidget>

namespace kernelscope {

/// A widget or a layout in a row or a column, with its share of the spare room.
struct BoxPart {
    BoxPart(QWidget* part, int share = 0) : widget(part), stretch(share) {}
    BoxPart(QLayout* part, int share = 0) : layout(part), stretch(share) {}
    /// An empty part that takes up the spare room.
    static BoxPart gap() { return {static_cast<QWidget*>(nullptr), 1}; }

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch;
};

QBoxLayout* rowOf(std::initializer_list<BoxPart> parts, int spacing = space::normal);
QBoxLayout* columnOf(std::initializer_list<BoxPart> parts, int spacing = space::normal);
QWidget* widgetOf(QLayout* layout);
/// Removes and deletes the layout's widgets. The deletion is deferred, since one may be handling a click.
void emptyOut(QLayout& layout);

/// A scroll area with no frame or background of its own.
QScrollArea* scrolling(QWidget* content);

/// Shows or hides a tab. A hidden tab is also disabled, or Ctrl+Tab would still reach it.
void setTabOffered(QTabWidget& tabs, int tab, bool isOffered);

/// A rounded sheet that sets its content off from the window's background.
class Panel : public QWidget {
    Q_OBJECT

public:
    explicit Panel(QLayout* content = nullptr, int margin = space::normal);

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// A splitter that keeps to its default layout until the user moves it. The window saves its layout under
/// `name`.
class Splitter : public QSplitter {
    Q_OBJECT

public:
    /// Each part has a size in pixels, or 0 if it takes the room that the others leave.
    Splitter(const QString& name, Qt::Orientation orientation,
             std::initializer_list<std::pair<QWidget*, int>> parts);

    void resetSizes();
    void setDefaultSize(int part, int size);
    void restoreSizes(const QByteArray& saved) { isMovedByUser_ = restoreState(saved); }
    [[nodiscard]] bool isMovedByUser() const { return isMovedByUser_; }

protected:
    bool event(QEvent* event) override;

private:
    QList<int> defaults_;
    bool isMovedByUser_ = false;
};

} // namespace kernelscope
