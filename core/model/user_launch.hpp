#pragma once

#include "base/element_type.hpp"
#include "model/dispatch.hpp"

#include <variant>

namespace kernelscope {

/// A kernel argument that is one of the workload's buffers or images.
struct BufferUse {
    std::size_t buffer = 0;   ///< Position in UserWorkload::buffers.
    std::uint64_t offset = 0; ///< In elements. Above 0, the kernel gets a sub-buffer.

    auto operator<=>(const BufferUse&) const = default;
};

/// A scalar or a vector. It becomes bytes only when the compiler has named the parameter's type.
struct Numbers {
    std::vector<Number> values;
    std::optional<ElementType> type; ///< If the job names one.

    bool operator==(const Numbers&) const = default;
};

/// An argument that is passed by value, as the bytes that the kernel gets.
struct ValueBytes {
    std::vector<std::byte> bytes;

    bool operator==(const ValueBytes&) const = default;
};

/// An array in local memory.
struct LocalElements {
    std::uint64_t count = 0;
    std::optional<ElementType> type; ///< If empty, the type that the kernel's parameter points to.

    bool operator==(const LocalElements&) const = default;
};

struct NullPointer {
    bool operator==(const NullPointer&) const = default;
};

/// What an image gives for a coordinate outside it.
enum class Addressing : std::uint8_t { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

template <>
struct EnumNames<Addressing> {
    static constexpr std::array names{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
};

struct Sampler {
    Addressing addressing = Addressing::ClampToEdge;
    bool isLinear = false;     ///< Interpolates between pixels, instead of taking the nearest.
    bool isNormalised = false; ///< Coordinates run from 0 to 1, instead of counting pixels.

    auto operator<=>(const Sampler&) const = default;
};

struct UserArgument {
    std::variant<BufferUse, Numbers, ValueBytes, LocalElements, NullPointer, Sampler> value;
    std::uint64_t line = 0; ///< In the job file.

    bool operator==(const UserArgument&) const = default;
};

/// One launch of a user's kernel, with all expressions evaluated.
struct UserLaunch {
    LocatedText kernel;
    Extent grid;                 ///< Not yet rounded up to whole groups.
    std::optional<Extent> group; ///< If empty, planning takes the kernel's required group, or picks one.
    Extent offset{0, 0, 0};
    std::uint64_t dispatchLine = 0; ///< The line to report if a device rejects the grid or the group.
    std::vector<UserArgument> arguments;
    std::uint64_t repeat = 1;
    /// Two buffers, as positions in UserWorkload::buffers, that trade places after each repeat.
    std::optional<std::array<std::size_t, 2>> swapped;
    std::uint64_t dimensions = 3; ///< How many axes the job file gives. get_work_dim() returns it.

    bool operator==(const UserLaunch&) const = default;
};

/// Returns the bytes of `value` as a `type`. Empty if that type cannot hold it.
std::optional<ValueBytes> bytesOf(Number value, ElementType type);

} // namespace kernelscope
