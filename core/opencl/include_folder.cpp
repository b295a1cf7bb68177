#include "opencl/include_folder.hpp"

#include "base/errors.hpp"
#include "base/system.hpp"

#include <algorithm>
#include <fstream>

namespace kernelscope {

namespace fs = std::filesystem;

IncludeFolder::IncludeFolder(const IncludeFiles& includes) : includes_(includes) {
    std::error_code ignored; // The current folder may have been deleted.
    formerFolder_ = fs::current_path(ignored);
    try {
        root_ = makeTemporaryFolder();
        writeFilesAndEnter();
    } catch (const std::system_error& error) {
        leaveAndRemove();
        throw Unsupported(
            "the included files cannot be handed to the compiler: {}; set TMPDIR to a folder that "
            "can be written",
            error.code().message());
    }
}

IncludeFolder::~IncludeFolder() {
    leaveAndRemove();
}

void IncludeFolder::leaveAndRemove() noexcept {
    std::error_code ignored;
    fs::current_path(formerFolder_, ignored);
    fs::remove_all(root_, ignored);
}

fs::path IncludeFolder::pathOfCopy(const std::string& path) const {
    // Normalising from the root drops any ".." that would lead out of the copy.
    return root_ / (fs::path("/") / path).lexically_normal().relative_path();
}

void IncludeFolder::writeFilesAndEnter() {
    // Each file is copied to its own absolute path below `root_`, so relative includes still find each other.
    for (const auto& [path, text] : includes_.texts) {
        fs::create_directories(pathOfCopy(path).parent_path());
        if (path.ends_with('/')) {
            continue; // It names an empty folder.
        }
        std::ofstream file(pathOfCopy(path), std::ios::binary);
        file << redirected(text) << std::flush;
        if (!file) {
            throw std::system_error(errno, std::generic_category());
        }
    }
    // The first folder to search is the source's own. It becomes the current folder, so each folder gets an
    // -I option with a path that is relative to it.
    const fs::path sourceFolder = pathOfCopy(includes_.folders.front());
    fs::create_directories(sourceFolder);
    for (const std::string& folder : includes_.folders) {
        fs::create_directories(pathOfCopy(folder));
        std::string name = pathOfCopy(folder).lexically_relative(sourceFolder).generic_string();
        // Drivers split their options at spaces, and do not agree on quotes. A folder whose name has a space,
        // a quote or a backslash is therefore reached through a link with a plain name.
        constexpr std::string_view awkward = " \t\n\"'\\";
        if (name.find_first_of(awkward) != std::string::npos) {
            std::ranges::replace_if(
                name, [&](char c) { return c == '/' || awkward.find(c) != std::string_view::npos; }, '_');
            while (fs::exists(sourceFolder / name)) {
                name += '_';
            }
            fs::create_directory_symlink(pathOfCopy(folder), sourceFolder / name);
        }
        options_ += " -I" + name;
    }
    fs::current_path(sourceFolder);
}

std::string IncludeFolder::redirected(std::string text) const {
    for (const auto& [path, included] : includes_.texts) {
        const std::string quoted = '"' + path + '"';
        std::size_t at = text.find(quoted);
        while (at != std::string::npos) {
            // The copy's path is the original with `root_` in front, so insert that after the opening quote.
            text.insert(at + 1, root_.string());
            at = text.find(quoted, at + 1);
        }
    }
    return text;
}

} // namespace kernelscope
