#include "search/search_space.hpp"

#include "cases/planner.hpp"
#include "jobs/user_plan.hpp"

namespace kernelscope {

Budget SearchSpace::budgetUnder(const SearchRules& rules) const {
    if (rules.budget.isGiven() || rules.isExhaustive) {
        return rules.budget;
    }
    return defaultBudget();
}

std::optional<LaunchPlan> tryPlan(const Workload& workload, const DeviceInfo& device) {
    try {
        return std::visit([&](const auto& each) { return planWorkload(each, device); }, workload);
    } catch (const Unsupported&) {
        return std::nullopt;
    }
}

} // namespace kernelscope
