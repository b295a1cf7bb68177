#include "workspace/commands.hpp"

#include "style/icons.hpp"

#include <utility>

namespace kernelscope {

Commands::Commands() {
    for (const CommandSpec& spec : commandSpecs()) {
        auto* action = new QAction(iconNamed(spec.icon), spec.text, this);
        action->setObjectName(spec.name);
        QString toolTip = spec.help;
        if (toolTip.isEmpty()) {
            toolTip = action->iconText(); // the text without its &
        }
        const QString keys = spec.keys;
        if (!keys.isEmpty()) {
            action->setShortcuts(QKeySequence::listFromString(keys));
            toolTip += " (" + action->shortcut().toString() + ')';
        }
        action->setToolTip(toolTip);
        actions_[spec.command] = action;
        connect(action, &QAction::triggered, this, [this, command = spec.command] { perform(command); });
    }
}

void Commands::offer(QWidget* page, Command command, std::function<void()> perform,
                     std::function<bool()> isPossible) {
    offers_.emplace(command, Offer{page, std::move(perform), std::move(isPossible)});
}

void Commands::setCurrentPage(const QWidget* page) {
    currentPage_ = page;
    update();
}

const Commands::Offer* Commands::offerOfPage(Command command, const QWidget* page) const {
    const auto [first, last] = offers_.equal_range(command);
    for (auto entry = first; entry != last; ++entry) {
        if (entry->second.page == page) {
            return &entry->second;
        }
    }
    return nullptr;
}

const Commands::Offer* Commands::offerOf(Command command) const {
    if (const Offer* ofCurrentPage = offerOfPage(command, currentPage_)) {
        return ofCurrentPage;
    }
    if (const Offer* ofWindow = offerOfPage(command, /*page=*/nullptr)) {
        return ofWindow;
    }
    if (leadsToItsPage(command) && offers_.contains(command)) {
        return &offers_.lower_bound(command)->second;
    }
    return nullptr;
}

void Commands::update() {
    for (const auto& [command, action] : actions_) {
        const Offer* offer = offerOf(command);
        action->setEnabled(offer != nullptr && (!offer->isPossible || offer->isPossible()));
    }
    assignSaveKey();
}

// Ctrl+S saves the open kernel while its page is shown, wherever the focus is. Otherwise it exports the
// results. Only one action may have the key at a time, or Qt would trigger neither.
void Commands::assignSaveKey() {
    QAction* withKey = actions_.at(Command::ExportCsv);
    QAction* withoutKey = actions_.at(Command::SaveKernel);
    // Only the Kernel page offers this command.
    const bool isOnKernelPage = offerOfPage(Command::SaveKernel, currentPage_) != nullptr;
    if (isOnKernelPage && actions_.at(Command::SaveKernel)->isEnabled()) {
        std::swap(withKey, withoutKey);
    }
    withoutKey->setShortcuts(QList<QKeySequence>());
    withKey->setShortcut(QKeySequence("Ctrl+S"));
}

void Commands::perform(Command command) {
    if (const Offer* offer = offerOf(command)) {
        if (offer->page != nullptr && offer->page != currentPage_) {
            emit pageWanted(offer->page);
        }
        guarded(offer->perform);
    }
}

void Commands::guarded(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        emit failed(error.diagnostic());
    }
    update();
}

QList<QAction*> Commands::actionsOf(std::initializer_list<Command> commands) const {
    QList<QAction*> actions;
    for (const Command command : commands) {
        actions.append(actions_.at(command));
    }
    return actions;
}

} // namespace kernelscope

#include "moc_commands.cpp"
