#pragma once

#include "runs/sweep.hpp"

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace kernelscope {

/// The jobs that a sweep stands for. The built-in cases take their axes from the sweep, and a job file brings
/// its own. The functions in expansion.hpp serve both through this interface, and add the limits.
///
/// The sweep must outlive the space and the function that prepare() returns. All methods may throw
/// InputError.
class JobSpace {
public:
    using JobsOnDevice = std::function<std::vector<Job>(const DeviceInfo&)>;

    virtual ~JobSpace() = default;

    /// Counts the jobs on all the devices, without making them.
    [[nodiscard]] virtual std::uint64_t jobCount(std::span<const DeviceInfo> devices) const = 0;
    /// Counts the shapes, which are the ways to run one variant on one problem: dispatches, and a job file's
    /// parameters.
    [[nodiscard]] virtual std::uint64_t shapeCount() const = 0;
    /// Whether nothing gives a size, so that each device would get its defaultSizes().
    [[nodiscard]] virtual bool lacksSize() const = 0;

    /// Throws for those mistakes that show without a device and without making any job.
    virtual void validate() const = 0;
    /// Does the work that all devices share, and returns a function that makes the jobs of one device.
    [[nodiscard]] virtual JobsOnDevice prepare() const = 0;
    /// The jobs on one device, or a sample of them if they may be too many to make.
    [[nodiscard]] virtual std::vector<Job> sampleJobs(const DeviceInfo& device) const = 0;
};

std::unique_ptr<JobSpace> builtInJobSpace(const Sweep& sweep);
/// The sweep must have a job file.
std::unique_ptr<JobSpace> fileJobSpace(const Sweep& sweep);

} // namespace kernelscope
