#include "models/recent_files.hpp"

#include <QFileInfo>
#include <QSettings>

namespace kernelscope {
namespace {

constexpr auto recentFilesKey = "v1/recentFiles";
constexpr int mostRecentFiles = 8;

} // namespace

void RecentFiles::add(const QString& path) {
    if (!isEnabled) {
        return;
    }
    QStringList all = QStringList(QFileInfo(path).absoluteFilePath()) + paths();
    all.removeDuplicates();
    QSettings().setValue(recentFilesKey, all.mid(0, mostRecentFiles));
    emit changed();
}

QStringList RecentFiles::paths() {
    QStringList all = QSettings().value(recentFilesKey).toStringList();
    all.removeIf([](const QString& path) { return !QFileInfo(path).isFile(); });
    return all;
}

} // namespace kernelscope

#include "moc_recent_files.cpp"
