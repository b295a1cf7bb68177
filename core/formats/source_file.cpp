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

/// Finds every file that a source may include. Only the device's preprocessor knows which it does include,
/// so too many is harmless, and a file that is missing is left for the compiler to report.
class IncludeFinder {
public:
    IncludeFinder(IncludeFiles& includes, const std::string& defines) : includes_(includes) {
        static const QRegularExpression word(R"([^\s="]+)");
        noteWords(QString::fromStdString(defines));
        for (const QRegularExpressionMatch& match : word.globalMatch(QString::fromStdString(defines))) {
            definedWords_.insert(match.captured().toStdString());
        }
        words_.insert(definedWords_.begin(), definedWords_.end());
    }

    void scan(const std::string& path, const std::string& text) {
        unread_.append(QString::fromStdString(text));
        const PossibleIncludes possible = possibleIncludesOf(text);
        for (const std::string_view name : possible.names) {
            addNamed(path, std::string(name));
        }
        if (possible.includesByMacro) {
            macroIncluders_.insert(path);
        }
    }

    /// For `#include MACRO`, any word may be the file's name, and any header nearby may be pasted together.
    void guessAtMacros() {
        while (!macroIncluders_.empty() && !unread_.empty()) {
            std::ranges::for_each(std::exchange(unread_, {}),
                                  [this](const QString& text) { noteWords(text); });
            for (const std::string& includer : std::set(macroIncluders_)) {
                for (const std::string& word : words_) {
                    std::ranges::for_each(placesOf(includer, word),
                                          [this](const auto& path) { guess(path); });
                }
            }
        }
    }

private:
    void noteWords(const QString& text) {
        static const QRegularExpression name(R"re("([^"\n\0]+)"|([\w./+-]*\w(?:\.\w+|/)))re");
        for (const QRegularExpressionMatch& match : name.globalMatch(text)) {
            words_.insert(match.captured(match.lastCapturedIndex()).toStdString());
        }
    }

    [[nodiscard]] std::vector<std::string> placesOf(const std::string& includer,
                                                    const std::string& name) const {
        std::vector<std::string> places{pathBeside(includer, name)};
        for (const std::string& folder : includes_.folders) {
            places.push_back(pathBeside(folder + '/', name));
        }
        return places;
    }

    // Every place counts, since <name> skips the includer's folder.
    void addNamed(const std::string& includer, const std::string& name) {
        std::vector<std::string> folders{fileAt(includer).path().toStdString()};
        folders.insert(folders.end(), includes_.folders.begin(), includes_.folders.end());
        for (const std::string& folder : folders) {
            // The copy has no links, but on disk a ".." may lead out of a linked folder.
            const std::string path = pathBeside(folder + '/', name);
            const QDir real(realFolders_.contains(folder) ? realFolders_.at(folder)
                                                          : QString::fromStdString(folder));
            const QFileInfo file(real.filePath(QString::fromStdString(name)));
            if (!file.isFile()) {
                continue;
            }
            for (std::size_t up = 0; (up = name.find("/../", up + 1)) != std::string::npos;) {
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

    void guess(const std::string& path) {
        const QFileInfo named = fileAt(path);
        QStringList headers{"*.h", "*.hpp", "*.clh", "*.inc", "*.inl", "*.def"};
        for (const std::string& word : named.isDir() ? definedWords_ : std::set<std::string>()) {
            headers.append(QString::fromStdString(word + ".*"));
        }
        for (const QFileInfo& file : named.isDir()
                                         ? QDir(named.filePath()).entryInfoList(headers, QDir::Files)
                                         : QFileInfoList{named}) {
            const std::string found = QDir::cleanPath(file.filePath()).toStdString();
            if (file.isFile() && file.isReadable() &&
                std::cmp_less_equal(file.size(),
                                    std::min(maxSourceBytes, (maxIncludedBytes - totalBytes_) / 2)) &&
                includes_.texts.size() < maxIncludes && !includes_.texts.contains(found)) {
                add(found, found);
            }
        }
    }

    void add(const std::string& path, const std::string& pathOnDisk) {
        const std::string& text = includes_.texts[path] = readTextFile(pathOnDisk, maxSourceBytes);
        totalBytes_ += text.size();
        if (totalBytes_ > maxIncludedBytes) {
            throw InputError("with {}, the included files are above the limit of {}", path,
                             formatBytes(maxIncludedBytes));
        }
        scan(path, text);
    }

    std::uint64_t totalBytes_ = 0;
    IncludeFiles& includes_;
    std::map<std::string, QString> realFolders_; ///< Where each folder of the copy is on disk.
    std::set<std::string> macroIncluders_;
    QStringList unread_;                 ///< Texts whose words have not been noted.
    std::set<std::string> definedWords_; ///< A macro may paste one into the name of a folder or a file.
    std::set<std::string> words_{"."};
};

} // namespace

CustomSource readSource(const std::string& path, const std::optional<std::string>& text,
                        const SourceSetting& setting) {
    CustomSource source{fileAt(path).fileName().toStdString(),
                        text ? *text : readTextFile(path, maxSourceBytes)};
    const auto addFolder = [&folders = source.includes.folders](const std::string& folder) {
        if (const std::string absolute = absolutePathOf(folder); std::ranges::count(folders, absolute) == 0) {
            folders.push_back(absolute);
        }
    };
    addFolder(fileAt(path).path().toStdString());
    for (const std::string& before : setting.pathsBefore) {
        source.before.push_back(
            {fileAt(before).fileName().toStdString(), readTextFile(before, maxSourceBytes)});
        // A source in another folder is included, so that its own includes are looked for beside it first.
        const QString name = QDir(QString::fromStdString(source.includes.folders.front()))
                                 .relativeFilePath(fileAt(before).absoluteFilePath());
        if (name.contains('/')) {
            source.before.back().text = fmt::format("#include \"{}\"", name.toStdString());
        }
        addFolder(fileAt(before).path().toStdString());
    }
    std::ranges::for_each(setting.includeFolders, addFolder);

    IncludeFinder finder(source.includes, setting.defines);
    for (const SourceFile& file : source.before) {
        finder.scan(absolutePathOf(path), file.text);
    }
    finder.scan(absolutePathOf(path), source.text);
    finder.guessAtMacros();
    return source;
}

} // namespace kernelscope
