#include "cub_calls.hpp"

#include <cub/cub.cuh>

#include <limits>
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

template <typename T>
using SumOf = std::conditional_t<(sizeof(T) < 4), unsigned, T>;

template <typename T>
cudaError_t square(void* storage, std::size_t& bytes, const Call& call) {
    return cub::DeviceTransform::Transform(storage, bytes, static_cast<const T*>(call.input),
                                           static_cast<T*>(call.output), call.size, Square{});
}

template <typename T>
cudaError_t reduce(void* storage, std::size_t& bytes, const Call& call) {
    return cub::DeviceReduce::Sum(storage, bytes, static_cast<const T*>(call.input),
                                  static_cast<SumOf<T>*>(call.output), call.size);
}

template <typename T>
cudaError_t scan(void* storage, std::size_t& bytes, const Call& call) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes, static_cast<const T*>(call.input),
                                         static_cast<SumOf<T>*>(call.output), call.size);
}

template <typename T>
cudaError_t compact(void* storage, std::size_t& bytes, const Call& call) {
    return cub::DeviceSelect::If(storage, bytes, static_cast<const T*>(call.input),
                                 static_cast<T*>(call.output), static_cast<std::int64_t*>(call.count),
                                 call.size, Below<T>{static_cast<T>(call.limit)});
}

template <typename T>
cudaError_t histogram(void* storage, std::size_t& bytes, const Call& call) {
    const auto upTo = [&](auto end) {
        return cub::DeviceHistogram::HistogramEven(storage, bytes, static_cast<const T*>(call.input),
                                                   static_cast<unsigned*>(call.output), call.bins + 1,
                                                   decltype(end){0}, end, call.size);
    };
    // CUB's arithmetic is cheapest with bounds of the elements' own type, but a narrow one may not hold them.
    if constexpr (sizeof(T) < 4) {
        if (std::max(call.rangeEnd, call.bins) > std::numeric_limits<T>::max()) {
            return upTo(call.rangeEnd);
        }
    }
    return upTo(static_cast<T>(call.rangeEnd));
}

using Algorithms = std::map<std::string, cudaError_t (*)(void*, std::size_t&, const Call&)>;

template <typename T>
Algorithms algorithmsOn() {
    return {{"square", square<T>},
            {"reduce", reduce<T>},
            {"scan", scan<T>},
            {"compact", compact<T>},
            {"histogram", histogram<T>}};
}

__global__ void nothing() {}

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
    static const std::map<std::string, Algorithms> byType{
        {"u8", algorithmsOn<std::uint8_t>()},  {"u16", algorithmsOn<std::uint16_t>()},
        {"i32", algorithmsOn<std::int32_t>()}, {"i64", algorithmsOn<std::int64_t>()},
        {"f32", algorithmsOn<float>()},        {"f64", algorithmsOn<double>()}};
    if (byType.count(call.type) == 0 || byType.at(call.type).count(call.algorithm) == 0) {
        return {};
    }
    const auto algorithm = byType.at(call.type).at(call.algorithm);
    std::size_t bytes = 0;
    check(algorithm(nullptr, bytes, call));
    return [algorithm, storage = allocate(bytes), bytes, call]() mutable {
        check(algorithm(storage.get(), bytes, call));
    };
}

void enqueueEmptyKernel() {
    nothing<<<1, 1>>>();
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
