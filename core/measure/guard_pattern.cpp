#include "measure/guard_pattern.hpp"

namespace kernelscope {

std::span<const std::byte> guardPatternOf(std::size_t buffer, std::byte poison) {
    static const std::vector<std::byte> bytes = [] {
        std::vector<std::byte> all((2 * guardBytes) + 16);
        for (std::size_t index = 0; index < all.size(); ++index) {
            // Any float made of such bytes is finite, so a harmless read beyond a buffer stays harmless.
            all[index] = static_cast<std::byte>(0x30 + (scramble(index + 1) % 32));
        }
        return all;
    }();
    return std::span(bytes).subspan(((buffer * 61) + static_cast<std::size_t>(poison)) % guardBytes,
                                    guardBytes + 16);
}

} // namespace kernelscope
