#pragma once

// The part of a ComputeDevice that turns source into kernels.

#include "backends/device_event.hpp"
#include "backends/device_memory.hpp"
#include "base/errors.hpp"
#include "model/custom_source.hpp"
#include "model/kernel_signature.hpp"
#include "model/profile.hpp"
#include "model/user_workload.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// The source was built, but has no kernel of the wanted name.
class MissingKernel : public BuildError {
public:
    using BuildError::BuildError;
};

/// The work-group size exceeds the compiled kernel's limit, which can be lower than the device's.
class GroupTooLarge : public Unsupported {
public:
    /// `nameOfLimit` is the API's term for the limit, which users can look up.
    GroupTooLarge(std::uint64_t group, std::uint64_t kernelLimit, std::string_view nameOfLimit)
        : Unsupported("a group of {} is above this kernel's limit of {} ({})", group, kernelLimit,
                      nameOfLimit),
          limit(kernelLimit) {}

    std::uint64_t limit;
};

/// One compiled kernel, with its arguments. An argument stays set until it is replaced, and the caller keeps
/// its buffer or image alive. The setters and launch() are called while a sample is being timed.
class DeviceKernel {
public:
    virtual ~DeviceKernel() = default;

    virtual void setBuffer(std::size_t index, const DeviceMemory& buffer) = 0;
    virtual void setImage(std::size_t index, const DeviceImage& image) = 0;
    virtual void setSampler(std::size_t index, const Sampler& sampler) = 0;
    virtual void setNull(std::size_t index) = 0;
    /// Passes a number, a vector or a struct by value. The bytes are copied.
    virtual void setValue(std::size_t index, std::span<const std::byte> bytes) = 0;
    /// Passes a pointer to this much local memory.
    virtual void setLocalMemory(std::size_t index, std::uint64_t bytes) = 0;

    /// Passes an unsigned 64-bit integer.
    void setNumber(std::size_t index, std::uint64_t number) {
        setValue(index, std::as_bytes(std::span(&number, 1)));
    }

    /// Queues a launch of `grid` work-items, whose ids start at `offset`. The grid is a multiple of `group`.
    /// The kernel sees `dimensions` axes, or more if the grid needs them.
    /// Throws GroupTooLarge if the driver refuses the group only now.
    [[nodiscard]] virtual DeviceEvent launch(const Extent& grid, const Extent& group, const Extent& offset,
                                             std::uint64_t dimensions) = 0;

    /// The largest work-group that the driver reports for this kernel.
    [[nodiscard]] virtual std::uint64_t maxGroupSize() const = 0;
    /// Throws GroupTooLarge if a launch with groups of `size` work-items is sure to fail.
    virtual void requireGroupFits(std::uint64_t size) const = 0;
    /// The local memory that the kernel takes, by the driver's count. Ask before any argument is set, since
    /// the count then includes the local memory that is passed as arguments.
    [[nodiscard]] virtual std::uint64_t localMemoryBytes() const = 0;
    [[nodiscard]] virtual KernelFacts facts() const = 0;

    /// The log of its program's build.
    [[nodiscard]] virtual std::string buildLog() const = 0;
    /// Its program's PTX. Empty unless the device is NVIDIA's.
    [[nodiscard]] virtual std::string ptx() const = 0;
};

/// A source that has been built for one device. Its kernels may outlive it.
class DeviceProgram {
public:
    virtual ~DeviceProgram() = default;

    [[nodiscard]] virtual std::vector<std::string> kernelNames() const = 0;

    /// Throws MissingKernel, or Unsupported if the kernel exists and the device cannot run it.
    [[nodiscard]] virtual std::unique_ptr<DeviceKernel> kernel(const std::string& name) const = 0;
};

/// Builds sources in an API's language. Each method that builds throws BuildError, with the compiler's log.
class DeviceCompiler {
public:
    virtual ~DeviceCompiler() = default;

    /// A job may build the same source several times, so a compiler should cache its programs.
    virtual std::unique_ptr<DeviceProgram> build(const std::string& source, const std::string& options,
                                                 const IncludeFiles& includes) = 0;

    /// Returns the declarations of the named kernels, with their types as the compiler sees them. None of
    /// those kernels is run. `options` must be a plan's, which ask the compiler to describe the parameters.
    /// Throws MissingKernel.
    virtual std::vector<KernelSignature> signatures(const std::string& source, const std::string& options,
                                                    const IncludeFiles& includes,
                                                    const std::vector<std::string>& names) = 0;

    /// Like signatures(), but for every kernel of a source that has no plan yet. `options` are only the
    /// user's own.
    virtual std::vector<KernelSignature> listKernels(const std::string& source, const std::string& options,
                                                     const IncludeFiles& includes) = 0;

    /// Builds all that build() and signatures() would, so that another process finds it in the driver's
    /// cache. It launches nothing, since that process may be timing. Returns the build log.
    virtual std::string buildAhead(const std::string& source, const std::string& options,
                                   const IncludeFiles& includes, const std::vector<std::string>& names) = 0;

    /// The build option that records the source line of each instruction, for the hardware's counters.
    [[nodiscard]] virtual std::string lineInfoOption() const = 0;

    /// For a source that did not build: advice to show in place of the log, if it is in another language.
    [[nodiscard]] virtual std::optional<std::string> adviceOnLanguage(std::string_view /*source*/) const {
        return std::nullopt;
    }

    /// For the log of a failed build: the optional feature that the source uses and the device lacks, if any.
    [[nodiscard]] virtual std::optional<std::string> missingFeature(std::string_view /*log*/) const {
        return std::nullopt;
    }
};

} // namespace kernelscope
