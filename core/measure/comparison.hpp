#pragma once

#include "cases/built_in_case.hpp"
#include "model/profile.hpp"
#include "plan/parallel_bytes.hpp"

#include <concepts>
#include <optional>
#include <string>

namespace kernelscope {

/// Compares one output with its right answer, piece by piece. Unless the rules allow more, integers and
/// single float operations must be exact, and a float sum may be off by depth x roundoff x the sum of its
/// terms' magnitudes (Higham, 1993). The depth is the most roundings that any term goes through.
class Comparison {
public:
    struct Rules {
        SumDepth depth;
        bool flushesDenormals = false; ///< The device may flush denormal f32 inputs and results to zero.
        bool allowsAnyOrder = false;
        Tolerance tolerance; ///< A job file's tolerance, added to the error bound.
        /// Any output matches an expected value that is NaN or infinite.
        bool ignoresNotFinite = false;
        /// The user can set the tolerance, so the message for a mismatch suggests one that would pass.
        bool offersTolerance = false;
    };

    /// Compares one of the output's columns: all its elements, or one field of each if they are structs.
    /// `garbage` is the byte that filled the output before the run, and an element that holds only that
    /// counts as unwritten. `groupSpan` is the number of consecutive elements that one work-group writes, or
    /// 0 if that is unknown. It only shapes the map().
    Comparison(const PlannedBuffer& output, const BufferColumn& column, Rules rules, std::byte garbage,
               std::uint64_t groupSpan);

    /// Compares the next piece. Pieces must come in order.
    void add(const Expected& expected, ArrayView actual);
    /// Passes over elements that are known to be right.
    void skip(std::uint64_t count) { compared_ += count; }

    [[nodiscard]] std::uint64_t comparedCount() const { return compared_; }

    /// Describes the first difference and how many elements differ. Empty if the output is correct.
    [[nodiscard]] std::optional<std::string> mismatch() const;
    /// Whether all differences are between finite floats that were written. Also true if there is none.
    [[nodiscard]] bool mayBeRounding() const;
    /// Null if no element differs, or if any order is allowed.
    [[nodiscard]] std::shared_ptr<const MismatchMap> map() const;

private:
    /// Counts one differing element. `index` is within the current piece, and `bound` is its allowed error.
    /// `scale` is the size of the terms that were added up to give it, or 0 if that is unknown.
    template <typename T>
    void countDifference(std::size_t index, std::span<const T> expected, std::span<const T> actual,
                         double bound, double scale);

    template <std::integral T>
    void compare(std::span<const T> expected, const Expected& piece, std::span<const T> actual);
    template <std::floating_point T>
    void compare(std::span<const T> expected, const Expected& piece, std::span<const T> actual);

    /// The end of the message for a mismatch: the largest error, and whether rounding can explain it.
    [[nodiscard]] std::string describeErrors() const;

    /// "index 7", or "[row, column]".
    [[nodiscard]] std::string placeOf(std::uint64_t index) const;
    /// Saves the elements around the first difference, at `index`, for the map.
    void saveWindow(ArrayView expected, ArrayView actual, std::size_t index);

    Rules rules_;
    ElementType type_;
    std::string field_;
    std::vector<std::uint64_t> shape_;
    /// The bytes of an unwritten element. An f16 is widened to f32, as it is for the comparison.
    std::vector<std::byte> garbageElement_;
    MismatchMap map_;
    std::uint64_t compared_ = 0;
    std::uint64_t differing_ = 0;
    std::string firstDifference_;
    double largestError_ = 0; ///< Infinite if an element is unwritten, or only one side is finite.
    std::uint64_t largestErrorAt_ = 0;
    double neededTolerance_ = 0; ///< The relative tolerance that would accept all elements.
    /// If any order is allowed: the hash of the expected elements minus that of the actual ones.
    std::uint64_t fingerprintGap_ = 0;
};

} // namespace kernelscope
