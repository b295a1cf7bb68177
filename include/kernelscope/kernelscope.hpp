// KernelScope as a library. This header is all of its public interface, and later versions only add to it.
// Unlike the programs, the library calls the OpenCL driver in your own process.

#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#define KERNELSCOPE_API __attribute__((visibility("default")))

namespace kscope {

/// Base of every error. The message is written for people.
struct KERNELSCOPE_API Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct KERNELSCOPE_API NoDeviceError : Error {
    using Error::Error;
};

/// A buffer was handed to a device that does not own it.
struct KERNELSCOPE_API DeviceMismatch : Error {
    using Error::Error;
};

/// OpenCL C did not compile. The message holds the build log.
struct KERNELSCOPE_API BuildError : Error {
    using Error::Error;
};

/// The integers of 8 to 64 bits, float and double.
template <typename T>
concept Element = (std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8) || std::same_as<T, float> ||
                  std::same_as<T, double>;

struct DeviceInfo {
    std::string name;
    std::string platform;
    std::string driver;
    bool isGpu = false;
    bool hasDouble = false;
    std::uint64_t computeUnits = 0;
    std::uint64_t memoryBytes = 0;
};

/// Not part of the public interface.
namespace detail {
struct DeviceState;
struct Memory;

template <Element T>
std::string typeName() {
    const std::string bits = std::to_string(8 * sizeof(T));
    if constexpr (std::floating_point<T>) {
        return 'f' + bits;
    } else if constexpr (std::is_signed_v<T>) {
        return 'i' + bits;
    } else {
        return 'u' + bits;
    }
}
} // namespace detail

/// An OpenCL device. Copies share its context, and any thread may use them.
class KERNELSCOPE_API Device {
public:
    /// Returns every OpenCL device. The list is empty if no driver is installed.
    static std::vector<Device> all();

    /// Selects a device as --device does: "", "BESTGPU", "BESTCPU", a number, or part of a name. Throws
    /// NoDeviceError.
    static Device select(const std::string& selector = "");

    /// Returns the device with the most compute units that satisfies `predicate`. Throws NoDeviceError.
    static Device best(const std::function<bool(const DeviceInfo&)>& predicate);

    [[nodiscard]] const DeviceInfo& info() const;

private:
    friend struct detail::DeviceState;

    explicit Device(std::shared_ptr<const detail::DeviceState> state) : state_(std::move(state)) {}

    std::shared_ptr<const detail::DeviceState> state_;
};

namespace detail {
using MemoryHandle = std::shared_ptr<const Memory>;

KERNELSCOPE_API MemoryHandle allocate(const Device& device, const std::string& type, std::uint64_t size,
                                      std::span<const std::byte> values);
KERNELSCOPE_API void read(const Memory& memory, std::span<std::byte> values);
KERNELSCOPE_API void parallelFor(const Device& device, std::uint64_t count, const std::string& body,
                                 const std::vector<MemoryHandle>& buffers);
KERNELSCOPE_API std::future<void> forEachAsync(const Device& device, const MemoryHandle& memory,
                                               const std::string& expression);
} // namespace detail

/// An array that lives on one device. Copies share the memory.
///
///     Buffer<int> numbers(device, std::vector{1, 2, 3});
///     std::vector<int> back = numbers.read();
template <Element T>
class Buffer {
public:
    /// The contents start undefined.
    Buffer(const Device& device, std::uint64_t size) : Buffer(device, size, {}) {}
    Buffer(const Device& device, std::span<const T> values) : Buffer(device, values.size(), values) {}

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    [[nodiscard]] std::vector<T> read() const {
        std::vector<T> values(size_);
        detail::read(*memory_, std::as_writable_bytes(std::span(values)));
        return values;
    }

private:
    template <typename... U>
    friend void parallelFor(const Device& device, std::uint64_t count, const std::string& body,
                            const Buffer<U>&... buffers);
    template <typename U>
    friend std::future<void> forEachAsync(const Device& device, const Buffer<U>& buffer,
                                          const std::string& expression);

    Buffer(const Device& device, std::uint64_t size, std::span<const T> values)
        : device_(device), size_(size),
          memory_(detail::allocate(device, detail::typeName<T>(), size, std::as_bytes(values))) {}

