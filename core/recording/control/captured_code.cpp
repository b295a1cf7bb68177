#include "recording/control/captured_code.hpp"

#include "base/includes.hpp"
#include "base/language.hpp"
#include "base/tokens.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"

#include <QDir>
#include <QRegularExpression>

namespace kernelscope {
namespace {

/// The index of the unit that defines the kernel. Other units may declare it, so the name must be followed by
/// its parameters and a brace. If a macro hides that, it is the last unit that has any kernel.
std::size_t unitOfKernel(const CapturedLaunch& launch) {
    std::size_t guess = launch.units.size() - 1;
    for (std::size_t index = 0; index < launch.units.size(); ++index) {
        const std::vector<std::string_view> tokens = tokensOf(launch.units[index].source);
        for (auto token = tokens.begin(); token != tokens.end(); ++token) {
            if (isAmong(*token, {"kernel", "__kernel"})) {
                guess = index;
            } else if (*token == launch.kernel) {
                const auto end = std::find_if(
                    token, tokens.end(), [](std::string_view each) { return isAmong(each, {";", "{"}); });
                if (end != tokens.end() && *end == "{" && *std::prev(end) == ")") {
                    return index;
                }
            }
        }
    }
    return guess;
}

/// The headers that the program passed to clCompileProgram, by name.
std::map<std::string, std::string> givenHeadersOf(const CapturedLaunch& launch) {
    std::map<std::string, std::string> all;
    for (const CapturedLaunch::Unit& unit : launch.units) {
        for (const auto& [name, text] : unit.headers) {
            if (all.emplace(name, text).first->second != text) {
                throw Unsupported(
                    "its sources get different headers under the name {}, and a job has only one", name);
            }
        }
    }
    return all;
}

/// Finds the files on disk that the program's sources may include, and copies them. Each copy's path is the
/// folder STEM-include, followed by the whole path of its original. The copies thus keep their places
/// relative to each other, so that "../a.h" still works.
class HeaderCopier {
public:
    HeaderCopier(const CapturedLaunch& launch, const std::string& stem)
        : workingFolder_(launch.folder), root_(stem + "-include") {
        IncludeContext context;
        for (const CapturedLaunch::Unit& unit : launch.units) {
            std::string options = unit.options;
            for (const std::string& folder : takeIncludeFolders(options, workingFolder_)) {
                context.includeFolders.push_back(folder);
            }
            context.defines += ' ' + options;
            context.linkedTexts.push_back(unit.source);
            for (const auto& [name, text] : unit.headers) {
                context.linkedTexts.push_back(text);
            }
        }
        // The sources have no files, so a made-up path stands for one in the program's working folder.
        includes_ = readSource(workingFolder_ + "/captured" + openclC().ending, "", context).includes;
    }

    /// Writes the copies into the job's folder, notes the originals' hashes, and returns an -I option for
    /// each searched folder that got a copy. The first is the program's working folder.
    std::string copyInto(const std::string& folder, std::map<std::string, std::uint32_t>& hashes) const {
        const std::string copies = folder + '/' + root_;
        for (const auto& [path, text] : includes_.texts) {
            writeWithFolders(copies + path, withPathsOfCopies(text));
            // `text` has its line ends converted, and the recorder hashes the bytes as they are.
            if (QFile original(QString::fromStdString(path));
                !path.ends_with('/') && original.open(QIODevice::ReadOnly)) {
                hashes[path] = ksr::hashOf(original.readAll().toStdString());
            }
        }
        std::string options;
        for (const std::string& searched : includes_.folders) {
            if (QFileInfo(QString::fromStdString(copies + searched)).isDir()) {
                options += fmt::format("-I \"{}{}\" ", root_, searched);
            }
        }
        return options;
    }

    /// Changes each absolute path of a copied file, or of a folder that holds one, to the path of the copy.
    /// An -I option cannot redirect those.
    [[nodiscard]] std::string withPathsOfCopies(const std::string& text) const {
        // A path counts only where it starts an #include, a string, or the value of a macro.
        static const QRegularExpression absolutePath(
            R"re((?:["<=(]|#\s*define\s+\w+\s+)\K/[\w.+@-][\w./+@-]*)re");
        const std::string changed = withPrefixes(text, absolutePath, [&](const std::string& path) {
            const std::string clean = QDir::cleanPath(QString::fromStdString(path)).toStdString();
            const auto next = includes_.texts.lower_bound(clean + '/');
            const bool holdsCopy = next != includes_.texts.end() && next->first.starts_with(clean + '/');
            return includes_.texts.contains(clean) || holdsCopy ? root_ : "";
        });
        // For a macro that names "f.h", a driver in the program would look in the working folder first, and
        // find the original. The macro is in the source, or in a -D option.
        static const QRegularExpression relativeFile(
            R"re((?:-D\s*\w+=|#\s*define\s+\w+\s+)\\?["<]?\K\w[\w./+-]*\.\w+)re");
        return withPrefixes(changed, relativeFile, [&](const std::string& name) {
            return includes_.texts.contains(pathBeside(workingFolder_ + '/', name))
                       ? root_ + workingFolder_ + '/'
                       : "";
        });
    }

