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
        noteWords(QString::fromStdString(defines));
    }

    void scan(const std::string& path, const std::string& text) {
        static const QRegularExpression directive(
            R"((?:#\s*(?:/\*.*?\*/\s*)?include\b|__has_include\s*\()\s*(?:["<]([^">\n]+))?)");
        const QString content = QString::fromStdString(text);
        unread_.append(content);
        for (const QRegularExpressionMatch& match : directive.globalMatch(content)) {
            if (match.hasCaptured(1)) {
                addNamed(path, match.captured(1).toStdString());
            } else {
                macroIncluders_.insert(path);
            }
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
        static const QRegularExpression name(R"re("([^"\n]+)"|([\w./+-]*\w(?:\.\w+|/)))re");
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
        for (const std::string& path : placesOf(includer, name)) {
            if (!includes_.texts.contains(path) && fileAt(path).isFile()) {
                if (includes_.texts.size() == maxIncludes) {
                    throw InputError("{} includes more than the limit of {} files",
                                     fileAt(includer).fileName().toStdString(), maxIncludes);
                }
                add(path);
            }
        }
    }

    void guess(const std::string& path) {
        const QFileInfo named = fileAt(path);
        const QStringList headers{"*.h", "*.hpp", "*.clh", "*.inc", "*.inl", "*.def"};
        for (const QFileInfo& file : named.isDir()
                                         ? QDir(named.filePath()).entryInfoList(headers, QDir::Files)
                                         : QFileInfoList{named}) {
            const std::string found = QDir::cleanPath(file.filePath()).toStdString();
            if (file.isFile() && file.isReadable() &&
                std::cmp_less_equal(file.size(),
                                    std::min(maxSourceBytes, (maxIncludedBytes - totalBytes_) / 2)) &&
                includes_.texts.size() < maxIncludes && !includes_.texts.contains(found)) {
                add(found);
            }
        }
    }

    void add(const std::string& path) {
        const std::string& text = includes_.texts[path] = readTextFile(path, maxSourceBytes);
        if ((totalBytes_ += text.size()) > maxIncludedBytes) {
            throw InputError("with {}, the included files are above the limit of {}", path,
                             formatBytes(maxIncludedBytes));
        }
        scan(path, text);
    }

    std::uint64_t totalBytes_ = 0;
    IncludeFiles& includes_;
    std::set<std::string> macroIncluders_;
    QStringList unread_; ///< Texts whose words have not been noted.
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
