#pragma once

#include "cases/launch_plan.hpp"
#include "opencl/commands.hpp"
#include "opencl/kernel.hpp"

#include <optional>
#include <vector>

namespace kernelscope {

/// The compiler gave a kernel a lower limit on its group than the device has.
class GroupTooLarge : public Unsupported {
public:
    GroupTooLarge(std::uint64_t group, std::uint64_t kernelLimit)
        : Unsupported("a group of {} is above this kernel's limit of {} (CL_KERNEL_WORK_GROUP_SIZE)", group,
                      kernelLimit),
          limit(kernelLimit) {}

    std::uint64_t limit;
};

/// A plan made real on a device: kernels built, buffers allocated, arguments set.
class Execution {
public:
    struct Memory {
        PlannedBuffer planned;
        UntypedBuffer buffer;
        /// For a buffer that kernels write: a guard, the buffer, and another guard.
        std::optional<UntypedBuffer> guarded;
    };

    /// Builds first, since a kernel that fails needs no memory. Throws BuildError and Unsupported.
    Execution(Device device, LaunchPlan plan);
    void allocate();

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] const LaunchPlan& plan() const { return plan_; }

    /// In the plan's order, which begins with the outputs.
    [[nodiscard]] const std::vector<Memory>& memory() const { return memory_; }
    [[nodiscard]] const UntypedBuffer& input() const;

    /// Fills every buffer that kernels write, and its guards.
    void poison(std::byte value) const;

    /// Gives a buffer that is changed in place its input back. It is not part of the plan, and is not timed.
    void restoreInput() const;

    /// One event for each step.
    [[nodiscard]] std::vector<cl::Event> enqueue() const;

private:
    void requireFit(const Kernel& kernel) const;

    Device device_;
    LaunchPlan plan_;
    std::vector<Kernel> kernels_; ///< One for each Launch, in order.
    std::vector<Memory> memory_;
};

} // namespace kernelscope
