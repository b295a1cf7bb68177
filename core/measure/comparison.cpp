#include "measure/comparison.hpp"

#include "base/half.hpp"

#include "parallel/parallel.hpp"

#include <atomic>
#include <cmath>
#include <cstring>

namespace kernelscope {
namespace {

/// A MismatchMap shows where an output is wrong. It counts the wrong elements in at most this many ranges
/// (bins) of the output, and holds the values in a window around the first of them.
constexpr std::uint64_t mostBins = 200;

/// Whether `actual` is within `bound` of `expected`, or the same infinity, or NaN as well. `magnitude` is the
/// sum of the magnitudes of the terms that `expected` adds up.
template <std::floating_point T>
bool isClose(T expected, T actual, double bound, double magnitude) {
    if (std::abs(static_cast<double>(actual) - expected) <= bound && std::isfinite(actual)) {
        return true;
    }
    if (actual == expected || (std::isnan(expected) && std::isnan(actual))) {
        return true;
    }
    // A sum of finite terms may overflow in one order of addition and not in another, so accept both.
    return std::isfinite(expected) && magnitude + bound > std::numeric_limits<T>::max() &&
           !std::isfinite(actual);
}

/// Returns where the serial search for mismatches starts: 0 if any element is wrong, else `size`. The output
/// is usually correct, and this confirms that in parallel.
template <typename IsRight>
std::size_t startOfSerialSearch(std::size_t size, const IsRight& isRight) {
    constexpr std::size_t grainSize = 1U << 14U;
    std::atomic<bool> hasFault = false;
    forEachPart(size, grainSize, [&](IndexRange part) {
        for (std::size_t index = part.first; index < part.end; ++index) {
            if (!isRight(index)) {
                hasFault = true;
                return;
            }
        }
    });
    return hasFault ? 0 : size;
}

/// An order-independent hash, which avoids sorting copies of both arrays. Two different collections collide
/// with a probability of about 2^-64.
std::uint64_t fingerprint(ArrayView values) {
    return values.visit([](auto elements) {
        std::uint64_t sum = 0;
        for (const auto element : elements) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &element, sizeof element);
            // scramble(0) is 0, so without the 1 a zero would leave no trace.
            sum += scramble(bits + 1);
        }
        return sum;
    });
}

} // namespace

Comparison::Comparison(const PlannedBuffer& output, const BufferColumn& column, Rules rules,
                       std::byte garbage, std::uint64_t groupSpan)
    : rules_(rules), type_(column.type), field_(column.field),
      garbageElement_(byteSize(column.type), garbage), map_{output.name, output.bytes() / column.stride} {
    // The 1 keeps the width above zero for an empty output.
    map_.binWidth = divideRoundingUp(map_.size + 1, mostBins);
    if (field_.empty()) {
        shape_ = output.shape;
        map_.groupSpan = groupSpan;
    }
    if (type_ == ElementType::F16) {
        HostArray widened = widenedHalves({type_, garbageElement_});
        garbageElement_.assign(widened.bytes().begin(), widened.bytes().end());
    }
}

std::string Comparison::placeOf(std::uint64_t index) const {
    if (shape_.size() < 2) {
        return fmt::format("index {}", index);
    }
    std::vector<std::uint64_t> coordinates(shape_.size());
    for (std::size_t axis = shape_.size(); axis > 0; --axis) {
        coordinates[axis - 1] = index % shape_[axis - 1];
        index /= shape_[axis - 1];
    }
    return fmt::format("[{}]", fmt::join(coordinates, ", "));
}

void Comparison::saveWindow(ArrayView expected, ArrayView actual, std::size_t index) {
    // The window starts about one work-group's elements before the difference, and is three times that long.
    const std::uint64_t reach = std::clamp<std::uint64_t>(map_.groupSpan, 32, 1024);
    const std::uint64_t first = index - std::min(index, reach);
    const std::uint64_t count = std::min(3 * reach, expected.size() - first);
    const auto doublesOf = [&](ArrayView values) {
        return values.slice(first, count).visit([](auto some) {
            return std::vector<double>(some.begin(), some.end());
        });
    };
    map_.windowFirst = compared_ + first;
    map_.expected = doublesOf(expected);
    map_.actual = doublesOf(actual);
    map_.marks.assign(count, MismatchMap::right);
    // This is the first difference, so the bins are created now, with all counts zero.
    map_.wrong.resize(divideRoundingUp(map_.size, map_.binWidth));
    map_.unwritten = map_.wrong;
}

