// Collects the files that a source may include. The worker, which may be on another machine, compiles a copy
// of them.

#include "formats/source_file.hpp"

#include "base/includes.hpp"
#include "formats/files.hpp"

#include <QDir>
#include <QRegularExpression>

#include <set>

namespace kernelscope {
namespace {

constexpr std::size_t maxIncludes = 200;
constexpr std::uint64_t maxIncludedBytes = 16 * MiB;

QFileInfo fileAt(const std::string& path) {
    return QFileInfo(QString::fromStdString(path));
}

std::string absolutePathOf(const std::string& path) {
    return QDir::cleanPath(fileAt(path).absoluteFilePath()).toStdString();
}

void addIncludeFolder(IncludeFiles& includes, const std::string& folder) {
    const std::string absolute = absolutePathOf(folder);
    if (std::ranges::count(includes.folders, absolute) == 0) {
        includes.folders.push_back(absolute);
    }
}

/// Finds every file that a source may include, and adds it to an IncludeFiles. Only the device's preprocessor
/// knows which files really are included. Finding too many is harmless, and a missing file is left for the
/// compiler to report.
class IncludeFinder {
public:
    IncludeFinder(IncludeFiles& includes, const std::string& defines) : includes_(includes) {
        static const QRegularExpression word(R"([^\s="]+)");
        // A define such as HEADER="a.h" may give the file that an `#include MACRO` means, so every name and
        // word in the defines is a candidate.
        noteCandidateNames(QString::fromStdString(defines));
        for (const QRegularExpressionMatch& match : word.globalMatch(QString::fromStdString(defines))) {
            definedWords_.insert(match.captured().toStdString());
        }
        candidateNames_.insert(definedWords_.begin(), definedWords_.end());
    }

    /// Adds the files that `text`, the source at `path`, includes by name, and then those that they include.
    void scan(const std::string& path, const std::string& text) {
        pendingTexts_.append(QString::fromStdString(text));
        const PossibleIncludes possible = possibleIncludesOf(text);
        for (const std::string_view name : possible.names) {
            addNamed(path, std::string(name));
        }
        if (possible.includesByMacro) {
            macroIncluders_.insert(path);
        }
    }

