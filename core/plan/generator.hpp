#pragma once

#include "model/job.hpp"

namespace kernelscope {

/// From `low` up to, but without, `high`.
struct ValueRange {
    Number low = 0;
    Number high = 0;

    bool operator==(const ValueRange&) const = default;
};

/// No negative values, so that a sum's error bound is small beside any part of the sum that goes missing.
inline constexpr ValueRange defaultValueRange{0, 256};

/// Values in as much of `range` as the type holds. They depend only on the arguments, not on the machine.
HostArray generateValues(ElementType type, std::uint64_t size, const DataSource& data, ValueRange range);

/// The value that half of the generated values lie below.
Number generatedMedian(ElementType type, DataKind kind, ValueRange range);

} // namespace kernelscope
