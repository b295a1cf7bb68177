// An "axis" is a size or a parameter with its values. A Walk goes through the combinations of some axes that
// meet some constraints, and gives each as the positions of its values. It is limited to a number of "tries",
// each of which gives one value to one axis. maxJobs is the most jobs that one run may have.
#include "jobs/file/combinations.hpp"

#include "base/limits.hpp"
#include "jobs/file/allowed_points.hpp"
#include "jobs/file/scope.hpp"

#include <set>

namespace kernelscope {
namespace {

/// Returns true if the walk went through all combinations, and false if `visit` stopped it. Throws InputError
/// if it runs out of tries.
bool walkToTheEnd(Walk walk, const Walk::Visit& visit) {
    const Walk::End end = walk.run(maxTries, visit);
    if (end == Walk::End::OutOfTries) {
        throw InputError("the parameters have too many combinations: the limit is to try {} against the "
                         "constraints; shorten a list or a range, or search them with tune",
                         withThousands(maxTries));
    }
    return end == Walk::End::Finished;
}

void requireFewEnoughPoints(std::uint64_t count) {
    if (count > maxJobs) {
        throw InputError("the sweep has at least {} jobs, and the limit is {}; shorten a list or a range, or "
                         "search them with tune",
                         count, maxJobs);
    }
}

/// The sizes, followed by the parameters.
std::vector<JobAxis> axesOf(const JobFile& file) {
    std::vector<JobAxis> axes = file.sizes;
    axes.insert(axes.end(), file.parameters.begin(), file.parameters.end());
    return axes;
}

/// The number of combinations, whether or not they meet the constraints.
std::uint64_t countAll(const JobFile& file, std::span<const Extent> groups) {
    std::uint64_t count = std::max<std::size_t>(groups.size(), 1);
    for (const auto* axes : {&file.sizes, &file.parameters}) {
        for (const JobAxis& axis : *axes) {
            count = saturatingProduct(count, axis.values.size());
        }
    }
    return count;
}

void setParameters(JobPoint& point, std::span<const JobAxis> axes, Walk::Positions positions) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        point.parameters[axes[axis].name] = axes[axis].values[positions[axis]];
    }
}

/// Adds the point once for each group, or once without a group if there are none.
void addWithGroups(const JobPoint& point, std::span<const Extent> groups, std::vector<JobPoint>& points) {
    if (groups.empty()) {
        points.push_back(point);
    }
    for (const Extent& group : groups) {
        points.push_back({point.sizes, point.parameters, group.normalised()});
    }
}

/// Calls `visit` for each combination that pointsOf() returns, and returns the number of points.
std::uint64_t walkPoints(const JobFile& file, std::span<const Extent> groups,
                         const std::function<void(Walk::Positions)>& visit) {
    const std::uint64_t all = countAll(file, groups);
    if (file.constraints.empty()) {
        requireFewEnoughPoints(all);
    }
    // A small sweep is walked without its constraints, so that a combination that breaks one still gets a row
    // that says so.
    std::span<const LocatedText> constraints;
    if (all > maxJobs) {
        constraints = file.constraints;
    }
    const std::vector<JobAxis> axes = axesOf(file);
    std::uint64_t count = 0;
    walkToTheEnd(Walk(file, axes, constraints), [&](Walk::Positions positions) {
        count += std::max<std::size_t>(groups.size(), 1);
        requireFewEnoughPoints(count);
        visit(positions);
        return true;
    });
    if (count == 0) {
        throw InputError(file.place(file.constraints.front().line), "no combination meets the constraints");
    }
    return count;
}

} // namespace

std::vector<JobPoint> pointsOf(const JobFile& file, std::span<const Extent> groups) {
    const std::vector<JobAxis> axes = axesOf(file);
    std::vector<JobPoint> points;
    points.reserve(countPoints(file, groups));
    walkPoints(file, groups, [&](Walk::Positions positions) {
        JobPoint point;
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            Parameters& values = axis < file.sizes.size() ? point.sizes : point.parameters;
            values[axes[axis].name] = axes[axis].values[positions[axis]];
        }
        addWithGroups(point, groups, points);
    });
    return points;
}

std::vector<JobPoint> sizePointsOf(JobFile file) {
    file.parameters.clear();
    file.constraints.clear();
    return pointsOf(file, {});
}

std::vector<JobPoint> samplePointsOf(const JobFile& file, std::span<const Extent> groups) {
    constexpr std::size_t draws = 256;
    // AllowedPoints cannot number more than maxCombinations, so such a file is left to pointsOf() too.
    if (const std::uint64_t all = countAll(file, groups); all <= maxJobs || all > maxCombinations) {
        return pointsOf(file, groups);
    }
    std::vector<JobPoint> points;
    std::optional<Diagnostic> whyNone;
    for (JobPoint point : sizePointsOf(file)) {
        // These are the combinations of the parameters that meet the constraints at these sizes.
        const AllowedPoints allowed(file, variablesOf(point));
        if (allowed.count() == 0) {
            whyNone = allowed.whyNone();
            continue;
        }
        // The seed depends only on the file, so the sample is always the same. It includes the first
        // combination.
        std::mt19937_64 random(allowed.count());
        std::set sample{allowed.at(0)};
        for (std::size_t draw = 0; draw < draws; ++draw) {
            sample.insert(allowed.draw(random));
        }
        for (const AllowedPoints::Positions& positions : sample) {
            setParameters(point, file.parameters, positions);
            addWithGroups(point, groups, points);
        }
        requireFewEnoughPoints(points.size());
    }
    if (points.empty() && whyNone) {
        throw InputError(*whyNone);
    }
    return points;
}

std::uint64_t countPoints(const JobFile& file, std::span<const Extent> groups) {
    const std::uint64_t all = countAll(file, groups);
    if (all <= maxJobs) {
        return all;
    }
    return walkPoints(file, groups, [](Walk::Positions /*positions*/) {});
}

std::optional<JobPoint> firstAllowedPoint(const JobFile& file, JobPoint point,
                                          std::span<const JobAxis> free) {
    // The walk is stopped at the first combination, so it reaches its end only if there is none.
    const bool foundNone =
        walkToTheEnd(Walk(file, free, file.constraints, variablesOf(point)), [&](Walk::Positions positions) {
            setParameters(point, free, positions);
            return false;
        });
    if (foundNone) {
        return std::nullopt;
    }
    return point;
}

} // namespace kernelscope
