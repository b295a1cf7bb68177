#include "cub_calls.hpp"

#include <cub/cub.cuh>

#include <map>
#include <stdexcept>

namespace kernelscope::bench::cuda {
namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
    }
}

struct Square {
    template <typename T>
    __device__ T operator()(T value) const {
        return value * value;
    }
};

template <typename T>
struct Below {
    T limit;
    __device__ bool operator()(T value) const { return value < limit; }
};

// The sizes go in as int, as in CUB's own examples: it is the faster path.

template <typename T>
cudaError_t square(void* storage, std::size_t& bytes, const Call& call) {
    return cub::DeviceTransform::Transform(storage, bytes, static_cast<const T*>(call.input),
                                           static_cast<T*>(call.output), static_cast<int>(call.size),
                                           Square{});
}

template <typename T>
cudaError_t reduce(void* storage, std::size_t& bytes, const Call& call) {
    return cub::DeviceReduce::Sum(storage, bytes, static_cast<const T*>(call.input),
                                  static_cast<T*>(call.output), static_cast<int>(call.size));
}

template <typename T>
cudaError_t scan(void* storage, std::size_t& bytes, const Call& call) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes, static_cast<const T*>(call.input),
                                         static_cast<T*>(call.output), static_cast<int>(call.size));
}

template <typename T>
cudaError_t compact(void* storage, std::size_t& bytes, const Call& call) {
    return cub::DeviceSelect::If(storage, bytes, static_cast<const T*>(call.input),
                                 static_cast<T*>(call.output), static_cast<std::int64_t*>(call.count),
                                 static_cast<int>(call.size), Below<T>{static_cast<T>(call.limit)});
}

template <typename T, typename Level>
cudaError_t histogram(void* storage, std::size_t& bytes, const Call& call) {
    return cub::DeviceHistogram::HistogramEven(storage, bytes, static_cast<const T*>(call.input),
                                               static_cast<unsigned*>(call.output), call.bins + 1, Level{0},
                                               static_cast<Level>(call.bins), static_cast<int>(call.size));
}

__global__ void overwrite(unsigned* words, std::size_t count) {
    const std::size_t index = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
    if (index < count) {
        words[index] = static_cast<unsigned>(index);
    }
}

} // namespace

void useDevice(const std::string& name) {
    int count = 0;
    check(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; ++device) {
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, device));
        if (name == properties.name) {
            return check(cudaSetDevice(device));
        }
    }
    throw std::runtime_error("CUDA has no device named " + name);
}

std::string cubVersion() {
    return std::to_string(CUB_MAJOR_VERSION) + '.' + std::to_string(CUB_MINOR_VERSION) + '.' +
           std::to_string(CUB_SUBMINOR_VERSION);
}

Memory allocate(std::size_t bytes) {
    std::byte* memory = nullptr;
    check(cudaMalloc(&memory, std::max<std::size_t>(bytes, 1)));
    return {memory, cudaFree};
}

void fill(std::byte* memory, std::byte value, std::size_t bytes) {
    check(cudaMemset(memory, static_cast<int>(value), bytes));
}

void copy(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

std::function<void()> prepare(const Call& call) {
    static const std::map<std::string, cudaError_t (*)(void*, std::size_t&, const Call&)> algorithms{
        {"square f32", square<float>},
        {"square f64", square<double>},
        {"reduce f32", reduce<float>},
        {"reduce f64", reduce<double>},
        {"scan i32", scan<std::int32_t>},
        {"scan i64", scan<std::int64_t>},
        {"compact i32", compact<std::int32_t>},
        {"compact i64", compact<std::int64_t>},
        {"histogram i32", histogram<std::int32_t, int>},
        {"histogram i64", histogram<std::int64_t, std::int64_t>},
        {"histogram u8", histogram<std::uint8_t, int>}};
    const auto found = algorithms.find(call.algorithm);
    if (found == algorithms.end()) {
        return {};
    }
    std::size_t bytes = 0;
    check(found->second(nullptr, bytes, call));
    return [algorithm = found->second, storage = allocate(bytes), bytes, call]() mutable {
        check(algorithm(storage.get(), bytes, call));
    };
}

double time(const std::function<void()>& enqueue, std::byte* eviction, std::size_t evictionBytes) {
    cudaEvent_t start = nullptr;
    cudaEvent_t end = nullptr;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    // The eviction outlasts the calls below, so all of CUB's launches are queued before the first starts.
    constexpr unsigned group = 256;
    const std::size_t words = evictionBytes / sizeof(unsigned);
    overwrite<<<static_cast<unsigned>(words / group) + 1, group>>>(reinterpret_cast<unsigned*>(eviction),
                                                                   words);
    check(cudaEventRecord(start));
    enqueue();
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(end));
    return milliseconds * 1e3;
}

} // namespace kernelscope::bench::cuda
