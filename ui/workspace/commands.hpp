#pragma once

#include "base/errors.hpp"
#include "workspace/command_list.hpp"

#include <QAction>
#include <QWidget>

#include <functional>
#include <map>

namespace kernelscope {

/// Holds one action for each command. Pages and the window make "offers", which say what a command does, and
/// a triggered action calls the offer that applies. So F5 means "run" on every page, and each page decides
/// what that is.
class Commands : public QObject {
    Q_OBJECT

public:
    Commands();

    /// Says what the command does while `page` is current. With a null `page`, the offer holds on every page
    /// that makes none of its own. `perform` may throw InputError. `isPossible` enables the action; without
    /// it, the action is always enabled.
    void offer(QWidget* page, Command command, std::function<void()> perform,
               std::function<bool()> isPossible = {});
    /// Call it before the pages are destroyed, since the offers refer to them.
    void withdrawOffers() { offers_.clear(); }
    void setCurrentPage(const QWidget* page);
    /// Enables the actions that are possible now.
    void update();
    /// Runs `work`, and emits failed() for any InputError that it throws. Then updates the actions.
    void guarded(const std::function<void()>& work);

    [[nodiscard]] QAction* operator[](Command command) const { return actions_.at(command); }
    [[nodiscard]] QList<QAction*> actionsOf(std::initializer_list<Command> commands) const;

signals:
    /// A command is about to be carried out by a page that is not the current one, so show that page.
    void pageWanted(QWidget* page);
    void failed(const kernelscope::Diagnostic& error);

private:
    struct Offer {
        QWidget* page;
        std::function<void()> perform;
        std::function<bool()> isPossible;
    };

    /// The offer that `page` has made, or the window's if `page` is null. Null if there is none.
    [[nodiscard]] const Offer* offerOfPage(Command command, const QWidget* page) const;
    /// The offer that applies now: the current page's, or else the window's. Failing those, a command that
    /// leadsToItsPage() takes the first offer that any page made. Null if none applies.
    [[nodiscard]] const Offer* offerOf(Command command) const;
    void perform(Command command);
    /// Gives Ctrl+S to either Save, for the kernel, or Export CSV.
    void assignSaveKey();

    std::map<Command, QAction*> actions_;
    std::multimap<Command, Offer> offers_;
    const QWidget* currentPage_ = nullptr;
};

} // namespace kernelscope