    Device device_;
    std::uint64_t size_;
    detail::MemoryHandle memory_;
};

/// Runs a line of OpenCL C for each index `i` below `count`, and waits. The buffers are named `a`, `b`, `c`
/// and so on. Throws DeviceMismatch, before anything is launched, and BuildError.
///
///     parallelFor(device, ramp.size(), "a[i] = i", ramp);
template <typename... U>
void parallelFor(const Device& device, std::uint64_t count, const std::string& body,
                 const Buffer<U>&... buffers) {
    static_assert(sizeof...(U) <= 8, "the names run from a to h, since i is the index");
    detail::parallelFor(device, count, body, {buffers.memory_...});
}

/// Applies an expression in `x` to every element, in place, and returns at once. Errors arrive through the
/// future. Wait for it before you use the buffer again.
///
///     forEachAsync(device, numbers, "x /= 2").get();
template <typename U>
std::future<void> forEachAsync(const Device& device, const Buffer<U>& buffer, const std::string& expression) {
    return detail::forEachAsync(device, buffer.memory_, expression);
}

/// The same on the buffer's own device.
template <typename U>
std::future<void> forEachAsync(const Buffer<U>& buffer, const std::string& expression) {
    return forEachAsync(buffer.device(), buffer, expression);
}

/// These match the command-line options. An empty value is chosen automatically.
struct Options {
    std::uint64_t size = 1U << 20U;
    std::optional<std::uint64_t> group = {};
    std::optional<std::uint64_t> samples = {};
    bool hasWarmCache = false;
    std::string variant = {}; ///< Built-in cases only.
    std::string type = {};    ///< Built-in cases only: "i32", "f64" and so on.
};

struct Measurement {
    std::string status;  ///< As in a results file: "passed", "mismatch", "unsupported" and so on.
    std::string message; ///< The cause of a failure, or warnings.
    std::string variant;
    // These are set only if the status is "passed".
    std::optional<double> medianUs;
    std::optional<double> gbPerS;
    std::vector<double> samplesUs;

    [[nodiscard]] bool passed() const { return status == "passed"; }
};

/// Validates and times a built-in case. A failed job sets the status; an unknown name throws Error.
///
///     timeCase(device, "scan", {.size = 1 << 24}).gbPerS
KERNELSCOPE_API Measurement timeCase(const Device& device, const std::string& name,
                                     const Options& options = {});

/// A case of your own. Its input is generated, as for the built-in ones.
template <Element In, Element Out = In>
struct Case {
    std::string name;
    /// OpenCL C with `kernel void NAME(global const In* in, global Out* out, ulong n)`. It gets at least n
    /// work-items.
    std::string source;
    /// Computes the correct output on the CPU. Its length sets the size of the output buffer.
    std::function<std::vector<Out>(std::span<const In>)> reference;
    double relativeTolerance = 0; ///< For floats.
    /// Zeroes the output first, for a kernel that adds to it. If false, the kernel must write every element.
    bool startsAtZero = false;
};

namespace detail {
struct UntypedCase {
    std::string name;
    std::string source;
    std::string inputType;
    std::string outputType;
    std::function<std::vector<std::byte>(std::span<const std::byte>)> reference;
    double relativeTolerance;
    bool startsAtZero;
};

KERNELSCOPE_API Measurement timeCase(const Device& device, const UntypedCase& own, const Options& options);
} // namespace detail

/// Validates and times a case of your own. GB/s counts the bytes of the input and the output.
template <Element In, Element Out>
Measurement timeCase(const Device& device, const Case<In, Out>& own, const Options& options = {}) {
    const auto reference = [&](std::span<const std::byte> input) {
        const std::vector<Out> answer =
            own.reference({reinterpret_cast<const In*>(input.data()), input.size() / sizeof(In)});
        const std::span<const std::byte> bytes = std::as_bytes(std::span(answer));
        return std::vector(bytes.begin(), bytes.end());
    };
    return detail::timeCase(device,
                            {own.name, own.source, detail::typeName<In>(), detail::typeName<Out>(), reference,
                             own.relativeTolerance, own.startsAtZero},
                            options);
}

} // namespace kscope
