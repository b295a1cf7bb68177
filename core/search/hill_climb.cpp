#include "search/hill_climb.hpp"

#include <cmath>
#include <utility>

namespace kernelscope {
namespace {

/// A variant is not tuned further if its best time exceeds the overall best by more than this factor.
constexpr double promisingFactor = 1.3;
/// The best candidate may owe its place to noise, or be a local optimum. So the neighbours of this many of
/// the fastest candidates are tried too, if their times are within closeFactor of the best.
constexpr std::size_t mostCloseCandidates = 3;
constexpr double closeFactor = 1.05;

} // namespace

HillClimb::HillClimb(const LatticeSpace& space, bool triesAll)
    : space_(space), wasQueued_(space.candidateCount()) {
    // What `auto` would launch without any tuning comes first.
    if (const std::optional<std::size_t> untuned = space.untunedCandidate()) {
        enqueue(*untuned);
    }
    for (const Lattice& lattice : space.lattices()) {
        enqueue(lattice.start);
    }
    if (triesAll) {
        for (std::size_t candidate = 0; candidate < space.candidateCount(); ++candidate) {
            enqueue(candidate);
        }
    }
}

void HillClimb::enqueue(std::size_t candidate) {
    if (!wasQueued_.at(candidate) && space_.stateOf(candidate) != LatticeSpace::State::Redundant) {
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
        const auto candidate = nextToExpand();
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
    // The lattices are in order, so the candidate is in the last one that does not begin after it.
    return *std::prev(std::ranges::upper_bound(space_.lattices(), candidate, {}, &Lattice::first));
}

std::optional<std::size_t> HillClimb::nextToExpand() const {
    if (ranking_.empty()) {
        // Until a candidate has passed, explore the neighbours of those that failed.
        for (std::size_t candidate = 0; candidate < wasQueued_.size(); ++candidate) {
            if (wasQueued_[candidate] && !expanded_.contains(candidate)) {
                return candidate;
            }
        }
        return std::nullopt;
    }
    // Take the fastest candidate that has not been expanded, and that is either the best of a promising
    // variant or close to the best of all. The ranking is sorted, so the first candidate that is seen of a
    // lattice is its variant's best.
    const double bestUs = ranking_.begin()->first;
    std::set<const Lattice*> seenLattices;
    std::size_t rank = 0;
    for (const auto& [microseconds, candidate] : ranking_) {
        if (microseconds > promisingFactor * bestUs) {
            break;
        }
        const bool leadsItsVariant = seenLattices.insert(&latticeOf(candidate)).second;
        const bool isCloseToBest = rank < mostCloseCandidates && microseconds <= closeFactor * bestUs;
        if ((leadsItsVariant || isCloseToBest) && !expanded_.contains(candidate)) {
            return candidate;
        }
        ++rank;
    }
    return std::nullopt;
}

void HillClimb::enqueueAlong(const Lattice& lattice, Position position, const Position& step) {
    // A step moves along one axis or, if it is diagonal, along two ordered ones. So the first axis that moves
    // tells whether the step is along an unordered axis.
    const auto firstMove = std::ranges::find_if(step, [](std::ptrdiff_t each) { return each != 0; });
    const auto firstMovingAxis = static_cast<std::size_t>(firstMove - step.begin());
    const bool goesToEdge = !lattice.axes[firstMovingAxis].isOrdered;
    while (true) {
        // Take one step, and turn the new position into an offset from the lattice's first candidate.
        std::size_t offset = 0;
        for (std::size_t axis = 0; axis < position.size(); ++axis) {
            position[axis] += step[axis];
            if (position[axis] < 0 || std::cmp_greater_equal(position[axis], lattice.axes[axis].levels)) {
                return;
            }
            offset = (offset * lattice.axes[axis].levels) + static_cast<std::size_t>(position[axis]);
        }
        const std::size_t candidate = lattice.first + offset;
        enqueue(candidate);
        if (!goesToEdge && space_.isViable(candidate)) {
            return;
        }
    }
}

void HillClimb::enqueueNeighbours(std::size_t candidate) {
    const Lattice& lattice = latticeOf(candidate);
    const std::size_t axes = lattice.axes.size();
    // Turn the candidate's offset in its lattice into a level on each axis. The last axis varies fastest.
    Position position(axes);
    std::size_t rest = candidate - lattice.first;
    for (std::size_t end = axes; end > 0; --end) {
        const std::size_t levels = lattice.axes[end - 1].levels;
        position[end - 1] = static_cast<std::ptrdiff_t>(rest % levels);
        rest /= levels;
    }
    for (std::size_t axis = 0; axis < axes; ++axis) {
        for (const std::ptrdiff_t direction : {1, -1}) {
            Position step(axes);
            step[axis] = direction;
            enqueueAlong(lattice, position, step);
            // Also step diagonally, up one axis and down another, as to twice the group with half the items.
            // That keeps the tile size constant, and fast candidates tend to share a tile size.
            for (std::size_t other = axis + 1; other < axes; ++other) {
                if (lattice.axes[axis].isOrdered && lattice.axes[other].isOrdered) {
                    step[other] = -direction;
                    enqueueAlong(lattice, position, step);
                    step[other] = 0;
                }
            }
        }
    }
}

} // namespace kernelscope
