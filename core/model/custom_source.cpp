#include "model/custom_source.hpp"

#include "base/arithmetic.hpp"

#include <fmt/format.h>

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
        std::string name = "../" + entry.first;
        for (const std::string& folder : includes.folders) {
            if (entry.first.starts_with(folder + '/') && entry.first.size() - folder.size() <= name.size()) {
                name = entry.first.substr(folder.size() + 1);
            }
        }
        byName.emplace(name, &entry.second);
    }
    for (const auto& [name, included] : byName) {
        add(*included);
    }
    return fmt::format("{}@{:08x}", fileName, hash >> 32U);
}

} // namespace kernelscope
