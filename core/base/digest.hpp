#pragma once

#include "base/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string>

namespace kernelscope {

/// A hash that tells whether something has changed. Results files store it, so the algorithm must not change.
class Digest {
public:
    void addBytes(std::span<const std::byte> bytes) {
        mix(bytes.size());
        while (!bytes.empty()) {
            std::uint64_t word = 0;
            const std::size_t count = std::min(bytes.size(), sizeof word);
            std::memcpy(&word, bytes.data(), count);
            mix(word);
            bytes = bytes.subspan(count);
        }
    }

    /// Adds the text of each value.
    template <typename... Values>
    void add(Values&&... values) {
        (addText(fmt::format("{}", std::forward<Values>(values))), ...);
    }

    /// The hash's upper 56 bits in hexadecimal. They follow a letter, so that a spreadsheet does not take the
    /// text for a number.
    [[nodiscard]] std::string text() const { return fmt::format("h{:014x}", state_ >> 8U); }

private:
    void addText(const std::string& text) { addBytes(std::as_bytes(std::span(text))); }
    // scramble(0) is 0, so without the + 1, zero words would leave a new digest as it is.
    void mix(std::uint64_t word) { state_ = scramble((state_ ^ word) + 1); }

    std::uint64_t state_ = 0;
};

} // namespace kernelscope
