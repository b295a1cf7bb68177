#pragma once

#include "model/job.hpp"
#include "plan/kernel_source.hpp"
#include "plan/launch_plan.hpp"
#include "plan/variant.hpp"

#include <bit>
#include <map>

namespace kernelscope {

/// Local memory that drivers add to a kernel's own.
inline constexpr std::uint64_t driverReserve = 64;

/// A variant uses this to build its LaunchPlan. Work is divided into blocks and tiles: a block is the items()
/// elements that one work-item takes at a time, and a tile is one block for each work-item of a work-group.
/// The use...() functions add the defines that a shared kernel file needs. They and the require...()
/// functions throw Unsupported if the device or the dispatch does not suit.
class PlanBuilder {
public:
    /// `outputs` are the case's, and must not be empty. They become the plan's first buffers, followed by the
    /// input. `problem` and `device` must outlive the builder.
    PlanBuilder(const Problem& problem, const DeviceInfo& device, const Dispatch& dispatch,
                const DefaultShape& shape, std::vector<PlannedBuffer> outputs);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] const DeviceInfo& device() const { return device_; }
    [[nodiscard]] std::uint64_t size() const { return problem_.size; }
    [[nodiscard]] std::uint64_t items() const { return plan_.items; }
    [[nodiscard]] std::uint64_t waveSize() const { return plan_.dispatch.wave; }
    [[nodiscard]] std::uint64_t groupSize() const { return plan_.dispatch.group.volume(); }
    [[nodiscard]] std::uint64_t groupCount() const { return plan_.dispatch.groups().volume(); }
    [[nodiscard]] std::uint64_t tileSize() const { return groupSize() * items(); }
    [[nodiscard]] std::uint64_t tileCount() const { return divideRoundingUp(size(), tileSize()); }
    [[nodiscard]] std::uint64_t blockCount() const { return divideRoundingUp(size(), items()); }

    /// The number of work-groups that get a tile, and of work-items that get a block. The rest are idle.
    [[nodiscard]] std::uint64_t busyGroups() const { return std::min(groupCount(), tileCount()); }
    [[nodiscard]] std::uint64_t busyWorkItems() const {
        return std::min(groupCount() * groupSize(), blockCount());
    }

    /// The buffer that the kernels read. For a case that works in place, it is the first output.
    [[nodiscard]] BufferId input() const { return input_; }
    [[nodiscard]] static BufferId output(std::size_t index = 0) { return {index}; }

    // Each adds a buffer. Scratch holds intermediate values, which are not compared. State is zero before the
    // first run, and each run must leave it ready for the next. A table holds constants from the host.
    BufferId addScratch(std::string name, ElementType type, std::uint64_t size);
    BufferId addState(std::string name, ElementType type, std::uint64_t size);
    BufferId addTable(std::string name, ElementType type, std::uint64_t size,
                      std::function<HostArray()> make);

    /// Adds a #define in front of the kernel's source, or replaces the one of that name.
    template <typename Value>
    void define(const std::string& name, const Value& value) {
        defines_[name] = fmt::to_string(value);
    }
    void defineFlag(const std::string& name, bool isSet) { define(name, isSet ? 1 : 0); }

    /// Defines Sum, the type in which the kernels accumulate. It is `type`, made unsigned if it is an
    /// integer.
    void useSums(ElementType type);
    [[nodiscard]] ElementType sumType() const { return sumType_; }

    /// For kernels/common/pack.cl. `widest` is the widest type that is loaded or stored in packs. A pack is a
    /// run of elements that a work-item moves as one vector.
    void usePacks(ElementType widest);

    /// For kernels/common/wave.cl. Call useSums() first, since the local memory that this reserves depends on
    /// the sum's type.
    void useWaves();
    /// Whether wave operations use NVIDIA's own instructions.
    [[nodiscard]] bool wavesAreInPtx() const;
    /// Whether wave operations use OpenCL's sub-groups. With neither these nor PTX, they go through local
    /// memory.
    [[nodiscard]] bool wavesAreSubGroups() const;

    /// For kernels/common/last_group.cl, in a kernel that has no other use for waves.
    void useLastGroup();

    /// For kernels/common/rows.cl, which holds a tile in registers as rows of packs. It calls usePacks().
    void useRows(ElementType widest);

    /// Adds to the main kernel's local memory use. Throws Unsupported if the total does not fit.
    void useLocalMemory(std::uint64_t bytes);

    /// Lets the first output's elements be in any order.
    void allowAnyOrder() { plan_.isUnordered = true; }

    void requireCpu() const;
    void requireItems(std::uint64_t count) const;
    void requirePowerOfTwoGroup() const;
    void requireLocalMemory(std::uint64_t bytes) const;

    /// For kernels that hold a whole tile of `type` in private arrays.
    void requireTileInRegisters(ElementType type) const;

    /// Adds a step that sets the buffer to zero.
    void clear(BufferId buffer) { plan_.steps.emplace_back(Clear{buffer}); }

    /// Adds a launch with the plan's grid.
    void launch(std::string kernel, std::vector<Argument> arguments);
    /// Adds a launch of `groups` work-groups of the plan's size, and at least one.
    void launchGroups(std::string kernel, std::uint64_t groups, std::vector<Argument> arguments);

    /// States how often a float sum is rounded, from which validation derives the error that it allows.
    void setDepth(SumDepth depth) { plan_.depth = depth; }

    /// Returns the finished plan, whose source is `source` with the defines in front.
    LaunchPlan finish(std::string variant, CompilerInput source) &&;

private:
    const Problem& problem_;
    const DeviceInfo& device_;
    DefaultShape shape_;
    LaunchPlan plan_;
    BufferId input_;
    std::uint64_t localBytes_ = 0;
    ElementType sumType_ = ElementType::U32;
    std::map<std::string, std::string> defines_;
};

/// Returns an OpenCL C expression for exactly this value, even an infinity or the minimum integer.
template <typename T>
std::string openclLiteral(T value) {
    if constexpr (std::is_same_v<T, float>) {
        return fmt::format("as_float({:#x}U)", std::bit_cast<std::uint32_t>(value));
    } else if constexpr (std::is_same_v<T, double>) {
        return fmt::format("as_double({:#x}UL)", std::bit_cast<std::uint64_t>(value));
    } else {
        return fmt::format("(({}){:#x}UL)", openclName(elementTypeOf<T>()),
                           static_cast<std::uint64_t>(value));
    }
}

} // namespace kernelscope
