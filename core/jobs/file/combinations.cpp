#include "jobs/file/combinations.hpp"

#include "base/limits.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/scope.hpp"

#include <functional>

namespace kernelscope {
namespace {

constexpr std::uint64_t maxTries = 5'000'000;

/// Walks through the combinations of some axes. A constraint is tested as soon as its names have values,
/// which skips all the combinations below one that breaks it.
class Walk {
public:
    /// `visit` gets the position of each axis's value, and returns whether to go on.
    using Visit = std::function<bool(std::span<const std::size_t>)>;

    Walk(const JobFile& file, std::span<const JobAxis> axes, std::span<const LocatedText> constraints,
         Variables fixed = {})
        : file_(file), axes_(axes), variables_(std::move(fixed)), tests_(axes.size() + 1),
          positions_(axes.size()) {
        for (const JobAxis& axis : axes) {
            std::ranges::transform(axis.values, std::back_inserter(numbers_.emplace_back()), numberOfValue);
        }
        for (const LocatedText& constraint : constraints) {
            Expression test =
                inContext(file.place(constraint.line), [&] { return Expression(constraint.text); });
            const std::vector<std::string> names = test.names();
            std::size_t depth = axes.size();
            while (depth > 0 && std::ranges::count(names, axes[depth - 1].name) == 0) {
                --depth;
            }
            tests_[depth].emplace_back(std::move(test), constraint.line);
        }
    }

    /// Returns false if `visit` ended the walk.
    bool from(std::size_t depth, const Visit& visit) {
        if (++tries_ > maxTries) {
            throw InputError("the parameters have too many combinations: the limit is to try {} against the "
                             "constraints; shorten a list or a range",
                             withThousands(maxTries));
        }
        for (const auto& each : tests_[depth]) {
            if (inContext(file_.place(each.second), [&] { return each.first.evaluate(variables_); }) == 0) {
                return true;
            }
        }
        if (depth == axes_.size()) {
            return visit(positions_);
        }
        for (std::size_t position = 0; position < numbers_[depth].size(); ++position) {
            positions_[depth] = position;
            if (const auto& number = numbers_[depth][position]) {
                variables_[axes_[depth].name] = *number;
            } else {
                variables_.erase(axes_[depth].name);
            }
            if (!from(depth + 1, visit)) {
                return false;
            }
        }
        return true;
    }

private:
    const JobFile& file_;
    std::span<const JobAxis> axes_;
    std::vector<std::vector<std::optional<Number>>> numbers_;
    Variables variables_;
    std::vector<std::vector<std::pair<Expression, std::uint64_t>>> tests_; ///< With their lines, by depth.
    std::vector<std::size_t> positions_;
    std::uint64_t tries_ = 0;
};

std::vector<JobAxis> axesOf(const JobFile& file) {
    std::vector<JobAxis> axes = file.sizes;
    axes.insert(axes.end(), file.parameters.begin(), file.parameters.end());
    return axes;
}

std::uint64_t countAll(const JobFile& file, std::span<const Extent> groups) {
    std::uint64_t count = std::max<std::size_t>(groups.size(), 1);
    for (const auto* axes : {&file.sizes, &file.parameters}) {
        for (const JobAxis& axis : *axes) {
            count = saturatingProduct(count, axis.values.size());
        }
    }
    return count;
}

/// Calls `visit` for each combination that pointsOf() keeps, and returns the number of points.
std::uint64_t walkPoints(const JobFile& file, std::span<const Extent> groups,
                         const std::function<void(std::span<const std::size_t>)>& visit) {
    const std::uint64_t all = countAll(file, groups);
    requireFewEnoughJobs(file.constraints.empty() ? all : 0);
    const std::vector<JobAxis> axes = axesOf(file);
    std::uint64_t count = 0;
    Walk(file, axes, std::span(file.constraints).first(all > maxJobs ? file.constraints.size() : 0))
        .from(0, [&](std::span<const std::size_t> positions) {
            requireFewEnoughJobs(count += std::max<std::size_t>(groups.size(), 1));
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
    walkPoints(file, groups, [&](std::span<const std::size_t> positions) {
        JobPoint point;
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            (axis < file.sizes.size() ? point.sizes : point.parameters)[axes[axis].name] =
                axes[axis].values[positions[axis]];
        }
        points.insert(points.end(), groups.empty() ? 1 : 0, point);
        for (const Extent& group : groups) {
            points.push_back({point.sizes, point.parameters, group.normalised()});
        }
    });
    return points;
}

std::uint64_t countPoints(const JobFile& file, std::span<const Extent> groups) {
    const std::uint64_t all = countAll(file, groups);
    return all <= maxJobs ? all : walkPoints(file, groups, [](auto) {});
}

std::optional<JobPoint> firstAllowedPoint(const JobFile& file, JobPoint point,
                                          std::span<const JobAxis> free) {
    const bool isNone = Walk(file, free, file.constraints, variablesOf(point))
                            .from(0, [&](std::span<const std::size_t> positions) {
                                for (std::size_t axis = 0; axis < free.size(); ++axis) {
                                    point.parameters[free[axis].name] = free[axis].values[positions[axis]];
                                }
                                return false;
                            });
    return isNone ? std::nullopt : std::optional(point);
}

} // namespace kernelscope
