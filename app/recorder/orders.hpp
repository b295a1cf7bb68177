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
    /// Such as "1280x720".
    [[nodiscard]] std::string describeGrid() const {
        std::string text = std::to_string(grid[0]);
        for (std::size_t axis = 1; axis < dimensions; ++axis) {
            text += 'x' + std::to_string(grid[axis]);
        }
        return text;
    }
    cl_int enqueue(cl_event* event) const {
        return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, grid, group, waitCount,
                                             waitList, event);
    }
};

/// Numbers of one kind in a memory object, and how far they may be from the original kernel's. They are all
/// of its elements, or one field of each of its structs.
struct Column {
    ksr::NumberKind kind = ksr::NumberKind::Unsigned;
    // These three are in bytes.
    std::size_t size = 0;
    std::size_t offset = 0;
    std::size_t stride = 0;
    double relativeTolerance = 0;
    double absoluteTolerance = 0;

    bool operator==(const Column&) const = default;
};

/// Tells the recorder to capture one launch of a kernel, or to override some of its launches.
struct Order {
    /// An argument of the new kernel: the program's argument with this index, or else `value`.
    struct NewArgument {
        std::optional<std::size_t> programsIndex;
        Argument value;
    };

    /// The position in orders(), by which KernelScope knows the order too.
    std::size_t index = 0;

    // Which launches are meant. Apart from the kernel, a member that is 0 or empty matches anything.
    std::string kernel;
    Sizes grid{};
    std::string device;
    std::uint64_t sourceHash = 0;
    std::uint64_t optionsHash = 0;
    std::map<std::string, std::uint32_t> headerHashes; ///< By path or name.
    std::map<std::size_t, std::string> argumentValues; ///< Their bytes, by index.

    /// Which of the matching launches to capture, counted from 1. If it is 0, the order is an override.
    std::uint64_t capturedLaunch = 0;

    // What an override changes. A member that is 0 or empty changes nothing.
    cl_uint newDimensions = 0;
    Sizes newGrid{};
    Sizes newGroup{};
    std::vector<Unit> newUnits;
    std::string newKernel;            ///< Its name in `newUnits`.
    bool addsProgramsOptions = false; ///< To those of `newUnits`.
    bool prints = false;              ///< `newUnits` or their headers mention printf.
    std::vector<NewArgument> newArguments;

    // How its results are compared with the original's.
    bool isUnchecked = false;
    std::map<std::size_t, std::vector<Column>> columnsByArgument;
    std::vector<Column> usualColumns; ///< For other buffers, if the driver reports their type.

    [[nodiscard]] bool isCapture() const { return capturedLaunch > 0; }
    /// Says why the order is not for this launch of its kernel. Empty if it is.
    [[nodiscard]] std::string whyNotFor(const Launch& launch, const Kernel& launched,
                                        const Queue& queue) const;
    /// The count of the launches that have matched a capture, or that an override has changed. All processes
    /// share it.
    [[nodiscard]] std::atomic_ref<std::uint32_t> launchCount() const;
};

/// The orders that KernelScope has written for this run. The first call reads their file.
const std::vector<Order>& orders();

} // namespace kernelscope::recorder
