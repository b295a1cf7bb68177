#include "window/page_stack.hpp"

#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {

PageStack::PageStack(Workspace& workspace)
    : workspace_(workspace),
      buttons_(columnOf(
          {BoxPart::gap(), new ActionButton(workspace.commands[Command::Present], ActionButton::Look::Rail)},
          space::tight)),
      rail_(widgetOf(buttons_)) {
    setLayout(rowOf({rail_, {pages_, 1}}));
    setContentsMargins(space::normal, space::normal, space::normal, 0);
    // A command that another page carries out brings that page to the front first.
    connect(&workspace.commands, &Commands::pageWanted, this, &PageStack::showPage);
}

void PageStack::addPage(Page* page) {
    QAction* showAction = localAction(*this, page->name() + "Page", page->iconName(), page->title(),
                                      [this, page] { showPage(page); });
    showAction->setCheckable(true);
    showAction->setShortcut(QKeySequence(QString("Ctrl+%1").arg(pages_->count() + 1)));
    showAction->setToolTip(page->title() + " (" + showAction->shortcut().toString() + ')');
    pageActions_->addAction(showAction);
    // The button goes after those of the earlier pages, and so above the gap and the Present button.
    buttons_->insertWidget(pages_->count(), new ActionButton(showAction, ActionButton::Look::Rail));
    pages_->addWidget(page);
    workspace_.pages.push_back(page);
}

void PageStack::showPage(QWidget* page) {
    // A hidden page must not keep the window from getting as small as the current one allows.
    for (Page* each : workspace_.pages) {
        const auto policy = each == page ? QSizePolicy::Preferred : QSizePolicy::Ignored;
        each->setSizePolicy(policy, policy);
    }
    pages_->setCurrentWidget(page);
    pageActions_->actions().at(pages_->currentIndex())->setChecked(true);
    workspace_.commands.setCurrentPage(page);
    page->setFocus();
}

void PageStack::setPresenting(bool isPresenting) {
    rail_->setVisible(!isPresenting);
    layout()->setContentsMargins(0, 0, 0, isPresenting ? space::normal : 0);
    for (Page* page : workspace_.pages) {
        page->setPresenting(isPresenting);
    }
}

Page* PageStack::named(const QString& name) const {
    for (Page* page : workspace_.pages) {
        if (page->name() == name) {
            return page;
        }
    }
    return nullptr;
}

} // namespace kernelscope

#include "moc_page_stack.cpp"
