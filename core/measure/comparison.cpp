#include "measure/comparison.hpp"

#include <cmath>
#include <cstring>

namespace kernelscope {
namespace {

template <std::floating_point T>
bool isClose(T expected, T actual, double bound, double magnitude) {
    if (std::abs(static_cast<double>(actual) - expected) <= bound && std::isfinite(actual)) {
        return true;
    }
    if (actual == expected || (std::isnan(expected) && std::isnan(actual))) {
        return true;
    }
    // Whether finite terms overflow on the way depends on the order in which they are added.
    return std::isfinite(expected) && magnitude + bound > std::numeric_limits<T>::max() &&
           !std::isfinite(actual);
}

} // namespace

template <typename T>
void Comparison::compare(std::span<const T> expected, std::span<const double> magnitudes,
                         std::span<const T> actual) {
    const auto record = [&](std::size_t index, double bound) {
        if (differing_++ == 0) {
            firstDifference_ =
                fmt::format("at index {}: expected {}{}, actual {}", compared_ + index, expected[index],
                            bound > 0 ? fmt::format(" within {:.3g}", bound) : "", actual[index]);
        }
    };
    if constexpr (std::is_integral_v<T>) {
        for (std::size_t index = 0; index < expected.size(); ++index) {
            if (expected[index] != actual[index]) {
                record(index, 0);
            }
        }
    } else {
        constexpr double roundoff = std::numeric_limits<T>::epsilon() / 2;
        const double flushed =
            flushesDenormals_ && std::is_same_v<T, float> ? std::numeric_limits<T>::min() : 0;
        // One more rounding is the reference's own. Errors compound, by (1 + u)^depth - 1 in all.
        const auto depthAt = [&](std::size_t index) {
            return depth_.fixed + 1 + (depth_.perElement * static_cast<double>(compared_ + index));
        };
        const double perRounding = std::expm1(depthAt(expected.size()) * roundoff) / depthAt(expected.size());
        for (std::size_t index = 0; index < expected.size(); ++index) {
            const double magnitude = magnitudes.empty() ? 0 : magnitudes[index];
            const double bound =
                std::isfinite(expected[index]) ? (depthAt(index) * perRounding * magnitude) + flushed : 0;
            if (!isClose(expected[index], actual[index], bound, magnitude)) {
                record(index, bound);
            }
        }
    }
}

void Comparison::add(const Expected& expected, ArrayView actual) {
    const auto& bytes = expected.values.bytes;
    if (!bytes.empty() && std::memcmp(bytes.data(), actual.bytes.data(), bytes.size()) != 0) {
        expected.values.visit([&]<typename T>(std::span<const T> values) {
            compare(values, expected.magnitudes, actual.as<T>());
        });
    }
    compared_ += expected.values.size();
}

std::optional<std::string> Comparison::mismatch() const {
    if (differing_ == 0) {
        return std::nullopt;
    }
    return fmt::format("{} is wrong {}; {} of {} elements differ", outputName_, firstDifference_, differing_,
                       compared_);
}

} // namespace kernelscope
