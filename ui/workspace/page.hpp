#pragma once

#include "workspace/workspace.hpp"

namespace kernelscope {

/// One of the window's pages. It arranges its own widgets, and carries out the commands that it offers.
class Page : public QWidget {
public:
    /// `name` is what --page takes.
    Page(Workspace& workspace, const QString& name, QString title, QString iconName)
        : workspace_(workspace), name_(name), title_(std::move(title)), iconName_(std::move(iconName)) {
        setObjectName(name);
    }

    [[nodiscard]] const QString& name() const { return name_; }
    [[nodiscard]] const QString& title() const { return title_; }
    [[nodiscard]] const QString& iconName() const { return iconName_; }
    [[nodiscard]] Workspace& workspace() const { return workspace_; }

    /// Whether the page is running something on a device, which would disturb another page's timing.
    [[nodiscard]] virtual bool usesDevices() const { return false; }
    /// Whether the page has any work under way, on a device or not.
    [[nodiscard]] virtual bool isBusy() const { return usesDevices(); }
    /// Stops the page's work. The window calls it on every page, whether that has any or not.
    virtual void cancel() {}
    /// While presenting, a page hides what an audience need not see.
    virtual void setPresenting(bool /*isPresenting*/) {}

    /// Says what the command does while this page is current. See Commands::offer().
    void offer(Command command, std::function<void()> perform, std::function<bool()> isPossible = {}) {
        workspace_.commands.offer(this, command, std::move(perform), std::move(isPossible));
    }
    [[nodiscard]] QAction* action(Command command) const { return workspace_.commands[command]; }

private:
    Workspace& workspace_;
    QString name_;
    QString title_;
    QString iconName_;
};

} // namespace kernelscope
