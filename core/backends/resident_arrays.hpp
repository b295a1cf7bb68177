#pragma once

#include "backends/compute_device.hpp"
#include "base/host_array.hpp"

#include <list>

namespace kernelscope {

/// Copies on the device of the inputs and answers that the candidates of a search share. With them, a
/// candidate is filled and validated without crossing the bus.
class ResidentArrays {
public:
    explicit ResidentArrays(ComputeDevice& device) : device_(device) {}

    /// Uploads those of `arrays` that are not resident yet, and frees all other copies.
    void retainOnly(std::span<const std::shared_ptr<const HostArray>> arrays);

    /// Frees the copies of arrays that no longer exist on the host.
    void freeExpiredCopies();

    /// Queues a copy of `values` into `target`. Returns false if they are not part of a resident array.
    [[nodiscard]] bool fill(const DeviceMemory& target, ArrayView values) const;

    /// Whether `actual` has the `expected` values from element `first` on, well within the tolerance. False
    /// only means that the host has to compare them, so the rules for a mismatch stay in one place.
    /// `scales` may give each element a larger magnitude for the relative tolerance to apply to.
    [[nodiscard]] bool confirm(const DeviceBuffer& actual, std::uint64_t first, ArrayView expected,
                               Tolerance tolerance, std::span<const float> scales = {}) const;

private:
    struct Resident {
        std::weak_ptr<const HostArray> array;
        DeviceBuffer copy;
    };

    /// Finds the copy of `values` by their address on the host. The slice has no buffer if there is none.
    [[nodiscard]] DeviceSlice copyOf(ArrayView values) const;

    ComputeDevice& device_;
    std::list<Resident> residents_;
};

} // namespace kernelscope
