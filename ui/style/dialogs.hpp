#pragma once

#include <QWidget>

namespace kernelscope {

/// Asks for a path to save to, starting in the folder that was used last. `name` is the suggested file name,
/// and `filters` lists the kinds of file as QFileDialog takes them. Empty if the user cancels.
QString askForSavePath(QWidget& window, const QString& title, const QString& name, const QString& filters);

/// Asks whether a job file may run the Python file at `path`.
bool askToRunPython(QWidget& window, const QString& path);

} // namespace kernelscope
