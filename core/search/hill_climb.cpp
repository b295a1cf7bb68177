#include "search/hill_climb.hpp"

#include <cmath>
#include <utility>

namespace kernelscope {
namespace {

using Standing = SearchSpace::Standing;

/// A variant is not tuned further if its best time exceeds the overall best by more than this factor.
constexpr double contenderFactor = 1.3;
/// The best candidate may be noise or a local optimum, so the neighbours of its closest rivals are tried too.
constexpr std::size_t rivals = 3;
constexpr double rivalFactor = 1.05;

} // namespace

HillClimb::HillClimb(const SearchSpace& space, bool triesAll)
    : space_(space), wasQueued_(space.candidates.size()) {
    if (space.standard) {
        enqueue(*space.standard);
    }
    for (const Lattice& lattice : space.lattices) {
        enqueue(lattice.start);
    }
    if (triesAll) {
        for (std::size_t candidate = 0; candidate < space.candidates.size(); ++candidate) {
            enqueue(candidate);
        }
    }
}

void HillClimb::enqueue(std::size_t candidate) {
    if (!wasQueued_.at(candidate) && space_.candidates[candidate].standing != Standing::Redundant) {
        wasQueued_[candidate] = true;
        queue_.push_back(candidate);
    }
}

void HillClimb::record(std::size_t candidate, double microseconds) {
    if (std::isfinite(microseconds)) {
        ranking_.emplace(microseconds, candidate);
    }
}

std::optional<std::size_t> HillClimb::next() {
    while (queue_.empty()) {
        const auto candidate = mostPromising();
        if (!candidate) {
            return std::nullopt;
        }
        expanded_.insert(*candidate);
        enqueueNeighbours(*candidate);
    }
    const std::size_t candidate = queue_.front();
    queue_.pop_front();
    return candidate;
}

const Lattice& HillClimb::latticeOf(std::size_t candidate) const {
    return *std::prev(std::ranges::upper_bound(space_.lattices, candidate, {}, &Lattice::first));
}

std::optional<std::size_t> HillClimb::mostPromising() const {
    // Until a candidate has passed, explore the neighbours of those that failed.
    for (std::size_t candidate = 0; ranking_.empty() && candidate < wasQueued_.size(); ++candidate) {
        if (wasQueued_[candidate] && !expanded_.contains(candidate)) {
            return candidate;
        }
    }
    std::set<const Lattice*> seen;
    std::size_t rank = 0;
    for (const auto& [microseconds, candidate] : ranking_) {
        const double bestUs = ranking_.begin()->first;
        if (microseconds > contenderFactor * bestUs) {
            break;
        }
        const bool leadsItsVariant = seen.insert(&latticeOf(candidate)).second;
        const bool isRival = rank++ < rivals && microseconds <= rivalFactor * bestUs;
        if ((leadsItsVariant || isRival) && !expanded_.contains(candidate)) {
            return candidate;
        }
    }
    return std::nullopt;
}

void HillClimb::enqueueAlong(const Lattice& lattice, std::vector<std::ptrdiff_t> at,
                             const std::vector<std::ptrdiff_t>& step) {
    const auto moves = std::ranges::find_if(step, [](std::ptrdiff_t each) { return each != 0; });
    const bool takesAll = !lattice.axes[static_cast<std::size_t>(moves - step.begin())].isOrdered;
    while (true) {
        std::size_t offset = 0;
        for (std::size_t axis = 0; axis < at.size(); ++axis) {
            at[axis] += step[axis];
            if (at[axis] < 0 || std::cmp_greater_equal(at[axis], lattice.axes[axis].levels)) {
                return;
            }
            offset = (offset * lattice.axes[axis].levels) + static_cast<std::size_t>(at[axis]);
        }
        enqueue(lattice.first + offset);
        if (!takesAll && space_.candidates[lattice.first + offset].standing == Standing::Viable) {
            return;
        }
    }
}

void HillClimb::enqueueNeighbours(std::size_t candidate) {
    const Lattice& lattice = latticeOf(candidate);
    const std::size_t axes = lattice.axes.size();
    std::vector<std::ptrdiff_t> at(axes);
    for (std::size_t axis = axes, rest = candidate - lattice.first; axis-- > 0;
         rest /= lattice.axes[axis].levels) {
        at[axis] = static_cast<std::ptrdiff_t>(rest % lattice.axes[axis].levels);
    }
    for (std::size_t axis = 0; axis < axes; ++axis) {
        for (const std::ptrdiff_t direction : {1, -1}) {
            std::vector<std::ptrdiff_t> step(axes);
            step[axis] = direction;
            enqueueAlong(lattice, at, step);
            // Also step diagonally, up one axis and down another. That keeps the tile size constant, and fast
            // candidates tend to share a tile size.
            for (std::size_t other = axis + 1; other < axes; ++other) {
                if (lattice.axes[axis].isOrdered && lattice.axes[other].isOrdered) {
                    step[other] = -direction;
                    enqueueAlong(lattice, at, step);
                    step[other] = 0;
                }
            }
        }
    }
}

} // namespace kernelscope
