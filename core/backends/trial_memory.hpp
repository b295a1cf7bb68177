#pragma once

#include "backends/trial_resources.hpp"
#include "model/validated_run.hpp"

#include <map>

namespace kernelscope {

/// A plan's buffers on a device, with their guards, their garbage and the values that they start a run with.
/// Garbage is known bytes that show what a run leaves unwritten, and a guard is garbage before or after a
/// buffer, which shows a stray write. An index is a position in LaunchPlan::buffers.
class TrialMemory {
public:
    /// Allocates nothing yet. `plan` must outlive it.
    TrialMemory(TrialResources& resources, const LaunchPlan& plan, bool hasGuards)
        : resources_(resources), device_(resources.device), plan_(plan), hasGuards_(hasGuards) {}

    /// Allocates the buffers, uploads each Table buffer, and zeroes each State buffer.
    void allocate();
    /// Uploads one array for each uploaded buffer, and returns the microseconds that this took. An array that
    /// is already on the device is copied there, and adds no time.
    double upload(std::span<const ArrayView> inputs);

    [[nodiscard]] const DeviceBuffer& buffer(std::size_t index) const { return buffers_.at(index).contents; }
    /// The buffer with its guards, if it has any.
    [[nodiscard]] const DeviceBuffer& wholeBuffer(std::size_t index) const {
        return buffers_.at(index).whole();
    }
    /// What a kernel gets in place of the buffer. Null unless the plan asks for an image.
    [[nodiscard]] const DeviceImage* image(std::size_t index) const { return buffers_.at(index).image.get(); }
    /// The part of a buffer that starts at `use.offset`. It is created on first use and then cached.
    const DeviceMemory& partOf(const BufferUse& use);

    /// Fills the buffer with zeros.
    DeviceEvent enqueueClear(std::size_t index) const;

    // These do the work of Trial's methods of the same names.
    void restoreBeforeEachRun(std::size_t index, ArrayView values);
    void setInput(std::size_t index, ArrayView values) const;
    void setOutput(std::size_t index, ArrayView values) const;
    void fillWithGarbage(Garbage garbage);
    [[nodiscard]] std::span<const std::byte> read(std::size_t index, std::uint64_t first,
                                                  std::uint64_t count);

    /// Queues garbage for the outputs and the scratch buffers, and then restoreOriginals(). Leaves the guards
    /// as they are.
    void fillContentsWithGarbage(Garbage garbage) const;
    /// Queues a copy into each buffer that starts every run with the same values.
    void restoreOriginals() const;

    /// Notes that kernels may have written to the images. A trial without guards is never read back, so its
    /// images need no copying.
    void noteRun() { hasUnreadImages_ = hasGuards_; }
    /// Brings the buffers behind the images up to date, if there has been a run since the last call.
    void copyImagesToBuffers();

private:
    struct Entry {
        DeviceBuffer contents;
        DeviceBuffer guarded;  ///< A guard, the contents, and another guard. Null without guards.
        DeviceBuffer original; ///< What the contents are restored from before each run. May be null.
        std::unique_ptr<DeviceImage> image;

        /// The allocation that the contents lie in, and their position in it.
        [[nodiscard]] const DeviceBuffer& whole() const { return guarded ? guarded : contents; }
        [[nodiscard]] std::uint64_t byteOffset() const { return guarded ? guardBytes : 0; }
    };

    [[nodiscard]] Entry allocateEntry(const PlannedBuffer& planned) const;
    /// Fills `target` by the quickest way: from a resident copy, directly on a CPU, or through pinned memory.
    void writeValues(const DeviceMemory& target, ArrayView values) const;
    void fillGuardsWithGarbage(std::size_t index, Garbage garbage) const;

    TrialResources& resources_;
    ComputeDevice& device_;
    const LaunchPlan& plan_;
    bool hasGuards_; ///< False only for a simulator.
    std::vector<Entry> buffers_;
    std::map<BufferUse, DeviceBuffer> parts_;
    bool hasUnreadImages_ = false;
};

} // namespace kernelscope
