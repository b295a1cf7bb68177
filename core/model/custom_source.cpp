#include "model/custom_source.hpp"

#include "base/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernelscope {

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
    for (const auto& entry : includes.texts) {
        const auto folder = std::ranges::find_if(
            includes.folders, [&](const std::string& each) { return entry.first.starts_with(each + '/'); });
        byName.emplace(folder == includes.folders.end() ? "../" + entry.first
                                                        : entry.first.substr(folder->size() + 1),
                       &entry.second);
    }
    for (const auto& [name, included] : byName) {
        add(*included);
    }
    return fmt::format("{}@{:08x}", fileName, hash >> 32U);
}

} // namespace kernelscope
