#pragma once

#include "window/page_stack.hpp"

#include <QMainWindow>
#include <QMenu>

namespace kernelscope {

/// Sets and remembers the window's theme, text size and layout, and switches to presenting in full screen.
class Appearance : public QObject {
public:
    /// Offers its commands. Unless the window is unattended, restores its saved geometry and splitters.
    Appearance(QMainWindow& window, Workspace& workspace, PageStack& pages);

    /// It also applies the saved theme.
    void addThemeMenu(QMenu& parent);
    /// The page that was current when the window last closed.
    [[nodiscard]] static QString lastPage();
    /// Ends presenting, and stores the window's geometry, its current page and its splitters.
    void save();

private:
    void restore();
    void setPresenting(bool isPresenting);
    /// Sets the user's text scale, and applies it. While presenting, the text is enlarged to suit the screen.
    void scaleText(double scale);

    QMainWindow& window_;
    PageStack& pages_;
    QAction& present_;
};

} // namespace kernelscope
