#pragma once

#include "inspect/counters/cuda_run.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// Where each of a plan's buffers lies in a CudaRun's block.
struct BlockLayout {
    /// `addresses` are those of the buffers under OpenCL. Each buffer keeps its place within a page, which
    /// decides how many slices of the cache share its atomics.
    BlockLayout(const LaunchPlan& plan, std::span<const std::uint64_t> addresses);

    std::vector<std::uint64_t> starts; ///< Of the leading guard, if the buffer has one.
    std::uint64_t bytes = 0;
};

/// Turns OpenCL's steps, which must have no Alternating arguments, into CUDA's. Throws Unsupported.
CudaRun translateToCuda(const LaunchPlan& plan, const BlockLayout& layout, std::span<const Step> steps,
                        const std::string& ptx);

} // namespace kernelscope
