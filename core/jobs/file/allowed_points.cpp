// A Walk goes through the combinations of some parameters depth first, and calls a function for each that
// meets the constraints. The function returns whether to go on. A walk is limited to a number of "tries",
// each of which gives one value to one parameter, and maxTries of them take a second or two. A JobAxis is a
// parameter with its values.
#include "jobs/file/allowed_points.hpp"

#include <numeric>

namespace kernelscope {
namespace {

/// A cluster with this many allowed combinations is sampled instead of listed.
constexpr std::size_t mostKnown = 1'000'000;
constexpr std::size_t sampleSize = 4096;
/// The tries for all the random walks that sample one cluster.
constexpr std::uint64_t triesForSample = maxTries / 4;
/// The tries for finding out whether a conflict remains without one of its constraints.
constexpr std::uint64_t triesForConflict = maxTries / 20;

bool stopAtOnce(Walk::Positions /*positions*/) {
    return false;
}

} // namespace

AllowedPoints::AllowedPoints(const JobFile& file, Variables sizes)
    : file_(file), sizes_(std::move(sizes)), wholeWalk_(file, file.parameters, file.constraints, sizes_) {
    formClusters();
    for (Cluster& cluster : clusters_) {
        listOrSample(cluster);
    }
}

void AllowedPoints::formClusters() {
    // Each parameter starts in a cluster of its own, and a constraint merges the clusters of the parameters
    // that it names. The extra, last cluster takes the constraints that name no parameter.
    const std::size_t count = file_.parameters.size();
    std::vector<std::size_t> clusterOf(count + 1);
    std::iota(clusterOf.begin(), clusterOf.end(), 0);
    std::vector<std::size_t> firstParameterOf; // For each constraint, the first parameter that it names.
    for (const LocatedText& constraint : file_.constraints) {
        std::size_t first = count;
        for (std::size_t axis = 0; axis < count; ++axis) {
            if (mentions(std::span(&constraint, 1), file_.parameters[axis].name)) {
                first = std::min(first, axis);
                const std::size_t merged = clusterOf[axis];
                const std::size_t into = clusterOf[first];
                std::ranges::replace(clusterOf, merged, into);
            }
        }
        firstParameterOf.push_back(first);
    }
    // Merging leaves some clusters empty. Each has one combination, the empty one, so it changes no count.
    clusters_.resize(count + 1);
    for (std::size_t axis = 0; axis < count; ++axis) {
        clusters_[clusterOf[axis]].members.push_back(axis);
        clusters_[clusterOf[axis]].axes.push_back(file_.parameters[axis]);
    }
    for (std::size_t index = 0; index < firstParameterOf.size(); ++index) {
        clusters_[clusterOf[firstParameterOf[index]]].constraints.push_back(file_.constraints[index]);
    }
}

/// Lists the cluster's allowed combinations or, if there are too many, takes a sample of them.
void AllowedPoints::listOrSample(Cluster& cluster) const {
    Walk walk(file_, cluster.axes, cluster.constraints, sizes_);
    const Walk::End end = walk.run(maxTries, [&](Walk::Positions positions) {
        cluster.addKnown(positions);
        return cluster.known.size() < mostKnown;
    });
    cluster.isComplete = end == Walk::End::Finished;
    if (cluster.isComplete) {
        return;
    }
    // The combinations found so far share their first values, so the sample comes from walks with random
    // starts. Each walk is short, so that it soon gives up on a first value that the constraints rule out.
    std::vector<std::uint64_t> inOrder;
    inOrder.swap(cluster.known);
    std::uint64_t triesPerWalk = 1;
    for (const JobAxis& axis : cluster.axes) {
        triesPerWalk += axis.values.size();
    }
    // Any seed would do that depends only on the file, so that the sample is the same on every run.
    std::mt19937_64 random(triesPerWalk);
    const auto takeOne = [&](Walk::Positions positions) {
        cluster.addKnown(positions);
        return false;
    };
    std::uint64_t tries = 0;
    while (tries < triesForSample && cluster.known.size() < sampleSize) {
        walk.run(triesPerWalk, takeOne, &random);
        tries += triesPerWalk - walk.triesLeft();
    }
    // If the random walks left the sample short, a sixteenth of the shortfall is taken from the combinations
    // that were found in order.
    std::ranges::sample(inOrder, std::back_inserter(cluster.known),
                        static_cast<std::ptrdiff_t>(sampleSize - cluster.known.size()) / 16, random);
}

void AllowedPoints::Cluster::addKnown(Walk::Positions positions) {
    std::uint64_t digits = 0;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        digits = (digits * axes[axis].values.size()) + positions[axis];
    }
    known.push_back(digits);
}

