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
    for (const auto& [path, included] : includes.texts) {
        add(included);
    }
    return fmt::format("{}@{:08x}", fileName, hash >> 32U);
}

} // namespace kernelscope
