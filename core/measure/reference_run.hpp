#pragma once

#include "measure/backend.hpp"

namespace kernelscope {

/// What a user's reference kernel leaves in the buffers, from one run with each poison byte.
struct ReferenceRun {
    /// For each buffer: one array if both runs agree, two if some elements keep their poison, and none for
    /// scratch or for an input that the reference leaves alone.
    std::vector<std::vector<std::shared_ptr<const HostArray>>> byPoison;
    std::optional<std::string> flaw; ///< Set if the runs disagree in any other way.
};

/// `uploads` are as for Trial::load(), and `filled` holds each buffer's values at the start, if it has any.
/// Throws the same errors as running a job.
ReferenceRun runReference(const UserWorkload& workload, std::span<const ArrayView> uploads,
                          std::span<const std::optional<ArrayView>> filled, Backend& backend,
                          RunObserver& observer);

} // namespace kernelscope
