#include "model/custom_source.hpp"

#include "base/arithmetic.hpp"

#include <fmt/format.h>

namespace kernelscope {
namespace {

/// The shortest name under which the file at `path` is found in one of `folders`. It serves only as a sort
/// key, so a file outside all of the folders simply gets "../" followed by its whole path.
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
    // scramble() mixes the bits of a number. It maps 0 to 0, so without the + 1, zero bytes at the start
    // would leave no trace.
    const auto addToHash = [&](const std::string& bytes) {
        for (const char byte : bytes) {
            hash = scramble(hash + 1 + static_cast<unsigned char>(byte));
        }
    };
    for (const SourceFile& file : before) {
        addToHash(file.text);
    }
    addToHash(text);
    for (const LinkedUnit& unit : includes.linked) {
        addToHash(unit.text);
    }
    // The included files are hashed in the order of their include names, not of their absolute paths. Results
    // files store the label, so it must not change when the folders move.
    std::multimap<std::string, const std::string*> byName;
    for (const auto& [path, included] : includes.texts) {
        byName.emplace(includeNameOf(path, includes.folders), &included);
    }
    for (const auto& [name, included] : byName) {
        addToHash(*included);
    }
    return fmt::format("{}@{:08x}", fileName, hash >> 32U);
}

} // namespace kernelscope
