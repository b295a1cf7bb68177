#pragma once

#include "model/result.hpp"

#include <vector>

namespace kernelscope {

/// A job's upload, launches and download. The three are timed separately and then placed end to end.
struct Timeline {
    enum class Kind : std::uint8_t { Transfer, Launch, Gap };

    struct Entry {
        Kind kind;
        Span span;
    };

    std::vector<Entry> entries; ///< In order. Empty for a row without a time.

    static Timeline of(const Result& row);
    /// The summed duration of the entries of this kind.
    [[nodiscard]] double totalUs(Kind kind) const;
};

} // namespace kernelscope