    /// Adds the files that an `#include MACRO` may mean. Any word of the sources may be the file's name, and
    /// the macro may paste together the name of any header nearby. Each added file brings new words, so this
    /// repeats until no file is added.
    void guessAtMacros() {
        while (!macroIncluders_.empty() && !pendingTexts_.empty()) {
            for (const QString& text : pendingTexts_) {
                noteCandidateNames(text);
            }
            pendingTexts_.clear();
            const std::set<std::string> includers = macroIncluders_; // a copy, since guess() adds to them
            for (const std::string& includer : includers) {
                for (const std::string& name : candidateNames_) {
                    for (const std::string& path : placesOf(includer, name)) {
                        guess(path);
                    }
                }
            }
        }
    }

private:
    /// Notes each text in double quotes, and each word that looks like a file ("a.h") or a folder ("a/").
    void noteCandidateNames(const QString& text) {
        static const QRegularExpression name(R"re("([^"\n\0]+)"|([\w./+-]*\w(?:\.\w+|/)))re");
        for (const QRegularExpressionMatch& match : name.globalMatch(text)) {
            candidateNames_.insert(match.captured(match.lastCapturedIndex()).toStdString());
        }
    }

    /// The paths at which `name` could be: beside the file `includer`, and in each include folder.
    [[nodiscard]] std::vector<std::string> placesOf(const std::string& includer,
                                                    const std::string& name) const {
        std::vector<std::string> places{pathBeside(includer, name)};
        for (const std::string& folder : includes_.folders) {
            places.push_back(pathBeside(folder + '/', name));
        }
        return places;
    }

    /// Translates a folder of the worker's copy to its path on disk, which may differ behind a symbolic link.
    [[nodiscard]] QDir folderOnDisk(const std::string& folder) const {
        if (realFolders_.contains(folder)) {
            return realFolders_.at(folder);
        }
        return QString::fromStdString(folder);
    }

    /// Adds the file of this name from every folder that has one, and not only from the first, since
    /// `#include <name>` skips the includer's folder.
    void addNamed(const std::string& includer, const std::string& name) {
        std::vector<std::string> folders{fileAt(includer).path().toStdString()};
        folders.insert(folders.end(), includes_.folders.begin(), includes_.folders.end());
        for (const std::string& folder : folders) {
            // The worker compiles a copy of the files, which has no symbolic links. On disk, a ".." may lead
            // out of a linked folder, so the two paths can differ.
            const std::string path = pathBeside(folder + '/', name);
            const QFileInfo file(folderOnDisk(folder).filePath(QString::fromStdString(name)));
            if (!file.isFile()) {
                continue;
            }
            // For "a/../b.h" to be found, the copy needs the folder a, even if that stays empty.
            for (std::size_t up = name.find("/../", 1); up != std::string::npos;
                 up = name.find("/../", up + 1)) {
                includes_.texts.try_emplace(pathBeside(folder + '/', name.substr(0, up)) + '/');
            }
            if (includes_.texts.contains(path)) {
                continue;
            }
            if (includes_.texts.size() >= maxIncludes) {
                throw InputError("{} includes more than the limit of {} files",
                                 fileAt(includer).fileName().toStdString(), maxIncludes);
            }
            realFolders_.try_emplace(fileAt(path).path().toStdString(), file.path());
            add(path, file.filePath().toStdString());
        }
    }

    /// Adds the file at `path`, or the likely headers if it is a folder.
    void guess(const std::string& path) {
        const QFileInfo named = fileAt(path);
        if (!named.isDir()) {
            addIfItFits(named);
            return;
        }
        // The likely headers have a usual ending, or are named after a word of the defines.
        QStringList headers{"*.h", "*.hpp", "*.clh", "*.inc", "*.inl", "*.def"};
        for (const std::string& word : definedWords_) {
            headers.append(QString::fromStdString(word + ".*"));
        }
        // With -D FOLDER=/a/b, the source may name a file in there as FOLDER/c.cl.
        const auto namesThisFolder = [&](const std::string& word) {
            return word.size() > 1 && path.ends_with(word);
        };
        if (std::ranges::any_of(definedWords_, namesThisFolder)) {
            for (const std::string& name : candidateNames_) {
                headers.append(fileAt(name).fileName());
            }
        }
        for (const QFileInfo& file : QDir(named.filePath()).entryInfoList(headers, QDir::Files)) {
            addIfItFits(file);
        }
    }

    /// Adds a file that is only a guess. If it would exceed a limit, it is left out without an error.
    void addIfItFits(const QFileInfo& file) {
        const std::string path = QDir::cleanPath(file.filePath()).toStdString();
        if (!file.isFile() || !file.isReadable() || includes_.texts.contains(path)) {
            return;
        }
        // A guess may take at most half of the bytes that are left.
        const std::uint64_t mostBytes = std::min(maxSourceBytes, (maxIncludedBytes - totalBytes_) / 2);
        if (std::cmp_less_equal(file.size(), mostBytes) && includes_.texts.size() < maxIncludes) {
            add(path, path);
        }
    }

    /// Reads the file at `pathOnDisk`, stores it under `path`, and scans it for further includes.
    void add(const std::string& path, const std::string& pathOnDisk) {
        const std::string text = readTextFile(pathOnDisk, maxSourceBytes);
        totalBytes_ += text.size();
        if (totalBytes_ > maxIncludedBytes) {
            throw InputError("with {}, the included files are above the limit of {}", path,
                             formatBytes(maxIncludedBytes));
        }
        includes_.texts[path] = text;
        scan(path, text);
    }

    std::uint64_t totalBytes_ = 0;
    IncludeFiles& includes_;
    std::map<std::string, QString> realFolders_; ///< Where each folder of the copy is on disk.
    std::set<std::string> macroIncluders_;       ///< The paths of the files that have an `#include MACRO`.
    /// Scanned texts that noteCandidateNames() has not seen yet.
    QStringList pendingTexts_;
    /// The words of the defines. A macro may paste one into the name of a folder or a file.
    std::set<std::string> definedWords_;
    /// What an `#include MACRO` may name. The "." makes guess() add the headers in each searched folder.
    std::set<std::string> candidateNames_{"."};
};

} // namespace

CustomSource readSource(const std::string& path, const std::optional<std::string>& text,
                        const IncludeContext& setting) {
    // Read the source and those that are compiled ahead of it, list the folders to search, and then collect
    // the files that any of the sources may include.
    CustomSource source{fileAt(path).fileName().toStdString()};
    if (text) {
        source.text = *text;
    } else {
        source.text = readTextFile(path, maxSourceBytes);
    }
    addIncludeFolder(source.includes, fileAt(path).path().toStdString());
    for (const std::string& before : setting.pathsBefore) {
        source.before.push_back(
            {fileAt(before).fileName().toStdString(), readTextFile(before, maxSourceBytes)});
        // The text of a source in another folder is replaced by an #include of that source. The compiler then
        // looks for the source's own includes in that folder first.
        const QString name = QDir(QString::fromStdString(source.includes.folders.front()))
                                 .relativeFilePath(fileAt(before).absoluteFilePath());
        if (name.contains('/')) {
            source.before.back().text = fmt::format("#include \"{}\"", name.toStdString());
        }
        addIncludeFolder(source.includes, fileAt(before).path().toStdString());
    }
    for (const std::string& folder : setting.includeFolders) {
        addIncludeFolder(source.includes, folder);
    }

    IncludeFinder finder(source.includes, setting.defines);
    for (const SourceFile& file : source.before) {
        // These texts are scanned as if they were in the main source, at `path`. Each is either a file from
        // the main source's folder, or the #include that was made above, which is relative to that folder.
        finder.scan(absolutePathOf(path), file.text);
    }
    finder.scan(absolutePathOf(path), source.text);
    for (const std::string& linked : setting.linkedTexts) {
        finder.scan(absolutePathOf(path), linked);
    }
    finder.guessAtMacros();
    return source;
}

FileContents includesToCopy(const CustomSource& source, const std::string& path, const std::string& folder) {
    const QDir from = fileAt(path).absoluteDir();
    const QDir to(QString::fromStdString(folder));
    FileContents copies;
    for (const auto& [included, text] : source.includes.texts) {
        const QString name = from.relativeFilePath(QString::fromStdString(included));
        const std::string copy = QDir::cleanPath(to.absoluteFilePath(name)).toStdString();
        const bool exists = fileAt(copy).isFile();
        const bool isFolder = included.ends_with('/');
        if (isFolder || (exists && readTextFile(copy, maxSourceBytes) == text)) {
            continue;
        }
        if (exists) {
            throw InputError("{} includes {}, and {} has another file of that name", source.fileName,
                             name.toStdString(), folder);
        }
        if (name.startsWith("../")) {
            throw InputError("{} includes {}, which it would not find from {}", source.fileName,
                             name.toStdString(), folder);
        }
        copies[copy] = text;
    }
    return copies;
}

} // namespace kernelscope
