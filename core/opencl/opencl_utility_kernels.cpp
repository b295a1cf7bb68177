// The small kernels with which KernelScope empties caches, keeps a GPU busy, validates on the device and
// probes its rates. Most are a line of OpenCL C for parallelFor(), which runs it once for each index `i`, and
// names the buffers that it is given a, b, c and d.

#include "opencl/opencl_utility_kernels.hpp"

#include "opencl/commands.hpp"
#include "opencl/events.hpp"
#include "opencl/kernel.hpp"
#include "opencl/parallel_for.hpp"

#include <limits>
#include <map>

namespace kernelscope {
namespace {

/// OpenCL C that is true if the expected `a[e]` and the actual `b[g]` are surely close enough:
///
/// |actual - expected| + margin < absolute tolerance + relative tolerance * size
///
/// The size is the expected value's magnitude, or its scale in `d` if that is larger. The margin covers the
/// device's flushing of denormals, and narrowing the tolerances covers its rounding. A NaN or an infinity
/// makes it false.
std::string closenessExpression(ElementType type, Tolerance tolerance, bool hasScales) {
    // Integers match here only if their bits are equal, which comparisonOf() tests. A mismatch is not final,
    // since the host then compares.
    if (!isFloat(type)) {
        return "false";
    }
    const bool isDouble = type == ElementType::F64;
    const char* suffix = isDouble ? "" : "f";
    // Hexadecimal floats lose no digits.
    const auto literal = [&](double value) { return fmt::format("{:a}{}", value, suffix); };
    // A tolerance is made slightly smaller, and is capped so that it fits a float.
    const auto narrowed = [&](double value) { return literal(0.999 * std::min(value, 1e30)); };

    std::string expected = "a[e]";
    std::string actual = "b[g]";
    if (type == ElementType::F16) {
        expected = "vload_half(e, a)";
        actual = "vload_half(g, b)";
    }
    std::string size = fmt::format("fabs({})", expected);
    if (hasScales) {
        size = fmt::format("fmax({}, ({})d[c[2] + i])", size, isDouble ? "double" : "float");
    }
    return fmt::format("fabs({} - {}) + {} < {} + {} * {}", actual, expected,
                       literal(8.0 * std::numeric_limits<float>::min()), narrowed(tolerance.absolute),
                       narrowed(tolerance.relative), size);
}

/// The body of surelyMatch()'s kernel. `a` holds the expected values, `b` the actual ones and `d` the scales,
/// and `c[0]` to `c[2]` say where each starts. It sets `c[3]` if two elements have different bits and are not
/// surely close.
std::string comparisonOf(ElementType type, Tolerance tolerance, bool hasScales) {
    const std::map<std::uint64_t, const char*> bits{{1, "uchar"}, {2, "ushort"}, {4, "uint"}, {8, "ulong"}};
    return fmt::format("const ulong e = c[0] + i, g = c[1] + i;\n"
                       "if (((global {0}*)a)[e] != ((global {0}*)b)[g] && !({1})) c[3] = 1",
                       bits.at(byteSize(type)), closenessExpression(type, tolerance, hasScales));
}

} // namespace

DeviceEvent OpenclUtilityKernels::enqueueEviction(const DeviceMemory& words) {
    return toDeviceEvent(enqueueParallelFor(device_, words.size(), "a[i] = i", {asOpencl(words)}));
}

// One work-item computes for some tens of microseconds, which gives the host time to submit a sample.
void OpenclUtilityKernels::enqueueBusyLoop(const DeviceMemory& words) {
    enqueueParallelFor(device_, /*count=*/1,
                       "uint x = a[0]; for (uint k = 0; k < 20000; ++k) x = x * x + k; a[0] = x",
                       {asOpencl(words)});
}

void OpenclUtilityKernels::fillWithMultiples(const DeviceMemory& words, std::uint32_t factor) {
    runParallelFor(device_, words.size(), fmt::format("a[i] = (uint)i * {}U", factor), {asOpencl(words)});
}

bool OpenclUtilityKernels::areEqual(const DeviceMemory& one, const DeviceMemory& other) {
    const Buffer<std::uint32_t> differs(device_, std::vector{0U});
    runParallelFor(device_, other.size(), "if (a[i] != b[i]) c[0] = 1",
                   {asOpencl(one), asOpencl(other), differs});
    return differs.read().front() == 0;
}

bool OpenclUtilityKernels::surelyMatch(const DeviceSlice& expected, const DeviceSlice& actual,
                                       std::uint64_t count, Tolerance tolerance, const DeviceSlice& scales) {
    // The kernel's buffer `c`: three starting positions, and the flag that it sets if an element may differ.
    const std::array<std::uint64_t, 4> words{expected.first, actual.first, scales.first, 0};
    if (!matchWords_) {
        matchWords_.emplace(device_, words.size());
    }
    const Buffer<std::uint64_t>& wordsOnDevice = *matchWords_;
    enqueueWrite(wordsOnDevice, 0, std::as_bytes(std::span(words))).wait();

    std::vector<UntypedBuffer> buffers{asOpencl(*expected.buffer), asOpencl(*actual.buffer), wordsOnDevice};
    if (scales.buffer) {
        buffers.push_back(asOpencl(*scales.buffer));
    }
    const std::string body = comparisonOf(expected.buffer->type(), tolerance, scales.buffer != nullptr);
    const cl::Event compared = enqueueParallelFor(device_, count, body, buffers);
    waitForCompletion(std::array{compared.get()});
    return wordsOnDevice.read().back() == 0;
}

std::uint64_t OpenclUtilityKernels::addressOf(const DeviceMemory& buffer) {
    const Buffer<std::uint64_t> address(device_, /*size=*/1);
    runParallelFor(device_, /*count=*/1, "b[0] = (ulong)a", {asOpencl(buffer), address});
    return address.read().front();
}

std::unique_ptr<DeviceKernel> OpenclUtilityKernels::emptyKernel() {
    return std::make_unique<Kernel>(device_, "kernel void nothing(void) {}", "nothing");
}

} // namespace kernelscope
