#include "inspect/instruments/distinct_launches.hpp"

namespace kernelscope {
namespace {

auto likenessOf(const Launch& launch, const Extent& group) {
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
    std::map<decltype(likenessOf({}, {})), CostedLaunch*> firsts;
    for (std::size_t step = 0; step < launches.size(); ++step) {
        if (const auto* launch = std::get_if<Launch>(&plan.steps[step])) {
            const Extent group = plan.groupOf(*launch);
            if (CostedLaunch*& first = firsts[likenessOf(*launch, group)]; first != nullptr) {
                ++first->repeats;
            } else {
                first = &launches[step].emplace(
                    CostedLaunch{launch->kernel, 1, launch->grid.volume() / group.volume(), group.volume()});
            }
        }
    }
    return launches;
}

void addLaunch(LineCosts& costs, const CostedLaunch& launch, std::vector<LineCost> lines) {
    for (LineCost& line : lines) {
        line.waves = real(launch.groups) * real(divideRoundingUp(launch.groupSize, costs.wave));
    }
    costs.add(lines, real(launch.repeats));
    costs.launches.push_back(launch);
}

} // namespace kernelscope
