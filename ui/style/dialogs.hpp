#pragma once

#include <QWidget>

namespace kernelscope {

/// Asks for a path to save to, starting in the folder that was used last. `name` is the suggested file name,
/// and `filters` lists the kinds of file as QFileDialog takes them. Empty if the user cancels.
QString askForSavePath(QWidget& window, const QString& title, const QString& name, const QString& filters);

/// One thing that a dialog offers to save.
struct SaveChoice {
    QString filter; ///< As QFileDialog takes it, such as "All 75 rows (*.csv)".
    QString name;   ///< The suggested file name.
};

/// Asks for a path, and which of the `choices` to save there. The first is chosen at the start. Returns the
/// path and the choice's position. The path is empty if the user cancels.
std::pair<QString, std::size_t> askWhatToSave(QWidget& window, const QString& title,
                                              const std::vector<SaveChoice>& choices);

/// Asks whether a job file may run the Python file at `path`.
bool askToRunPython(QWidget& window, const QString& path);

} // namespace kernelscope
