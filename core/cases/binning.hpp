#pragma once

#include "plan/generator.hpp"
#include "plan/plan_builder.hpp"

#include <cmath>
#include <numeric>

namespace kernelscope {

/// Maps values of T to equal-width bins over a range. This is the host's counterpart of histogram/binning.cl.
///
/// For example, 4 bins over the integers in [0, 10) have the edges 0, 3, 5 and 8, so 7 is in bin 2. The host
/// calculates in Number, a long double that holds every value of every T exactly, and T's maximum + 1 for
/// integers.
template <typename T>
class Binning {
public:
    Binning(std::uint64_t bins, ValueRange range)
        : bins_(bins), range_{roundedLikeData(range.low), roundedLikeData(range.high)} {
        const Number first = ceiling(range_.low);
        const Number end = ceiling(range_.high);
        if (first >= end) {
            return; // The range holds no value of T, so first_ stays above last_.
        }
        first_ = static_cast<T>(first);
        if constexpr (std::is_integral_v<T>) {
            last_ = static_cast<T>(end - 1);
        } else {
            last_ = std::nextafter(static_cast<T>(end), Limits::lowest());
        }
        // The range may extend past T's maximum, so a binary search finds the last bin that can hold a value
        // of T.
        for (std::uint64_t step = std::bit_floor(bins_); step > 0; step /= 2) {
            if (lastBin_ + step < bins_ && edge(lastBin_ + step) <= last_) {
                lastBin_ += step;
            }
        }
    }

    /// `edges()[b]` is the smallest value in bin b or above.
    [[nodiscard]] HostArray edges() const {
        HostArray table(elementTypeOf<T>(), edgeCount());
        const std::span<T> values = table.as<T>();
        values[0] = first_;
        for (std::uint64_t bin = 1; bin < values.size(); ++bin) {
            values[bin] = static_cast<T>(edge(bin));
        }
        return table;
    }

    /// The size of edges(). If a shift finds the bin, the table is never read, and has only its first entry.
    [[nodiscard]] std::uint64_t edgeCount() const {
        if (binShift()) {
            return 1;
        }
        return lastBin_ + 1;
    }

    [[nodiscard]] std::uint64_t bins() const { return bins_; }

    /// Calls `action` with a function that maps a value to its bin, or to bins() if it is out of range.
    /// `table` is the result of edges().
    ///
    /// The host baseline is timed while it calls that function for each element. So the way to find a bin is
    /// chosen here, once, and `action` is compiled for each way.
    template <typename Action>
    void withBinner(std::span<const T> table, const Action& action) const {
        if constexpr (std::is_integral_v<T>) {
            if (const auto bits = binShift()) {
                const auto byShift = [bits = *bits](T, Offset offset) { return offset >> bits; };
                action(withRangeTest(byShift));
                return;
            }
        }
        // Estimate the bin, and search the table only if the edges show that the estimate is wrong.
        const auto byEstimate = [table, scale = static_cast<double>(binsPerUnit()),
                                 start = static_cast<double>(firstPosition()),
                                 lastBin = lastBin_](T value, Offset offset) {
            const double guess = (static_cast<double>(offset) * scale) + start;
            auto bin = guess < static_cast<double>(lastBin) ? static_cast<std::uint64_t>(guess) : lastBin;
            if (value < table[bin] || (bin < lastBin && value >= table[bin + 1])) {
                bin = static_cast<std::uint64_t>(std::ranges::upper_bound(table, value) - table.begin()) - 1;
            }
            return bin;
        };
        action(withRangeTest(byEstimate));
    }

    /// Adds the defines that histogram/binning.cl needs.
    void defineIn(PlanBuilder& plan) const {
        plan.define("BINS", bins_);
        plan.define("FIRST", openclLiteral(first_));
        plan.define("LAST", openclLiteral(last_));
        plan.define("Offset", openclName(elementTypeOf<Offset>()));
        if (const auto bits = binShift()) {
            plan.define("BIN_SHIFT", *bits);
            return;
        }
        definePeriodIn(plan);
        // The kernel estimates the bin in floating point, with five roundings. If that could overflow or
        // flush to zero, make the margin span all bins, so that the kernel searches the whole table of edges.
        const Number scale = binsPerUnit();
        const Number safe = std::sqrt(static_cast<Number>(std::numeric_limits<Real>::max()));
        const bool isSafe = scale > 1 / safe && scale < safe;
        const auto bins = static_cast<Real>(bins_);
        Real kernelScale = 0;
        Real kernelStart = 0;
        Real margin = bins;
        if (isSafe) {
            kernelScale = static_cast<Real>(scale);
            kernelStart = static_cast<Real>(firstPosition());
            // Each rounding errs by up to half an epsilon of a position below `bins`, so 4 epsilons cover all
            // five.
            margin = (bins * 4 * std::numeric_limits<Real>::epsilon()) + edgeError();
        }
        plan.define("Real", openclName(elementTypeOf<Real>()));
        plan.define("BINS_PER_UNIT", openclLiteral(kernelScale));
        plan.define("FIRST_POSITION", openclLiteral(kernelStart));
        plan.define("MARGIN", openclLiteral(margin));
        plan.define("LAST_BIN", openclLiteral(static_cast<Real>(lastBin_)));
    }

private:
    using Limits = std::numeric_limits<T>;
    /// The type in which the kernel estimates a bin.
    using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
    /// The type of a value's distance from first_.
    using Offset = std::conditional_t<std::is_floating_point_v<T>, T,
                                      std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>;

