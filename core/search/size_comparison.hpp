#pragma once

#include "search/search_space.hpp"
#include "search/tuning_outcome.hpp"

namespace kernelscope {

/// What the searches of one job file found on one device: a winner for each size, and the best over all
/// sizes.
struct SizeComparison {
    /// How a candidate did at one size.
    struct Performance {
        DispatchSettings launch;
        double loss = 1; ///< Its time divided by the winner's. Never below 1.
    };

    /// The result of the search at one combination of the job file's sizes.
    struct Size {
        ParameterList sizes;
        std::optional<Result> best;           ///< The winner, or else the best so far.
        std::optional<Performance> ofOverall; ///< How the best candidate over all sizes did at this one.

        [[nodiscard]] bool hasWinner() const { return best && best->tuning == TuningRole::Winner; }
        /// The size, the winner, its time and the loss of the best over all sizes, for a table.
        [[nodiscard]] std::vector<std::string> cells() const;
    };

    /// The candidate with the lowest mean loss, among those that were measured at every size.
    struct Overall {
        CandidateKey candidate;
        double meanLoss = 1; ///< The geometric mean.
        double worstLoss = 1;
        std::size_t worstSize = 0; ///< A position in `sizes`.
    };

    std::string device;
    std::shared_ptr<const UserProgram> program; ///< Null if only the rows are known.
    std::vector<Size> sizes;
    std::optional<Overall> overall; ///< Empty if no candidate was measured at every size.

    /// `problems` has the named sizes of each search. `outcomes` are those of one device, in any order. A
    /// size whose search has not started has no outcome.
    static SizeComparison of(std::span<const ParameterList> problems,
                             std::span<const TuningOutcome> outcomes);

    [[nodiscard]] bool hasAnyBest() const;
    /// Whether `row` was measured on the device that this comparison is about. False if no size has a best
    /// row yet.
    [[nodiscard]] bool isOfDeviceOf(const Result& row) const;
    /// The best row at the size of `row`, or null.
    [[nodiscard]] const Result* bestFor(const Result& row) const;
    /// Names the best over all sizes and its losses, or says that there is none.
    [[nodiscard]] std::string verdict() const;
};

/// Returns one comparison for each device, and none for the built-in cases.
std::vector<SizeComparison> compareSizes(const SearchSpaces& spaces, std::span<const TuningOutcome> outcomes);

/// Whether two rows are from one device. Devices of one kind on different hosts count as one, since they
/// share a search.
bool isSameDevice(const Result& one, const Result& other);
/// The named sizes of a job file's row, the main size n included.
ParameterList sizesOfProblem(const Result& row);

} // namespace kernelscope
