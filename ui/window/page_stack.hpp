#pragma once

#include "workspace/page.hpp"

#include <QActionGroup>
#include <QBoxLayout>
#include <QStackedWidget>

namespace kernelscope {

/// The pages, and the rail: the column of buttons at the left that chooses one.
class PageStack : public QWidget {
    Q_OBJECT

public:
    explicit PageStack(Workspace& workspace);

    /// The first page gets the shortcut Ctrl+1, the second Ctrl+2, and so on.
    void addPage(Page* page);
    void showPage(QWidget* page);
    void setPresenting(bool isPresenting);

    [[nodiscard]] Page& current() const { return *static_cast<Page*>(pages_->currentWidget()); }
    /// Null if no page has this name.
    [[nodiscard]] Page* named(const QString& name) const;
    [[nodiscard]] QList<QAction*> pageActions() const { return pageActions_->actions(); }

private:
    Workspace& workspace_;
    /// The action that shows each page, in the order of the pages.
    QActionGroup* pageActions_ = new QActionGroup(this);
    QBoxLayout* buttons_;
    QWidget* rail_;
    QStackedWidget* pages_ = new QStackedWidget;
};

} // namespace kernelscope
