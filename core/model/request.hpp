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
/// Word i of local memory lies in bank i % bankCount. A bank serves one word at a time, so a request takes
/// several passes if it needs several words from one bank.
inline constexpr std::uint64_t bankCount = 32;
inline constexpr std::uint64_t bankBytes = 4;

/// The bytes that the lanes of one wave ask for in one instruction.
struct MemoryRequest {
    struct Lane {
        std::uint64_t number = 0; ///< The lane's position in its wave.
        std::uint64_t address = 0;
    };

    MemorySpace space = MemorySpace::Global;
    std::uint64_t width = 0; ///< The number of bytes that each lane accesses.
    std::vector<Lane> lanes; ///< The lanes that take part, in order.

    /// Divides memory into aligned pieces of `pieceBytes`, such as sectors. Returns the indexes of the pieces
    /// that the lanes touch, sorted and without duplicates.
    [[nodiscard]] std::vector<std::uint64_t> pieces(std::uint64_t pieceBytes) const;
    /// The bytes that the lanes touch, each counted once.
    [[nodiscard]] std::uint64_t distinctBytes() const;

    /// The number of sectors that a global request touches, or of passes that a local request takes.
    [[nodiscard]] std::uint64_t transactions() const;
    /// The fewest transactions that could carry the same bytes.
    [[nodiscard]] std::uint64_t idealTransactions() const;
    /// The most lanes that have the same address.
    [[nodiscard]] std::uint64_t mostLanesAtOneAddress() const;
    /// The step in bytes from one lane's address to the next, if about half of the lanes or more share that
    /// step. Empty if the addresses are scattered.
    [[nodiscard]] std::optional<std::int64_t> stride() const;
};

} // namespace kernelscope
