#pragma once

#include "base/host_array.hpp"
#include "model/user_workload.hpp"
#include "opencl/buffer.hpp"

#include <list>

namespace kernelscope {

/// Copies on the device of the inputs and answers that the candidates of a search share. With them, a
/// candidate is filled and checked without crossing the bus.
class ResidentArrays {
public:
    explicit ResidentArrays(Device device) : device_(std::move(device)) {}

    /// Uploads those of `arrays` that are not there yet, and frees all others.
    void keepOnly(std::span<const std::shared_ptr<const HostArray>> arrays);

    /// Frees the copies of arrays that the host has let go.
    void dropOrphans();

    /// Fills `target` with `values`. Returns false if they are not part of a kept array.
    [[nodiscard]] bool fill(const UntypedBuffer& target, ArrayView values) const;

    /// Whether `actual` has the `expected` values from element `first` on, well within the tolerance. False
    /// only means that the host has to look, so the rules for a mismatch stay in one place.
    [[nodiscard]] bool confirm(const UntypedBuffer& actual, std::uint64_t first, ArrayView expected,
                               Tolerance tolerance, std::span<const float> scales = {});

private:
    struct Resident {
        std::weak_ptr<const HostArray> array;
        UntypedBuffer copy;
    };

    struct Place {
        UntypedBuffer copy;
        std::uint64_t first = 0;
    };

    [[nodiscard]] std::optional<Place> placeOf(ArrayView values) const;

    Device device_;
    std::list<Resident> residents_;
    /// For the comparing kernel: where the expected values, the actual ones and the scales start, and whether
    /// it has found a doubt.
    std::optional<Buffer<std::uint64_t>> note_;
};

} // namespace kernelscope
