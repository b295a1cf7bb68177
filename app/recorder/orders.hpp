#pragma once

#include "process.hpp"

namespace kernelscope::recorder {

using Sizes = std::array<std::size_t, 3>;

/// The arguments of clEnqueueNDRangeKernel, less the event that it returns.
struct Launch {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const std::size_t* offset;
    const std::size_t* grid;
    const std::size_t* group;
    cl_uint waitCount;
    const cl_event* waitList;

    [[nodiscard]] Sizes gridSizes() const {
        Sizes sizes{1, 1, 1};
        std::copy_n(grid, dimensions, sizes.begin());
        return sizes;
    }
    cl_int enqueue(cl_event* event) const {
        return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, grid, group, waitCount,
                                             waitList, event);
    }
};

/// Tells the recorder to capture one launch of a kernel, or to override the group or the source of its
/// launches.
struct Order {
    /// The position in orders(), by which KernelScope knows the order too.
    std::size_t index = 0;

    // Which launches are meant. Apart from the kernel, a member that is 0 or empty matches anything.
    std::string kernel;
    Sizes grid{};
    std::uint64_t sourceHash = 0;
    std::uint64_t optionsHash = 0;
    std::string device;

    /// Which of the matching launches to capture, counted from 1. If it is 0, the order is an override.
    std::uint64_t capturedLaunch = 0;

    // What an override changes. A member that is 0 or empty changes nothing.
    Sizes group{};
    std::string source;
    std::string includeOptions; ///< The -I options with which `source` is built.

    [[nodiscard]] bool matches(const Launch& launch, const Kernel& launched, const Queue& queue) const;
    /// Counts one more launch, across all processes, and returns the count. A capture counts the launches
    /// that match it, and an override those that it has changed.
    [[nodiscard]] std::uint32_t countLaunch() const;
};

/// The orders that KernelScope has written for this run. The first call reads their file.
const std::vector<Order>& orders();

} // namespace kernelscope::recorder
