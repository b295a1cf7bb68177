#pragma once

#include <QMenu>

namespace kernelscope {

/// Adds a menu entry whose tooltip shows its shortcut. Tests find it by `name`.
template <typename Handler>
QAction* addCommand(QMenu& menu, const QString& name, const QString& text, const QKeySequence& shortcut,
                    const Handler& handler) {
    QAction* action = menu.addAction(text, shortcut, &menu, handler);
    action->setObjectName(name);
    action->setToolTip(action->iconText() + (shortcut.isEmpty() ? "" : " (" + shortcut.toString() + ")"));
    return action;
}

} // namespace kernelscope
