#include "jobs/cuda_words.hpp"

#include "base/language.hpp"
#include "base/text.hpp"
#include "base/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace kernelscope {
namespace {

struct CudaWord {
    std::string_view word;
    std::string_view inOpencl;
    bool isOnlyCuda = true; ///< If false, an OpenCL source may use it as a name of its own.
};

constexpr auto cudaWords = std::to_array<CudaWord>({
    {"__global__", "kernel, with global before each pointer parameter"},
    {"__device__", "nothing: leave it out"},
    {"__shared__", "local; an extern array becomes a local pointer parameter"},
    {"__constant__", "constant"},
    {"__restrict__", "restrict", /*isOnlyCuda=*/false},
    {"__launch_bounds__", "__attribute__((reqd_work_group_size(X, Y, Z)))"},
    {"threadIdx", "get_local_id(0) for .x, (1) for .y and (2) for .z", /*isOnlyCuda=*/false},
    {"blockIdx", "get_group_id(0); blockIdx.x * blockDim.x + threadIdx.x is get_global_id(0)",
     /*isOnlyCuda=*/false},
    {"blockDim", "get_local_size(0)", /*isOnlyCuda=*/false},
    {"gridDim", "get_num_groups(0)", /*isOnlyCuda=*/false},
    {"warpSize", "get_sub_group_size(), where the device has sub-groups", /*isOnlyCuda=*/false},
    {"__syncthreads", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"__threadfence", "mem_fence(CLK_GLOBAL_MEM_FENCE)"},
    {"__shfl_sync", "sub_group_shuffle, or an exchange through local memory"},
    {"__shfl_down_sync", "sub_group_shuffle_down, or an exchange through local memory"},
    {"__ldg", "a plain read through a const restrict pointer"},
    {"atomicAdd", "atomic_add, which takes only integers", /*isOnlyCuda=*/false},
    {"atomicMin", "atomic_min", /*isOnlyCuda=*/false},
    {"atomicMax", "atomic_max", /*isOnlyCuda=*/false},
    {"atomicCAS", "atomic_cmpxchg", /*isOnlyCuda=*/false},
    {"atomicExch", "atomic_xchg", /*isOnlyCuda=*/false},
    {"sqrtf", "sqrt; all math functions drop the f", /*isOnlyCuda=*/false},
    {"make_float4", "(float4)(x, y, z, w)", /*isOnlyCuda=*/false},
});

} // namespace

bool hasCudaEnding(std::string_view path) {
    return lowerCase(path).ends_with(".cu");
}

std::optional<std::string> adviceOnCuda(std::string_view source) {
    const std::vector<std::string_view> tokens = tokensOf(source);
    std::set<std::string_view> used(tokens.begin(), tokens.end());
    // A source that is written for both languages needs no advice. Such a source defines CUDA's words as
    // macros, so a word after #define does not count, or it has OpenCL's words too, which is tested below.
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at - 1] == "define") {
            used.erase(tokens[at]);
        }
    }
    const auto provesCuda = [&](const CudaWord& each) { return each.isOnlyCuda && used.contains(each.word); };
    if (used.contains("__kernel") || used.contains("get_global_id") ||
        std::ranges::none_of(cudaWords, provesCuda)) {
        return std::nullopt;
    }
    std::string advice = fmt::format(
        "the source is CUDA, and KernelScope runs {}. Leave out the host code, and write:", openclC().name);
    for (const CudaWord& each : cudaWords) {
        if (used.contains(each.word)) {
            advice += fmt::format("\nfor {}: {}", each.word, each.inOpencl);
        }
    }
    return advice;
}

} // namespace kernelscope
