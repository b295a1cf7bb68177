#pragma once

#include "style/sizes.hpp"

#include <QBoxLayout>
#include <QScrollArea>
#include <QSplitter>
#include <QTabWidget>

namespace kernelscope {

/// A widget or a layout in a row or a column. `stretch` is Qt's stretch factor, which divides the spare
/// space: in `rowOf({{field, 1}, button})`, the field takes all of it.
struct BoxPart {
    BoxPart(QWidget* part, int stretchFactor = 0) : widget(part), stretch(stretchFactor) {}
    BoxPart(QLayout* part, int stretchFactor = 0) : layout(part), stretch(stretchFactor) {}
    /// An empty part that takes up the spare room.
    static BoxPart gap() { return {static_cast<QWidget*>(nullptr), 1}; }

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch;
};

/// A layout without margins that holds the parts from left to right. `spacing` is in pixels.
QBoxLayout* rowOf(std::initializer_list<BoxPart> parts, int spacing = space::normal);
/// Like rowOf(), from top to bottom.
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

/// A splitter that keeps to its default sizes until the user moves it. The window saves the sizes under the
/// `name` that the constructor is given.
class Splitter : public QSplitter {
    Q_OBJECT

public:
    /// Each part has a size in pixels, or 0 if it takes the room that the others leave. At least one must
    /// have 0. Only the parts with a size can be collapsed.
    Splitter(const QString& name, Qt::Orientation orientation,
             std::initializer_list<std::pair<QWidget*, int>> parts);

    /// Goes back to the default sizes, and forgets that the user moved the splitter.
    void resetSizes();
    void setDefaultSize(int part, int size);
    /// Applies the result of saveState(). Restored sizes count as the user's own.
    void restoreSizes(const QByteArray& saved) { isMovedByUser_ = restoreState(saved); }
    [[nodiscard]] bool isMovedByUser() const { return isMovedByUser_; }

protected:
    bool event(QEvent* event) override;

private:
    QList<int> defaults_;
    bool isMovedByUser_ = false;
};

} // namespace kernelscope
