#pragma once

#include "widgets/buttons.hpp"
#include "workspace/page.hpp"

#include <QBoxLayout>

namespace kernelscope {

/// The first screen: the devices that were found, and the ways in.
class StartPage : public Page {
public:
    /// `lessons` goes to that page.
    StartPage(Workspace& workspace, QAction* application, QAction* lessons);

private:
    Tile* tileFor(QAction* action, const QString& title, const QString& description, bool isPrimary = false);
    QWidget* makeExamples();
    void listRecentFiles();

    QBoxLayout* recent_;
};

} // namespace kernelscope
