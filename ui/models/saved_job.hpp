#pragma once

#include <QStringList>

namespace kernelscope {

/// Looks for the job file whose edited source is the file at `sourcePath`: first beside it under the same
/// name, then among `recentFiles`, and then among the job files beside it, from the newest on. Empty if there
/// is none.
QString jobSavedFor(const QString& sourcePath, const QStringList& recentFiles);

} // namespace kernelscope
