#pragma once

#include "model/job.hpp"

namespace kernelscope {

/// The half-open range [low, high).
struct ValueRange {
    Number low = 0;
    Number high = 0;

    bool operator==(const ValueRange&) const = default;
};

/// The range has no negative values, so terms cannot cancel. A sum's error bound then stays small enough to
/// reveal a kernel that drops part of its input.
inline constexpr ValueRange defaultValueRange{0, 256};

/// Generates values in `range`, clamped to what the type can hold. Every machine generates the same values.
HostArray generateValues(ElementType type, std::uint64_t size, const DataSource& data, ValueRange range);

/// The value that half of the generated values lie below.
Number generatedMedian(ElementType type, DataKind kind, ValueRange range);

} // namespace kernelscope
