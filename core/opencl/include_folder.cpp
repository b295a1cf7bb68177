#include "opencl/include_folder.hpp"

#include "base/errors.hpp"
#include "base/system.hpp"

#include <algorithm>
#include <fstream>

namespace kernelscope {

namespace fs = std::filesystem;

IncludeFolder::IncludeFolder(const IncludeFiles& includes) : includes_(includes) {
    std::error_code wasDeleted;
    formerFolder_ = fs::current_path(wasDeleted);
    try {
        root_ = makeTemporaryFolder();
        fill();
    } catch (const std::system_error& error) {
        remove();
        throw Unsupported(
            "the included files cannot be handed to the compiler: {}; set TMPDIR to a folder that "
            "can be written",
            error.code().message());
    }
}

IncludeFolder::~IncludeFolder() {
    remove();
}

void IncludeFolder::remove() noexcept {
    std::error_code ignored;
    fs::current_path(formerFolder_, ignored);
    fs::remove_all(root_, ignored);
}

fs::path IncludeFolder::copyOf(const std::string& path) const {
    // Normalising from the root drops any ".." that would lead out of the copy.
    return root_ / (fs::path("/") / path).lexically_normal().relative_path();
}

void IncludeFolder::fill() {
    for (const auto& [path, text] : includes_.texts) {
        fs::create_directories(copyOf(path).parent_path());
        if (path.ends_with('/')) {
            continue; // It names an empty folder.
        }
        std::ofstream file(copyOf(path), std::ios::binary);
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file << redirected(text) << std::flush;
    }
    const fs::path home = copyOf(includes_.folders.front());
    fs::create_directories(home);
    for (const std::string& folder : includes_.folders) {
        fs::create_directories(copyOf(folder));
        std::string name = copyOf(folder).lexically_relative(home).generic_string();
        // Drivers split their options at spaces, and do not agree on quotes. So a folder with such a
        // character in its name is reached through a link that has none.
        constexpr std::string_view awkward = " \t\n\"'\\";
        if (name.find_first_of(awkward) != std::string::npos) {
            std::ranges::replace_if(
                name, [&](char c) { return c == '/' || awkward.find(c) != std::string_view::npos; }, '_');
            while (fs::exists(home / name)) {
                name += '_';
            }
            fs::create_directory_symlink(copyOf(folder), home / name);
        }
        options_ += " -I" + name;
    }
    fs::current_path(home);
}

std::string IncludeFolder::redirected(std::string text) const {
    for (const auto& [path, included] : includes_.texts) {
        const std::string quoted = '"' + path + '"';
        std::size_t at = text.find(quoted);
        while (at != std::string::npos) {
            text.insert(at + 1, root_.string());
            at = text.find(quoted, at + 1);
        }
    }
    return text;
}

} // namespace kernelscope
