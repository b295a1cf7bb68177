#pragma once

#include "base/host_array.hpp"
#include "model/dispatch.hpp"
#include "model/user_workload.hpp"

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace kernelscope {

/// On either side of every buffer that kernels write, to catch the writes that miss it. It is a multiple of
/// every device's alignment for sub-buffers.
inline constexpr std::uint64_t guardBytes = 64 * KiB;

/// Position in LaunchPlan::buffers.
struct BufferId {
    std::size_t index = 0;
};

struct PlannedBuffer {
    enum class Role : std::uint8_t {
        Input,   ///< Holds the problem's elements.
        Output,  ///< Compared with the reference.
        InPlace, ///< An output that holds the problem's elements at the start of every run.
        Scratch,
        State, ///< Zero before the first run. Each run leaves it ready for the next.
        Table, ///< Constants from the host.
    };

    std::string name;
    Role role = Role::Scratch;
    ElementType type = ElementType::U8;
    std::uint64_t size = 0;
    std::function<HostArray()> makeTable;
    BufferId original;   ///< For InPlace: the Input that it is restored from.
    Tolerance tolerance; ///< For an output of floats: what is allowed on top of the plan's depth.

    [[nodiscard]] std::uint64_t bytes() const { return saturatingProduct(size, byteSize(type)); }
    [[nodiscard]] bool isOutput() const { return role == Role::Output || role == Role::InPlace; }
    [[nodiscard]] bool isGuarded() const {
        return isOutput() || role == Role::Scratch || role == Role::State;
    }
};

/// One buffer in the first run, the other in the second, and so on in turns.
struct Alternating {
    BufferId even;
    BufferId odd;
};

/// A value of any element type, as its bytes.
struct Scalar {
    std::vector<std::byte> bytes;
};

struct LocalMemory {
    std::uint64_t bytes = 0;
};

/// A plain number is for a `ulong` parameter.
using Argument = std::variant<BufferId, Alternating, std::uint64_t, Scalar, LocalMemory>;

/// Every launch of a plan uses the dispatch's group shape.
struct Launch {
    std::string kernel;
    Extent grid;
    std::vector<Argument> arguments;
};

/// Sets a buffer to zero.
struct Clear {
    BufferId buffer;
};

using Step = std::variant<Launch, Clear>;

/// The most roundings that any term meets on its way into a float sum.
struct SumDepth {
    double fixed = 0;
    /// For sums that are handed from tile to tile: what each element before the result adds to the depth.
    double perElement = 0;
};

/// How one variant solves one problem on one device. All of its steps are timed.
struct LaunchPlan {
    std::string variant;
    std::string source;
    Dispatch dispatch;
    std::uint64_t items = 1;
    std::vector<PlannedBuffer> buffers;
    std::vector<Step> steps;
    SumDepth depth;
    bool isUnordered = false;     ///< The first output holds the right elements in any order.
    bool usesNativeWaves = false; ///< The source then has a kernel check_waves, which must pass first.
    bool isTuned = false;         ///< It follows the job's TunedChoice.
    std::string buildOptions;
    /// How many neighbouring elements of the first output one group writes, or 0 if that is not known.
    std::uint64_t groupSpan = 0;
    /// The kernel may write all of each output, even where nothing is compared.
    bool ownsWholeOutputs = false;
};

} // namespace kernelscope