void AllowedPoints::Cluster::unpackKnown(std::size_t index, Positions& positions) const {
    std::uint64_t digits = known[index];
    for (std::size_t axis = axes.size(); axis > 0; --axis) {
        const std::size_t base = axes[axis - 1].values.size();
        positions[members[axis - 1]] = digits % base;
        digits /= base;
    }
}

std::uint64_t AllowedPoints::count() const {
    std::uint64_t count = 1;
    for (const Cluster& cluster : clusters_) {
        if (cluster.isComplete || cluster.known.empty()) {
            count *= cluster.known.size();
            continue;
        }
        // The cluster was only sampled, so all of its combinations count, allowed or not.
        for (const JobAxis& axis : cluster.axes) {
            count *= axis.values.size();
        }
    }
    return count;
}

bool AllowedPoints::isCountExact() const {
    return std::ranges::all_of(clusters_, &Cluster::isComplete);
}

Diagnostic AllowedPoints::whyNone() const {
    const Cluster& cluster =
        *std::ranges::find_if(clusters_, [](const Cluster& each) { return each.known.empty(); });
    // Try leaving out each constraint in turn. If the others still allow no combination, it is not part of
    // the conflict.
    std::vector<LocatedText> conflicting = cluster.constraints;
    for (std::size_t index = conflicting.size(); index > 0 && conflicting.size() > 1; --index) {
        std::vector<LocatedText> others = conflicting;
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(index - 1));
        std::vector<JobAxis> named;
        for (const JobAxis& axis : cluster.axes) {
            if (mentions(others, axis.name)) {
                named.push_back(axis);
            }
        }
        try {
            // Stopped means that the walk found a combination. Running out of tries counts as finding none.
            if (Walk(file_, named, others, sizes_).run(triesForConflict, stopAtOnce) != Walk::End::Stopped) {
                conflicting = others;
            }
        } catch (const InputError&) {
            continue; // The others cannot be evaluated without this one.
        }
    }
    std::vector<std::string> texts;
    for (const LocatedText& constraint : conflicting) {
        texts.push_back(constraint.text);
    }
    const char* subject =
        cluster.isComplete ? "no combination" : "none of the millions of combinations that were tried";
    const char* object = texts.size() == 1 ? "this constraint" : "these constraints together";
    return {fmt::format("{} meets {}: {}", subject, object, fmt::join(texts, "; ")),
            file_.place(conflicting.front().line)};
}

AllowedPoints::Positions AllowedPoints::at(std::uint64_t number) const {
    Positions positions(file_.parameters.size());
    // The number has one digit for each cluster, which picks one of that cluster's known combinations.
    for (const Cluster& cluster : clusters_) {
        cluster.unpackKnown(number % cluster.known.size(), positions);
        number /= cluster.known.size();
    }
    return positions;
}

AllowedPoints::Positions AllowedPoints::draw(std::mt19937_64& random) const {
    Positions positions(file_.parameters.size());
    for (const Cluster& cluster : clusters_) {
        cluster.unpackKnown(random() % cluster.known.size(), positions);
    }
    return positions;
}

bool AllowedPoints::allows(Walk::Positions positions) {
    try {
        return wholeWalk_.allows(positions);
    } catch (const InputError&) {
        return false; // A search that is under way should not end because one value divides by zero.
    }
}

} // namespace kernelscope
