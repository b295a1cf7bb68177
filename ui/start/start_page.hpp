#pragma once

#include "widgets/buttons.hpp"
#include "workspace/page.hpp"

#include <QBoxLayout>

namespace kernelscope {

/// The first screen: the devices that were found, and a tile for each of the main tasks.
class StartPage : public Page {
public:
    /// `application` and `lessons` are actions that show those pages.
    StartPage(Workspace& workspace, QAction* application, QAction* lessons);

private:
    /// A tile that triggers the action, and is enabled whenever the action is.
    Tile* tileFor(QAction* action, const QString& title, const QString& description, bool isPrimary = false);
    QWidget* makeExamples();
    void listRecentFiles();

    /// Holds a button for each recent file.
    QBoxLayout* recent_;
};

} // namespace kernelscope
