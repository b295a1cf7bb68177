#pragma once

#include "inspect/counters/cuda_run.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// Where each of a plan's buffers lies in a CudaRun's block, the one piece of memory that holds them all.
struct BlockLayout {
    /// `addresses` are those of the buffers under OpenCL. Each buffer gets the same offset within a page as
    /// it has there, since that offset decides over how many slices of the cache its atomics are spread.
    BlockLayout(const LaunchPlan& plan, std::span<const std::uint64_t> addresses);

    /// Each buffer's offset in bytes. A guarded buffer has margins that catch stray writes, and its offset is
    /// that of the leading margin.
    std::vector<std::uint64_t> starts;
    std::uint64_t bytes = 0;
};

/// Turns OpenCL's steps into CUDA's. They must have no Alternating arguments, which switch between two
/// buffers from run to run. Throws Unsupported.
CudaRun translateToCuda(const LaunchPlan& plan, const BlockLayout& layout, std::span<const Step> steps,
                        const std::string& ptx);

} // namespace kernelscope
