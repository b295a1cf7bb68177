// Each value is made in two steps. Its index and the seed give a fraction in [0, 1), whose distribution
// depends on the DataKind, and a Scale maps that fraction into the range. The randomness comes from
// scramble(), a 64-bit hash. Number is a long double, which holds every value of every element type exactly.

#include "plan/generator.hpp"

#include "parallel/parallel.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// Maps 64 random bits to [0, 1). It converts from a signed integer, which needs no branch on x86-64. The top
/// 53 bits are used, which fill a double's significand.
constexpr double uniformFraction(std::uint64_t bits) {
    return static_cast<double>(static_cast<std::int64_t>(bits >> 11U)) * 0x1p-53;
}

/// The mean of five uniform values is close to normal, and unlike a true normal it stays in the range.
constexpr double bellFraction(std::uint64_t bits) {
    std::uint64_t sum = 0;
    // Each of the five values is 12 of the bits, and so below 4096.
    for (unsigned part = 0; part < 5; ++part) {
        sum += (bits >> (12 * part)) & 0xFFFU;
    }
    // The sum is a whole number from 0 to 5 * 4095. Adding a random amount between 2 and 3 fills the gaps
    // between whole numbers, and centres the result in the range from 0 to 5 * 4096.
    return (static_cast<double>(sum) + 2 + uniformFraction(scramble(bits))) / (5 * 4096);
}

/// The eighth power puts half of the values in the lowest 256th of the range.
constexpr double skew(double fraction) {
    const double square = fraction * fraction;
    return (square * square) * (square * square);
}

/// Maps a fraction in [0, 1) to a value of T in the range.
template <typename T>
class Scale {
public:
    explicit Scale(ValueRange range) {
        constexpr auto lowest = static_cast<Number>(std::numeric_limits<T>::lowest());
        constexpr auto highest = static_cast<Number>(std::numeric_limits<T>::max());
        if constexpr (std::is_integral_v<T>) {
            first_ = static_cast<T>(std::clamp(std::ceil(range.low), lowest, highest));
            last_ = std::max(first_, static_cast<T>(std::clamp(std::ceil(range.high) - 1, lowest, highest)));
            width_ = static_cast<double>(static_cast<Number>(last_) - first_ + 1);
        } else {
            first_ = static_cast<T>(std::clamp(range.low, lowest, highest));
            end_ = static_cast<T>(std::clamp(range.high, lowest, highest));
            last_ = std::nextafter(end_, first_);
        }
    }

    T operator()(double fraction) const {
        if constexpr (std::is_integral_v<T>) {
            // The addition is unsigned, so that it wraps correctly if first_ is negative.
            return static_cast<T>(static_cast<std::uint64_t>(first_) +
                                  static_cast<std::uint64_t>(fraction * width_));
        } else {
            return std::clamp(static_cast<T>((first_ * (1 - fraction)) + (end_ * fraction)), first_, last_);
        }
    }

private:
    T first_{};
    T last_{};
    T end_{};          ///< For floats: the range's upper bound, which lies just above last_.
    double width_ = 0; ///< For integers: the number of values from first_ to last_.
};

/// Sets each value from `fractionAt(index)`, on all cores. That function's type is a template argument, so
/// that the loop has no branch on the kind of data.
template <typename T, typename Fraction>
void fill(std::span<T> values, const Scale<T>& scale, const Fraction& fractionAt) {
    forEachPart(values.size(), 1U << 16U, [&](IndexRange part) {
        for (std::uint64_t index = part.first; index < part.end; ++index) {
            values[index] = scale(fractionAt(index));
        }
    });
}

template <typename T>
void fill(std::span<T> values, const DataSource& data, const Scale<T>& scale) {
    // The random bits depend only on the seed and the index, so elements can be generated in parallel.
    const auto bitsAt = [stream = scramble(data.seed)](std::uint64_t index) {
        constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15U; // 2^64 divided by the golden ratio.
        return scramble(stream + ((index + 1) * goldenRatio));
    };
    const auto size = static_cast<double>(values.size());
    switch (data.kind) {
    case DataKind::Uniform:
        fill(values, scale, [=](std::uint64_t index) { return uniformFraction(bitsAt(index)); });
        break;
    case DataKind::Normal:
        fill(values, scale, [=](std::uint64_t index) { return bellFraction(bitsAt(index)); });
        break;
    case DataKind::Sorted:
        fill(values, scale, [=](std::uint64_t index) { return static_cast<double>(index) / size; });
        break;
    case DataKind::Skewed:
        fill(values, scale, [=](std::uint64_t index) { return skew(uniformFraction(bitsAt(index))); });
        break;
    case DataKind::Constant:
        fill(values, scale, [](std::uint64_t) { return 0.5; });
        break;
    }
}

} // namespace

HostArray generateValues(ElementType type, std::uint64_t size, const DataSource& data, ValueRange range) {
    HostArray values(type, size);
    visitType(type, [&]<typename T>(T) { fill(values.as<T>(), data, Scale<T>(range)); });
    return values;
}

Number generatedMedian(ElementType type, DataKind kind, ValueRange range) {
    return visitType(type, [&]<typename T>(T) {
        const Scale<T> scale(range);
        Number median = scale(0.5);
        if (kind == DataKind::Skewed) {
            median = scale(skew(0.5));
        }
        // If an integer median rounds down to the lowest value, add 1 so that some values lie below it.
        if (std::is_integral_v<T> && median == scale(0)) {
            median += 1;
        }
        return median;
    });
}

} // namespace kernelscope