template <typename T>
void Comparison::countDifference(std::size_t index, std::span<const T> expected, std::span<const T> actual,
                                 double bound, double scale) {
    // Zero is a common result, so it never counts as unwritten, even if the garbage is zeros.
    const auto isGarbage = [&](std::span<const T> values) {
        return values[index] != 0 &&
               std::ranges::equal(std::as_bytes(values.subspan(index, 1)), garbageElement_);
    };
    const bool isUnwritten = isGarbage(actual);
    // First update the largest error, and the tolerance that would accept it. If either side is unwritten, no
    // tolerance would, so the error counts as infinite.
    auto error = static_cast<double>(
        std::abs(static_cast<Number>(actual[index]) - static_cast<Number>(expected[index])));
    if (isUnwritten || isGarbage(expected) || !std::isfinite(error)) {
        error = HUGE_VAL;
    }
    if (error > largestError_) {
        largestError_ = error;
        largestErrorAt_ = compared_ + index;
    }
    const double size = std::max(std::abs(static_cast<double>(expected[index])), scale);
    neededTolerance_ = std::max(neededTolerance_, (error - rules_.tolerance.absolute) / size);

    // Only the first difference is put into words.
    ++differing_;
    if (differing_ == 1) {
        std::string wanted = fmt::to_string(expected[index]);
        // A value of one or two bytes may equal the garbage by chance, so it is reported as a plain number.
        if (isGarbage(expected) && sizeof(T) > 2) {
            wanted = "it to stay unwritten, as the reference leaves it";
        } else if (bound > std::numeric_limits<T>::min() && bound > 0) {
            wanted += fmt::format(" within {:.3g}", bound);
        }
        firstDifference_ =
            fmt::format("at {}: expected {}, actual {}", placeOf(compared_ + index), wanted, actual[index]);
        if (isUnwritten) {
            firstDifference_ += " (never written)";
        }
        saveWindow(ArrayView::of(expected), ArrayView::of(actual), index);
    }
    // Every difference is counted in its bin of the map, and is marked if it lies in the map's window.
    const std::uint64_t bin = (compared_ + index) / map_.binWidth;
    if (isUnwritten) {
        ++map_.unwritten.at(bin);
    } else {
        ++map_.wrong.at(bin);
    }
    if (const std::uint64_t place = compared_ + index - map_.windowFirst; place < map_.marks.size()) {
        map_.marks[place] = isUnwritten ? MismatchMap::missing : MismatchMap::differs;
    }
}

std::shared_ptr<const MismatchMap> Comparison::map() const {
    if (differing_ == 0) {
        return nullptr;
    }
    return std::make_shared<MismatchMap>(map_);
}

template <std::integral T>
void Comparison::compare(std::span<const T> expected, const Expected& /*piece*/, std::span<const T> actual) {
    for (std::size_t index = 0; index < expected.size(); ++index) {
        if (expected[index] == actual[index]) {
            continue;
        }
        const double bound = rules_.tolerance.boundAt(static_cast<double>(expected[index]));
        if (std::abs(static_cast<Number>(actual[index]) - static_cast<Number>(expected[index])) > bound) {
            countDifference(index, expected, actual, bound, /*scale=*/0);
        }
    }
}

