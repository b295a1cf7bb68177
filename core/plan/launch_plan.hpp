#pragma once

#include "base/host_array.hpp"
#include "model/dispatch.hpp"
#include "model/user_workload.hpp"

#include <functional>
#include <numeric>
#include <string>
#include <variant>
#include <vector>

namespace kernelscope {

/// The size of a guard: the margin on each side of a buffer that kernels write. It holds known bytes, so a
/// write out of bounds shows as a change. The size is a multiple of every device's sub-buffer alignment.
inline constexpr std::uint64_t guardBytes = 64 * KiB;

/// Position in LaunchPlan::buffers.
struct BufferId {
    std::size_t index = 0;
};

/// The numbers of one kind in a buffer: all of its elements, or one field of each of its structs.
struct BufferColumn {
    std::string field; ///< Empty for a buffer of plain numbers.
    ElementType type = ElementType::U8;
    std::uint64_t offset = 0; ///< In bytes, as is the stride.
    std::uint64_t stride = 1;
    Tolerance tolerance;
};

struct PlannedBuffer {
    enum class Role : std::uint8_t {
        Input,   ///< Holds the problem's elements.
        Output,  ///< Compared with the reference.
        InPlace, ///< An output that holds the problem's elements at the start of every run.
        Scratch, ///< Intermediate values, which are not compared.
        Watched, ///< An input that a user's kernel might write.
        State,   ///< Zero before the first run. Each run leaves it ready for the next.
        Table,   ///< Constants from the host.
    };

    std::string name;
    Role role = Role::Scratch;
    ElementType type = ElementType::U8;
    std::uint64_t size = 0;               ///< In elements.
    std::function<HostArray()> makeTable; ///< Gives the contents of a Table.
    std::optional<BufferId> original;     ///< The Input from which this buffer is restored before every run.
    Tolerance tolerance;                  ///< The error that is allowed on top of the bound from `depth`.
    std::vector<std::uint64_t> shape;     ///< May be empty if it has one dimension.
    std::optional<ImageFormat> image;
    std::vector<BufferColumn> fields; ///< If it holds structs that are compared by field.

    /// The fields, or for a buffer of plain numbers one column that holds them all.
    [[nodiscard]] std::vector<BufferColumn> columns() const {
        if (fields.empty()) {
            return {
                {.field = "", .type = type, .offset = 0, .stride = byteSize(type), .tolerance = tolerance}};
        }
        return fields;
    }
    [[nodiscard]] std::uint64_t bytes() const { return saturatingProduct(size, byteSize(type)); }
    [[nodiscard]] bool isOutput() const { return role == Role::Output || role == Role::InPlace; }
    [[nodiscard]] bool isUploaded() const { return role == Role::Input || role == Role::Watched; }
    [[nodiscard]] bool isGuarded() const { return role != Role::Input && role != Role::Table; }
};

/// An argument that alternates between two buffers from run to run, starting with `even`.
struct Alternating {
    BufferId even;
    BufferId odd;
};

struct LocalMemory {
    std::uint64_t bytes = 0;
};

/// A kernel argument. A plain number is passed as a `ulong`. A BufferUse is a buffer of a user's workload,
/// which may start at an offset.
using Argument = std::variant<BufferId, Alternating, BufferUse, std::uint64_t, ValueBytes, LocalMemory,
                              NullPointer, Sampler>;

struct Launch {
    std::string kernel;
    Extent grid;
    std::vector<Argument> arguments;
    std::optional<Extent> group; ///< If empty, the group of the plan's dispatch is used.
    Extent offset{0, 0, 0};
    std::uint64_t dimensions = 3; ///< The fewest axes that the kernel sees. See DeviceKernel::launch().
};

/// Sets a buffer to zero.
struct Clear {
    BufferId buffer;
};

using Step = std::variant<Launch, Clear>;

/// The steps from position `first` to `last` run again as long as the buffer `flag` is not zero after them,
/// up to `mostRounds` times in all.
struct StepLoop {
    std::size_t first = 0;
    std::size_t last = 0;
    BufferId flag;
    std::uint64_t mostRounds = 1;
};

/// The depth of a float sum: the maximum number of roundings that any term goes through. Validation derives
/// its error bound from this.
struct SumDepth {
    double fixed = 0;
    /// For sums carried from tile to tile: the extra depth for each element that precedes the result.
    double perElement = 0;
};

/// How one variant solves one problem on one device. All of its steps are timed.
struct LaunchPlan {
    std::string variant;
    std::string source;
    IncludeFiles includes;
    Dispatch dispatch;
    /// The number of elements that each work-item takes at a time.
    std::uint64_t items = 1;
    std::vector<PlannedBuffer> buffers;
    std::vector<Step> steps;
    SumDepth depth;
    bool isUnordered = false;     ///< The first output's elements may be in any order.
    bool usesNativeWaves = false; ///< If set, any check_waves kernel in the source must pass first.
    bool isTuned = false;         ///< `auto` took the variant and dispatch from a saved tuning winner.
    std::string buildOptions;
    /// The number of consecutive elements of the first output that one work-group writes, or 0 if unknown.
    std::uint64_t groupSpan = 0;
    /// If set, the kernel may write anywhere in its outputs, even to elements that are not compared. It is
    /// set for a user's job. A built-in kernel must leave the rest of an output alone, as compact does after
    /// its kept elements.
    bool ownsWholeOutputs = false;
    std::vector<StepLoop> loops;
    std::string mismatchHint; ///< A likely cause of a wrong result that lies in the plan. Usually empty.

    /// Whether the buffer's guards hold the pattern of guardPatternOf(). If not, they hold the same garbage
    /// as the buffer itself, whose unused end then acts as a guard too.
    [[nodiscard]] bool hasGuardPattern(std::size_t buffer) const {
        return ownsWholeOutputs || buffers[buffer].role == PlannedBuffer::Role::Watched;
    }

    [[nodiscard]] Extent groupOf(const Launch& launch) const { return launch.group.value_or(dispatch.group); }
    [[nodiscard]] std::uint64_t bytes() const {
        std::uint64_t total = 0;
        for (const PlannedBuffer& buffer : buffers) {
            total += buffer.bytes();
        }
        return total;
    }
};

} // namespace kernelscope
