#pragma once

#include "workspace/workspace.hpp"

namespace kernelscope {

/// One of the window's pages. It arranges its own widgets, and carries out the commands that it offers.
class Page : public QWidget {
public:
    /// `name` is what --page takes.
    Page(Workspace& workspace, const QString& name, QString title, QString iconName)
        : workspace_(workspace), title_(std::move(title)), iconName_(std::move(iconName)) {
        setObjectName(name);
    }

    [[nodiscard]] const QString& title() const { return title_; }
    [[nodiscard]] const QString& iconName() const { return iconName_; }
    [[nodiscard]] Workspace& workspace() const { return workspace_; }

    [[nodiscard]] virtual bool usesDevices() const { return false; }
    /// Also true for work that does not disturb a timing.
    [[nodiscard]] virtual bool isBusy() const { return usesDevices(); }
    virtual void cancel() {}
    /// Leaves only what an audience should see.
    virtual void setPresenting(bool /*isPresenting*/) {}

    void offer(Command command, std::function<void()> perform, std::function<bool()> isPossible = {}) {
        workspace_.commands.offer(this, command, std::move(perform), std::move(isPossible));
    }
    [[nodiscard]] QAction* action(Command command) const { return workspace_.commands[command]; }

private:
    Workspace& workspace_;
    QString title_;
    QString iconName_;
};

} // namespace kernelscope