template <std::floating_point T>
void Comparison::compare(std::span<const T> expected, const Expected& piece, std::span<const T> actual) {
    constexpr double roundoff = std::numeric_limits<T>::epsilon() / 2;
    double flushed = 0; // the error that flushing a denormal to zero may add
    if (rules_.flushesDenormals && std::is_same_v<T, float>) {
        flushed = std::numeric_limits<T>::min();
    }
    // The depth is the number of roundings behind an element, and the 1 stands for the reference's own. With
    // roundoff u, errors compound to (1 + u)^depth - 1.
    const auto depthAt = [&](std::size_t index) {
        return rules_.depth.fixed + 1 + (rules_.depth.perElement * static_cast<double>(compared_ + index));
    };
    // The error per rounding is taken at the piece's greatest depth. It grows with the depth, so it bounds
    // that of every element.
    const double perRounding = std::expm1(depthAt(expected.size()) * roundoff) / depthAt(expected.size());
    // Magnitudes come with a float sum, and scale its rounding error. Scales come with a user's kernel: the
    // relative tolerance applies to the scale if that is larger than the expected value.
    const auto magnitudeAt = [&](std::size_t index) {
        return piece.magnitudes.empty() ? 0 : piece.magnitudes[index];
    };
    const auto scaleAt = [&](std::size_t index) { return piece.scales.empty() ? 0 : piece.scales[index]; };
    const auto boundAt = [&](std::size_t index) {
        if (!std::isfinite(expected[index])) {
            return 0.0;
        }
        return (depthAt(index) * perRounding * magnitudeAt(index)) + flushed +
               rules_.tolerance.boundAt(expected[index], scaleAt(index));
    };
    const auto isRight = [&](std::size_t index) {
        return isClose(expected[index], actual[index], boundAt(index), magnitudeAt(index)) ||
               (rules_.ignoresNotFinite && !std::isfinite(expected[index]));
    };
    for (std::size_t index = startOfSerialSearch(expected.size(), isRight); index < expected.size();
         ++index) {
        if (!isRight(index)) {
            countDifference(index, expected, actual, boundAt(index), scaleAt(index));
        }
    }
}

void Comparison::add(const Expected& expected, ArrayView actual) {
    if (rules_.allowsAnyOrder) {
        fingerprintGap_ += fingerprint(expected.values) - fingerprint(actual);
    } else if (haveSameBytes(expected.values, actual)) {
        // The piece is right bit for bit, which is the usual case, so there is nothing to count.
    } else if (actual.type == ElementType::F16) {
        compare(widenedHalves(expected.values).view().as<float>(), expected,
                widenedHalves(actual).view().as<float>());
    } else {
        expected.values.visit(
            [&]<typename T>(std::span<const T> values) { compare(values, expected, actual.as<T>()); });
    }
    compared_ += expected.values.size();
}

bool Comparison::mayBeRounding() const {
    return fingerprintGap_ == 0 && (differing_ == 0 || (isFloat(type_) && std::isfinite(largestError_)));
}

std::string Comparison::describeErrors() const {
    // An error that needs a larger relative tolerance than this is reported as a fault, with no suggestion.
    constexpr double largestToOffer = 0.05;
    if (!std::isfinite(largestError_)) {
        return "";
    }
    std::string largest = fmt::format("; the largest error is {:.3g}", largestError_);
    if (differing_ > 1) {
        largest += ", at " + placeOf(largestErrorAt_);
    }
    if (!rules_.offersTolerance) {
        return largest;
    }
    if (neededTolerance_ > largestToOffer) {
        return largest + ", which is a fault and not rounding";
    }
    // An integer output may be computed from floats, so it is judged by the usual tolerance of f32.
    const double usual = usualTolerance(isFloat(type_) ? type_ : ElementType::F32).relative;
    // Rounding can explain an error of up to this multiple of the usual tolerance.
    const double largestFromRounding = usual * (type_ == ElementType::F16 ? 4 : 16);
    // Offer three times what is needed, which leaves room for other inputs and devices.
    const double offered = 3 * neededTolerance_;
    if (neededTolerance_ <= largestFromRounding) {
        return fmt::format("{}, which may be rounding, and would pass with tolerance = {:.0e}", largest,
                           offered);
    }
    return fmt::format("{}, which is too large for rounding; it would take tolerance = {:.0e}", largest,
                       offered);
}

std::optional<std::string> Comparison::mismatch() const {
    if (fingerprintGap_ != 0) {
        return fmt::format("{} does not hold the right {} elements in any order", map_.output, compared_);
    }
    if (differing_ == 0) {
        return std::nullopt;
    }
    std::string where = firstDifference_;
    if (!field_.empty()) {
        where = fmt::format("in the field {} {}", field_, firstDifference_);
    }
    return fmt::format("{} is wrong {}; {} of {} elements differ{}", map_.output, where, differing_,
                       compared_, describeErrors());
}

} // namespace kernelscope
