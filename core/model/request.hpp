#pragma once

#include "base/text.hpp"

#include <array>

namespace kernelscope {

enum class MemorySpace : std::uint8_t { Global, Local };

template <>
struct EnumNames<MemorySpace> {
    static constexpr std::array names{"global", "local"};
};

/// Global memory is read and written in aligned sectors of this size.
inline constexpr std::uint64_t sectorBytes = 32;
/// Local memory deals out its words to the banks in turn. In one pass, each bank serves one word.
inline constexpr std::uint64_t bankCount = 32;
inline constexpr std::uint64_t bankBytes = 4;

/// The bytes that the lanes of one wave ask for in one instruction.
struct MemoryRequest {
    struct Lane {
        std::uint64_t number = 0;
        std::uint64_t address = 0;
    };

    MemorySpace space = MemorySpace::Global;
    std::uint64_t width = 0; ///< The bytes of one lane.
    std::vector<Lane> lanes; ///< Those that take part, in order.

    /// The numbers of the aligned pieces of `pieceBytes` that the lanes touch, in order and each once.
    [[nodiscard]] std::vector<std::uint64_t> pieces(std::uint64_t pieceBytes) const;
    /// The bytes that the lanes touch, each counted once.
    [[nodiscard]] std::uint64_t distinctBytes() const;

    /// Sectors of global memory, or passes over local memory.
    [[nodiscard]] std::uint64_t transactions() const;
    /// The fewest transactions that could carry the same bytes.
    [[nodiscard]] std::uint64_t idealTransactions() const;
    /// The most lanes that have the same address.
    [[nodiscard]] std::uint64_t mostLanesAtOneAddress() const;
    /// The distance in bytes between most neighbouring lanes. Empty if they are scattered.
    [[nodiscard]] std::optional<std::int64_t> stride() const;
};

} // namespace kernelscope
