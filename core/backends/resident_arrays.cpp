#include "backends/resident_arrays.hpp"

#include "opencl/commands.hpp"
#include "opencl/parallel_for.hpp"

namespace kernelscope {
namespace {

/// OpenCL C that is true if element `e` of `a` and element `g` of `b` are surely close enough. The margins
/// cover the device's rounding and its flushing of denormals. A NaN or an infinity makes it false.
std::string closenessOf(ElementType type, Tolerance tolerance, bool hasScales) {
    if (!isFloat(type)) {
        return "false";
    }
    const bool isDouble = type == ElementType::F64;
    const bool isHalf = type == ElementType::F16;
    const auto literal = [&](double value) { return fmt::format("{:a}{}", value, isDouble ? "" : "f"); };
    const auto narrowed = [&](double value) { return literal(0.999 * std::min(value, 1e30)); };
    const std::string expected = isHalf ? "vload_half(e, a)" : "a[e]";
    std::string size = fmt::format("fabs({})", expected);
    if (hasScales) {
        size = fmt::format("fmax({}, ({})d[c[2] + i])", size, isDouble ? "double" : "float");
    }
    return fmt::format("fabs({} - {}) + {} < {} + {} * {}", isHalf ? "vload_half(g, b)" : "b[g]", expected,
                       literal(8.0 * std::numeric_limits<float>::min()), narrowed(tolerance.absolute),
                       narrowed(tolerance.relative), size);
}

std::string comparisonOf(ElementType type, Tolerance tolerance, bool hasScales) {
    const std::map<std::uint64_t, const char*> bits{{1, "uchar"}, {2, "ushort"}, {4, "uint"}, {8, "ulong"}};
    return fmt::format("const ulong e = c[0] + i, g = c[1] + i;\n"
                       "if (((global {0}*)a)[e] != ((global {0}*)b)[g] && !({1})) c[3] = 1",
                       bits.at(byteSize(type)), closenessOf(type, tolerance, hasScales));
}

} // namespace

void ResidentArrays::keepOnly(std::span<const std::shared_ptr<const HostArray>> arrays) {
    std::erase_if(residents_,
                  [&](const Resident& each) { return std::ranges::count(arrays, each.array.lock()) == 0; });
    for (const auto& array : arrays) {
        if (array->size() > 0 && !placeOf(array->view())) {
            const UntypedBuffer copy(device_, array->type(), array->size());
            waitFor({enqueueWrite(copy, 0, array->view().bytes)});
            residents_.push_back({array, copy});
        }
    }
}

void ResidentArrays::dropOrphans() {
    std::erase_if(residents_, [](const Resident& each) { return each.array.expired(); });
}

std::optional<ResidentArrays::Place> ResidentArrays::placeOf(ArrayView values) const {
    const std::byte* const start = values.bytes.data();
    for (const Resident& resident : residents_) {
        const auto array = resident.array.lock();
        const auto whole = array ? array->view().bytes : std::span<const std::byte>();
        if (std::less_equal()(whole.data(), start) && std::less()(start, std::to_address(whole.end()))) {
            return Place{resident.copy,
                         static_cast<std::uint64_t>(start - whole.data()) / byteSize(values.type)};
        }
    }
    return std::nullopt;
}

bool ResidentArrays::fill(const UntypedBuffer& target, ArrayView values) const {
    const auto place = placeOf(values);
    if (place) {
        device_.queue().enqueueCopyBuffer(place->copy.handle(), target.handle(),
                                          place->first * byteSize(values.type), 0, values.bytes.size());
    }
    return place.has_value();
}

bool ResidentArrays::confirm(const UntypedBuffer& actual, std::uint64_t first, ArrayView expected,
                             Tolerance tolerance, std::span<const float> scales) {
    const auto place = placeOf(expected);
    if (!place) {
        return false;
    }
    const auto placeOfScales = scales.empty() ? std::nullopt : placeOf(ArrayView::of(scales));
    const std::array<std::uint64_t, 4> words{place->first, first, placeOfScales ? placeOfScales->first : 0,
                                             0};
    const Buffer<std::uint64_t>& note = note_ ? *note_ : note_.emplace(device_, words.size());
    enqueueWrite(note, 0, std::as_bytes(std::span(words))).wait();
    std::vector<UntypedBuffer> buffers{place->copy, actual, note};
    if (placeOfScales) {
        buffers.push_back(placeOfScales->copy);
    }
    const std::string body = comparisonOf(expected.type, tolerance, placeOfScales.has_value());
    waitFor({enqueueParallelFor(device_, expected.size(), body, buffers)});
    return note.read().back() == 0;
}

} // namespace kernelscope
