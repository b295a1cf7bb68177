#include "recording/control/capture_folder.hpp"

#include "base/language.hpp"
#include "base/system.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"
#include "recording/file_format.hpp"

#include <QDirIterator>
#include <QScopeGuard>

#include <set>

namespace kernelscope {
namespace {

constexpr auto captureMark = "# Captured from a program";

/// The names of the .npy files in `folder` that belong to the job with this text.
QStringList dataFilesOf(const QDir& folder, const std::string& stem, std::string_view jobText) {
    QStringList names = folder.entryList({QString::fromStdString(stem + "-*.npy")}, QDir::Files, QDir::Name);
    names.removeIf(
        [&](const QString& name) { return jobText.find(name.toStdString()) == std::string::npos; });
    return names;
}

/// Returns the second line of a captured job. It holds a hash of all that a user might edit, so that a later
/// capture does not replace edits.
std::string hashLineOf(const QDir& folder, const std::string& stem, std::string_view jobText) {
    std::set<QString> paths{folder.filePath(QString::fromStdString(stem + openclC().ending))};
    for (QDirIterator included(folder.filePath(QString::fromStdString(stem + "-include")),
                               QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         included.hasNext();) {
        paths.insert(included.next());
    }
    std::uint32_t hash = ksr::hashOf(jobText);
    for (const QString& path : paths) {
        if (QFile::exists(path)) {
            hash = ksr::hashOf(readTextFile(path.toStdString(), maxSourceBytes), hash);
        }
    }
    // The data counts only for a job with this table. A capture without one has a hash that leaves the data
    // out.
    if (jobText.find("[captured]") != std::string::npos) {
        for (const QString& name : dataFilesOf(folder, stem, jobText)) {
            QFile file(folder.filePath(name));
            openForReading(file, UINT64_MAX);
            while (!file.atEnd()) {
                hash = ksr::hashOf(file.read(MiB).toStdString(), hash);
            }
        }
    }
    return fmt::format("# As captured, its files had the hash {:08x}.\n", hash);
}

/// Whether `text`, which is that of STEM.toml, is from a capture of which nothing has been edited since.
bool isAsCaptured(const QDir& folder, const std::string& stem, const std::string& text) {
    // These are the positions at which the lines start, or 0 if there is no such line.
    const std::size_t secondLine = text.find('\n') + 1;
    const std::size_t thirdLine = text.find('\n', secondLine) + 1;
    if (!text.starts_with(captureMark) || thirdLine <= secondLine) {
        return false;
    }
    return text.substr(secondLine, thirdLine - secondLine) ==
           hashLineOf(folder, stem, text.substr(thirdLine));
}

} // namespace

std::string captureStemOf(const std::string& kernel) {
    constexpr std::size_t longestStem = 80;
    if (kernel.size() <= longestStem) {
        return kernel;
    }
    // Long names, as templates give, often differ only at their ends.
    constexpr std::size_t keptLength = 40;
    return fmt::format("{}_{:08x}", kernel.substr(0, keptLength), ksr::hashOf(kernel));
}

void writeCapturedJobFile(const std::string& folder, const std::string& stem, const std::string& device,
                          const std::string& jobText) {
    // The device's name must stay on one line, since isAsCaptured() looks for the hash on the second.
    writeFileAtomically(fmt::format("{}/{}.toml", folder, stem),
                        fmt::format("{} on {}. The .npy files hold that program's data.\n{}{}", captureMark,
                                    QString::fromStdString(device).simplified().toStdString(),
                                    hashLineOf(QString::fromStdString(folder), stem, jobText), jobText));
}

CaptureFolder::CaptureFolder(const std::string& path, const std::string& kernel)
    : path_(path), stem_(captureStemOf(kernel)),
      lock_(nameForWriting(fmt::format("{}/.{}.lock", path, stem_))) {
    if (!QDir().mkpath(nameForWriting(path_))) {
        throw InputError("the folder {} cannot be made", path_);
    }
    staging_ = std::make_unique<ScratchFolder>(nameForWriting(path_));
    staging_->removeEvenIfKilled();
    lock_.setStaleLockTime(0); // A lock then lapses only with its process.
    if (!lock_.tryLock() && lock_.error() == QLockFile::LockFailedError) {
        throw InputError("another process is capturing {} into {}; choose another folder", stem_, path_);
    }
    std::ignore = replaceableFiles();
}

QStringList CaptureFolder::replaceableFiles() const {
    const QDir folder(QString::fromStdString(path_));
    const QString stem = QString::fromStdString(stem_);
    QStringList names{stem + ".toml", stem + QString::fromStdString(openclC().ending), stem + "-include"};
    names.removeIf([&](const QString& name) { return !folder.exists(name); });
    if (names.empty()) {
        return {};
    }
    std::string text;
    if (folder.exists(stem + ".toml")) {
        text = readTextFile(folder.filePath(stem + ".toml").toStdString(), maxSourceBytes);
    }
    if (!isAsCaptured(folder, stem_, text)) {
        throw InputError(
            "{}/{}.toml or one of its files is your own work, or has been edited since it was captured; "
            "choose another folder",
            path_, stem_);
    }
    return names + dataFilesOf(folder, stem_, text);
}

std::string CaptureFolder::commit() {
    const QDir folder(QString::fromStdString(path_));
    const QDir staging(QString::fromStdString(stagingPath()));
    const QStringList earlier = replaceableFiles(); // The user may have edited them while the program ran.
    const QStringList staged = staging.entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
    for (const QString& name : staged) {
        if (folder.exists(name) && !earlier.contains(name)) {
            throw InputError("{}/{} is not from a capture; choose another folder", path_, name.toStdString());
        }
    }
    // The earlier files are put aside until all moves are done. If one fails, all are undone. Should this
    // process be killed in between, they stay in that folder.
    QTemporaryDir aside(folder.filePath(QString::fromStdString(stem_ + "-earlier-XXXXXX")));
    if (!aside.isValid()) {
        throw InputError("the capture cannot be moved into {}: {}", path_, aside.errorString().toStdString());
    }
    std::vector<std::pair<QString, QString>> moves;
    for (const QString& name : earlier) {
        moves.emplace_back(folder.filePath(name), aside.filePath(name));
    }
    for (const QString& name : staged) {
        moves.emplace_back(staging.filePath(name), folder.filePath(name));
    }
    catchInterrupts(/*catches=*/true);
    const auto allowInterrupts = qScopeGuard([] { catchInterrupts(/*catches=*/false); });
    for (std::size_t done = 0; done < moves.size(); ++done) {
        if (!QDir().rename(moves[done].first, moves[done].second)) {
            while (done-- > 0) {
                if (!QDir().rename(moves[done].second, moves[done].first)) {
                    aside.setAutoRemove(false); // It may still hold a file of the earlier capture.
                }
            }
            throw InputError("the capture cannot be moved into {}", path_);
        }
    }
    return fmt::format("{}/{}.toml", path_, stem_);
}

} // namespace kernelscope
