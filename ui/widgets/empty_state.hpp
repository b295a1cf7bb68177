#pragma once

#include <QWidget>

namespace kernelscope {

/// A placeholder for a view that has nothing to show yet. It says what to do, with a button for each action.
/// The first action gets the primary button.
QWidget* emptyState(const QString& iconName, const QString& title, const QString& advice,
                    const QList<QAction*>& actions);

} // namespace kernelscope