    /// `binOf` takes a value that is in the range, and its offset from the first such value. The function
    /// that is returned takes any value, and gives bins() for one that is out of range.
    template <typename BinOf>
    [[nodiscard]] auto withRangeTest(const BinOf& binOf) const {
        return [binOf, first = first_, last = last_, outOfRange = bins_](T value) -> std::uint64_t {
            return value >= first && value <= last
                       ? binOf(value, static_cast<Offset>(value) - static_cast<Offset>(first))
                       : outOfRange;
        };
    }

    /// Rounds a float bound as the data was rounded, so that 0.3 in a file is inside the range 0.3:1.
    static Number roundedLikeData(Number bound) {
        if (std::is_floating_point_v<T> && std::abs(bound) <= Limits::max()) {
            return static_cast<T>(bound);
        }
        return bound;
    }

    /// The smallest value of T that is not below `bound`. If there is none, the result is above T's maximum.
    static Number ceiling(Number bound) {
        const Number inside = std::max<Number>(bound, Limits::lowest());
        if constexpr (std::is_integral_v<T>) {
            return std::min(std::ceil(inside), static_cast<Number>(Limits::max()) + 1);
        } else {
            const auto nearest = static_cast<T>(inside);
            if (nearest < inside) {
                return std::nextafter(nearest, Limits::infinity());
            }
            return nearest;
        }
    }

    /// Whether T and both bounds are integers, so that the edges can be computed exactly in 128 bits.
    [[nodiscard]] bool isWholeRange() const {
        constexpr Number boundLimit = 0x1p100L; // It leaves room to multiply by a bin's number.
        return std::is_integral_v<T> && std::floor(range_.low) == range_.low &&
               std::floor(range_.high) == range_.high && std::max(-range_.low, range_.high) < boundLimit;
    }

    /// The smallest value of T in `bin` or above, as ceiling() gives it.
    [[nodiscard]] Number edge(std::uint64_t bin) const {
        if (isWholeRange()) {
            const auto low = static_cast<__int128_t>(range_.low);
            const auto span = static_cast<__int128_t>(range_.high) - low;
            // The division rounds up, to the first integer at or above the edge.
            const __int128_t exact = low + ((span * bin + bins_ - 1) / bins_);
            return ceiling(static_cast<Number>(exact));
        }
        const Number position = (range_.low * (bins_ - bin) + range_.high * bin) / bins_;
        // Round to double, so that an edge that should be an integer (5 in the range 0.1:9.9) is exactly one.
        if (std::is_integral_v<T> && std::abs(position) < 0x1p32L) {
            return ceiling(static_cast<double>(position));
        }
        return ceiling(position);
    }

    /// How far, in bins, the rounding in edge() can move an edge.
    [[nodiscard]] Real edgeError() const {
        if (isWholeRange()) {
            return 0;
        }
        const Number largest = std::max(std::abs(range_.low), std::abs(range_.high));
        // 2^-52 is the relative spacing of doubles.
        return static_cast<Real>(largest * 0x1p-52L * binsPerUnit());
    }

    /// The width of the range, if its bounds are integers and it starts at a value of T.
    [[nodiscard]] std::optional<__int128_t> wholeSpan() const {
        if (!isWholeRange() || range_.low != first_) {
            return std::nullopt;
        }
        return static_cast<__int128_t>(range_.high) - static_cast<__int128_t>(range_.low);
    }

    /// Returns log2 of the bin width if a shift can find an integer's bin. Otherwise empty.
    [[nodiscard]] std::optional<unsigned> binShift() const {
        const auto span = wholeSpan();
        if (!span) {
            return std::nullopt;
        }
        for (unsigned bits = 0; bits < 8 * sizeof(Offset); ++bits) {
            if (static_cast<__int128_t>(bins_) << bits == *span) {
                return bits;
            }
        }
        return std::nullopt;
    }

    /// Defines PERIOD_BINS and PERIOD_VALUES: every PERIOD_VALUES integers fill exactly PERIOD_BINS bins, so
    /// the kernel finds a bin with one multiplication and one division. It defines nothing if that could
    /// overflow 32 bits.
    void definePeriodIn(PlanBuilder& plan) const {
        const auto span = wholeSpan();
        if (!span || *span > UINT32_MAX) {
            return;
        }
        const auto values = static_cast<std::uint64_t>(*span);
        const std::uint64_t periods = std::gcd(bins_, values);
        const auto lastOffset = static_cast<std::uint64_t>(static_cast<Number>(last_) - first_);
        if (lastOffset * (bins_ / periods) <= UINT32_MAX) {
            plan.define("PERIOD_BINS", fmt::format("{}U", bins_ / periods));
            plan.define("PERIOD_VALUES", fmt::format("{}U", values / periods));
        }
    }

    [[nodiscard]] Number binsPerUnit() const { return bins_ / (range_.high - range_.low); }

    /// How far first_ lies above the start of the range, in bins.
    [[nodiscard]] Number firstPosition() const { return (first_ - range_.low) * binsPerUnit(); }

    std::uint64_t bins_;
    ValueRange range_;
    /// The lowest and the highest value of T in the range. If it holds none, first_ stays above last_.
    T first_ = 1;
    T last_ = 0;
    std::uint64_t lastBin_ = 0; ///< The bin of last_.
};

} // namespace kernelscope
