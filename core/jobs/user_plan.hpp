#pragma once

#include "model/job.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// A job file worked out for one size and one value of each parameter, whatever the device.
struct JobShape {
    std::optional<Diagnostic> refusal; ///< The constraint that it breaks. Nothing else is then worked out.
    Extent grid;
    std::optional<Extent> group;
    std::vector<Number> amounts; ///< Each argument's value or count.
    std::uint64_t bytes = 0;
    std::optional<std::uint64_t> flops;

    [[nodiscard]] std::uint64_t countOf(std::size_t argument) const {
        return static_cast<std::uint64_t>(amounts.at(argument));
    }
};

/// Throws an InputError that names the line.
JobShape shapeOf(const Job& job);

/// The buffers are the outputs and then the contents of all that are filled, each in the arguments' order.
/// Throws Unsupported.
LaunchPlan planJobFile(const Job& job, const DeviceInfo& device);

/// The job that runs the reference kernel on the same arguments. Parameters that only shape the launch take
/// their first values, so that a plain reference covers all the data, and one answer serves a whole sweep.
Job referenceJobOf(const Job& job);

/// Every combination of the parameters' values. The last parameter varies fastest.
std::vector<Parameters> combinationsOf(const std::vector<JobParameter>& parameters);
std::uint64_t countCombinations(const std::vector<JobParameter>& parameters);

} // namespace kernelscope
