#include "models/saved_job.hpp"

#include "base/includes.hpp"
#include "formats/files.hpp"
#include "jobs/file/job_toml.hpp"

#include <QDir>

namespace kernelscope {
namespace {

/// False for a file that is no job, since any TOML file may lie beside a source.
bool isJobOf(const QFileInfo& source, const QString& jobPath) {
    try {
        const std::string path = jobPath.toStdString();
        const JobFile job = parseJobFile(readTextFile(path, maxJobFileBytes), path);
        return QFileInfo(QString::fromStdString(pathBeside(path, job.sources.back().text))) == source;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

QString jobSavedFor(const QString& sourcePath, const QStringList& recentFiles) {
    const QFileInfo source(sourcePath);
    const QDir folder = source.dir();
    QStringList candidates = QStringList(folder.filePath(source.completeBaseName() + ".toml")) + recentFiles;
    constexpr int mostNeighbours = 200; // Each is read and parsed.
    for (const QString& name : folder.entryList({"*.toml"}, QDir::Files, QDir::Time).mid(0, mostNeighbours)) {
        candidates.append(folder.filePath(name));
    }
    for (const QString& path : candidates) {
        if (path.endsWith(".toml", Qt::CaseInsensitive) && QFileInfo(path).isFile() &&
            isJobOf(source, path)) {
            return path;
        }
    }
    return "";
}

} // namespace kernelscope