    /// The unit's options for the job: without its -I options, and with the copies in place of the files that
    /// they name.
    [[nodiscard]] std::string optionsOf(const CapturedLaunch::Unit& unit) const {
        std::string options = unit.options;
        takeIncludeFolders(options, workingFolder_);
        return std::string(trimmed(withPathsOfCopies(options)));
    }

private:
    /// Puts `prefixFor(match)` before each match of the pattern.
    static std::string withPrefixes(const std::string& text, const QRegularExpression& pattern,
                                    const std::function<std::string(const std::string&)>& prefixFor) {
        // Latin-1 has one character for each byte, so the positions hold for `text`.
        const QString characters = QString::fromLatin1(text.data(), static_cast<qsizetype>(text.size()));
        std::string result;
        std::size_t copied = 0;
        for (const QRegularExpressionMatch& match : pattern.globalMatch(characters)) {
            const auto start = static_cast<std::size_t>(match.capturedStart());
            result += text.substr(copied, start - copied) + prefixFor(match.captured().toStdString());
            copied = start;
        }
        return result + text.substr(copied);
    }

    std::string workingFolder_;
    std::string root_;
    IncludeFiles includes_;
};

} // namespace

void writeWithFolders(const std::string& path, std::string_view text) {
    QDir().mkpath(QFileInfo(QString::fromStdString(path)).path());
    if (!path.ends_with('/')) {
        writeFileAtomically(path, text);
    }
}

std::vector<std::string> takeIncludeFolders(std::string& options, const std::string& base) {
    static const QRegularExpression folderOption(R"re((?:^|\s)-I\s*(?:"([^"]*)"|(\S+)))re");
    QString text = QString::fromStdString(options);
    std::vector<std::string> folders;
    for (const QRegularExpressionMatch& match : folderOption.globalMatch(text)) {
        // Only one of the two groups has matched: the quoted folder, or the bare one.
        const QString folder =
            QDir(QString::fromStdString(base)).absoluteFilePath(match.captured(1) + match.captured(2));
        folders.push_back(QDir::cleanPath(folder).toStdString());
    }
    options = text.remove(folderOption).toStdString();
    return folders;
}

CapturedCode writeCapturedCode(const CapturedLaunch& launch, const std::string& folder,
                               const std::string& stem) {
    CapturedCode code;
    const HeaderCopier headers(launch, stem);
    // Headers that the program passed to clCompileProgram have no place on disk, and go into the folder
    // "given".
    std::string folderOptions;
    for (const auto& [name, text] : givenHeadersOf(launch)) {
        // The name comes from the program, and must not lead out of the folder.
        const QString safeName = QDir::cleanPath('/' + QString::fromStdString(name)).remove("/..");
        writeWithFolders(fmt::format("{}/{}-include/given{}", folder, stem, safeName.toStdString()),
                         headers.withPathsOfCopies(text));
        code.headerHashes[name] = ksr::hashOf(text);
        folderOptions = fmt::format("-I {}-include/given ", stem);
    }
    folderOptions += headers.copyInto(folder, code.headerHashes);

    const std::size_t own = unitOfKernel(launch);
    for (std::size_t index = 0; index < launch.units.size(); ++index) {
        const CapturedLaunch::Unit& unit = launch.units[index];
        // The compiler's messages must name the lines of this copy.
        const std::string text = headers.withPathsOfCopies(withoutLineMarks(unit.source));
        std::string path = stem + openclC().ending;
        if (index == own) {
            code.source = text;
            code.path = {path};
            code.options = {std::string(trimmed(folderOptions + headers.optionsOf(unit)))};
        } else {
            path = fmt::format("{}-include/unit-{}{}", stem, index + 1, openclC().ending);
            code.linked.push_back({LocatedText{path}, LocatedText{headers.optionsOf(unit)}});
        }
        writeWithFolders(fmt::format("{}/{}", folder, path), text);
    }
    return code;
}

} // namespace kernelscope
