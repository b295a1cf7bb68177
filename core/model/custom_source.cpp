#include "model/custom_source.hpp"

#include "base/arithmetic.hpp"

#include <fmt/format.h>

namespace kernelscope {
namespace {

/// The shortest name under which the file at `path` is found in one of `folders`. A file outside all of them
/// is named by its path, behind "../".
std::string includeNameOf(const std::string& path, const std::vector<std::string>& folders) {
    std::string name = "../" + path;
    for (const std::string& folder : folders) {
        if (!path.starts_with(folder + '/')) {
            continue;
        }
        const std::string relative = path.substr(folder.size() + 1);
        if (relative.size() < name.size()) {
            name = relative;
        }
    }
    return name;
}

} // namespace

std::string CustomSource::label() const {
    std::uint64_t hash = 0;
    const auto add = [&](const std::string& bytes) {
        for (const char byte : bytes) {
            hash = scramble(hash + 1 + static_cast<unsigned char>(byte));
        }
    };
    for (const SourceFile& file : before) {
        add(file.text);
    }
    add(text);
    // Results files store the label, so the order must not depend on where the folders are.
    std::multimap<std::string, const std::string*> byName;
    for (const auto& [path, included] : includes.texts) {
        byName.emplace(includeNameOf(path, includes.folders), &included);
    }
    for (const auto& [name, included] : byName) {
        add(*included);
    }
    return fmt::format("{}@{:08x}", fileName, hash >> 32U);
}

} // namespace kernelscope
