#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

// All that needs nvcc, behind plain C++. A failed CUDA call throws std::runtime_error.
namespace kernelscope::bench::cuda {

using Memory = std::shared_ptr<std::byte>;

struct Call {
    std::string algorithm; ///< A case, such as "scan".
    std::string type;      ///< Such as "i32".
    const void* input = nullptr;
    void* output = nullptr;
    void* count = nullptr;
    int size = 0; ///< CUB's own examples pass an int, and it is the faster path.
    double limit = 0;
    int bins = 0;
    int rangeEnd = 0; ///< The bins start at 0.
};

void useDevice(const std::string& name);
std::string cubVersion();

Memory allocate(std::size_t bytes);
void fill(std::byte* memory, std::byte value, std::size_t bytes);
void copy(void* to, const void* from, std::size_t bytes);

/// Gets CUB's temporary storage ready, and returns what queues the call. Empty for an unknown algorithm
/// or type.
std::function<void()> prepare(const Call& call);

void enqueueEmptyKernel();

/// Overwrites `eviction` with a kernel, then times what `enqueue` queues, in microseconds.
double time(const std::function<void()>& enqueue, std::byte* eviction, std::size_t evictionBytes);

} // namespace kernelscope::bench::cuda
