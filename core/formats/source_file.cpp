#include "formats/source_file.hpp"

#include "base/includes.hpp"
#include "formats/files.hpp"

#include <QFileInfo>

namespace kernelscope {
namespace {

constexpr std::size_t maxIncludes = 200;

class IncludeFinder {
public:
    IncludeFinder(CustomSource& source, const std::vector<std::string>& folders)
        : source_(source), folders_(folders) {}

    /// `key` is the including file's key in CustomSource::includes, and `path` is its path on disk.
    void scan(const std::string& key, const std::string& path, const std::string& text) {
        for (const std::string& line : split(text, '\n')) {
            const std::string_view name = includedFile(line);
            // A missing include may be built in or disabled by #if, so leave any error to the compiler.
            if (name.empty() || add(pathBeside(key, name), pathBeside(path, name))) {
                continue;
            }
            std::ignore = std::ranges::any_of(folders_, [&](const std::string& folder) {
                return add(pathBeside("", name), pathBeside(folder + '/', name));
            });
        }
    }

private:
    bool add(const std::string& key, const std::string& path) {
        if (!QFileInfo(QString::fromStdString(path)).isFile()) {
            return false;
        }
        if (!source_.includes.contains(key)) {
            if (source_.includes.size() == maxIncludes) {
                throw InputError("{} includes more than the limit of {} files", source_.fileName,
                                 maxIncludes);
            }
            scan(key, path, source_.includes[key] = readTextFile(path, maxSourceBytes));
        }
        return true;
    }

    CustomSource& source_;
    const std::vector<std::string>& folders_;
};

} // namespace

CustomSource readSource(const std::string& path, const std::optional<std::string>& text,
                        const std::vector<std::string>& includeFolders) {
    const QFileInfo file(QString::fromStdString(path));
    CustomSource source{file.fileName().toStdString(), text ? *text : readTextFile(path, maxSourceBytes)};
    std::vector<std::string> folders{file.path().toStdString()};
    folders.insert(folders.end(), includeFolders.begin(), includeFolders.end());
    IncludeFinder(source, folders).scan("", path, source.text);
    return source;
}

} // namespace kernelscope
