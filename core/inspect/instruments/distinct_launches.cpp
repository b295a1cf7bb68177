#include "inspect/instruments/distinct_launches.hpp"

namespace kernelscope {
namespace {

/// A launch's kernel, shape and arguments by value, but not its buffers. Launches with equal keys are costed
/// once.
auto launchKeyOf(const Launch& launch, const Extent& group) {
    std::vector<std::uint64_t> numbers;
    std::vector<std::byte> bytes;
    for (const Argument& argument : launch.arguments) {
        if (const auto* number = std::get_if<std::uint64_t>(&argument)) {
            numbers.push_back(*number);
        } else if (const auto* value = std::get_if<ValueBytes>(&argument)) {
            bytes.insert(bytes.end(), value->bytes.begin(), value->bytes.end());
        }
    }
    return std::tuple(launch.kernel, launch.grid.axes(), group.axes(), launch.offset.axes(), numbers, bytes);
}

} // namespace

std::vector<std::optional<CostedLaunch>> distinctLaunches(const LaunchPlan& plan) {
    std::vector<std::optional<CostedLaunch>> launches(plan.steps.size());
    std::map<decltype(launchKeyOf({}, {})), CostedLaunch*> firstByKey;
    for (std::size_t step = 0; step < launches.size(); ++step) {
        const auto* launch = std::get_if<Launch>(&plan.steps[step]);
        if (launch == nullptr) {
            continue;
        }
        const Extent group = plan.groupOf(*launch);
        CostedLaunch*& first = firstByKey[launchKeyOf(*launch, group)];
        if (first != nullptr) {
            ++first->repeats;
        } else {
            const std::uint64_t groups = launch->grid.volume() / group.volume();
            first =
                &launches[step].emplace(CostedLaunch{launch->kernel, /*repeats=*/1, groups, group.volume()});
        }
    }
    return launches;
}

void addLaunch(LineCosts& costs, const CostedLaunch& launch, std::vector<LineCost> lines) {
    for (LineCost& line : lines) {
        // Each line notes how many waves its launch has, so that its counts can be given for one wave.
        line.waves = real(launch.groups) * real(divideRoundingUp(launch.groupSize, costs.wave));
    }
    costs.add(lines, real(launch.repeats));
    costs.launches.push_back(launch);
}

} // namespace kernelscope
