#include "jobs/file/combinations.hpp"

#include "base/limits.hpp"

#include <ranges>

namespace kernelscope {

std::uint64_t countCombinations(const std::vector<JobParameter>& parameters) {
    std::uint64_t count = 1;
    for (const JobParameter& parameter : parameters) {
        count = saturatingProduct(count, parameter.values.size());
    }
    requireFewEnoughJobs(count);
    return count;
}

Parameters combinationAt(const std::vector<JobParameter>& parameters, std::uint64_t number) {
    Parameters combination;
    for (const JobParameter& parameter : parameters | std::views::reverse) {
        combination[parameter.name] = parameter.values[number % parameter.values.size()];
        number /= parameter.values.size();
    }
    return combination;
}

} // namespace kernelscope
