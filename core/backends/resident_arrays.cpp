#include "backends/resident_arrays.hpp"

namespace kernelscope {

void ResidentArrays::retainOnly(std::span<const std::shared_ptr<const HostArray>> arrays) {
    std::erase_if(residents_,
                  [&](const Resident& each) { return std::ranges::count(arrays, each.array.lock()) == 0; });
    for (const auto& array : arrays) {
        // Upload the array, unless it is empty or has a copy already.
        if (array->size() > 0 && !copyOf(array->view()).buffer) {
            const DeviceBuffer copy = device_.allocate(array->type(), array->size());
            device_.waitForSuccess(std::array{device_.write(*copy, 0, array->view().bytes)});
            residents_.push_back({array, copy});
        }
    }
}

void ResidentArrays::freeExpiredCopies() {
    std::erase_if(residents_, [](const Resident& each) { return each.array.expired(); });
}

DeviceSlice ResidentArrays::copyOf(ArrayView values) const {
    const std::byte* const start = values.bytes.data();
    for (const Resident& resident : residents_) {
        const std::shared_ptr<const HostArray> array = resident.array.lock();
        if (!array) {
            continue;
        }
        const std::span<const std::byte> whole = array->view().bytes;
        // Unlike <= and <, std::less_equal and std::less are defined for pointers into different arrays.
        if (std::less_equal()(whole.data(), start) && std::less()(start, whole.data() + whole.size())) {
            return {resident.copy, static_cast<std::uint64_t>(start - whole.data()) / byteSize(values.type)};
        }
    }
    return {};
}

bool ResidentArrays::fill(const DeviceMemory& target, ArrayView values) const {
    const DeviceSlice copy = copyOf(values);
    if (!copy.buffer) {
        return false;
    }
    device_.copy(*copy.buffer, copy.first * byteSize(values.type), target, values.bytes.size());
    return true;
}

bool ResidentArrays::confirm(const DeviceBuffer& actual, std::uint64_t first, ArrayView expected,
                             Tolerance tolerance, std::span<const float> scales) const {
    const DeviceSlice copyOfExpected = copyOf(expected);
    if (!copyOfExpected.buffer) {
        return false;
    }
    // The scales only widen the tolerance. If they have no copy on the device, the test is merely stricter.
    DeviceSlice copyOfScales;
    if (!scales.empty()) {
        copyOfScales = copyOf(ArrayView::of(scales));
    }
    return device_.utilityKernels().surelyMatch(copyOfExpected, {actual, first}, expected.size(), tolerance,
                                                copyOfScales);
}

} // namespace kernelscope
