#pragma once

#include "item_path.hpp"

#include <llvm/ADT/MapVector.h>

namespace kernelscope {

/// Puts what one group's work-items do together into waves, and counts it by line.
class GroupTally {
public:
    struct Access {
        const llvm::Instruction* instruction = nullptr;
        const ProgramMap::Site* site = nullptr;
        MemorySpace space = MemorySpace::Global;
        MemoryOperation operation = MemoryOperation::Load;
        const std::string* array = nullptr;
        std::uint64_t address = 0;
        std::uint64_t width = 0;
    };

    GroupTally(std::uint64_t groupSize, std::uint64_t wave)
        : wave_(wave), waveCount_(divideRoundingUp(groupSize, wave)) {}

    void addBlock(const ProgramMap::Block& block, std::uint64_t item, ItemPath& path);
    void addAccess(const Access& access, std::uint64_t item, const ItemPath& path);

    /// Counts all that has been added. Call it when no lane can join in any more, as at a barrier.
    void settle();
    /// Drops what this work-item's wave has added since then, because its other lanes will never run.
    void forgetWaveOf(std::uint64_t item);

    [[nodiscard]] std::size_t pendingCount() const { return runs_.size() + requests_.size(); }
    [[nodiscard]] std::vector<LineCost> lines(std::span<const SourceLine> places) const;

private:
    /// One moment at which some of the group's waves run a block.
    struct BlockRun {
        const ProgramMap::Block* block = nullptr;
        std::vector<std::uint64_t> masks;
        std::vector<double> laneWeights; ///< For each wave, the sum over its lanes.
    };

    struct PendingRequest {
        Access access;
        std::uint64_t wave = 0;
        MemoryRequest request;
        double laneWeights = 0;
    };

    LineCost& lineAt(std::size_t line);
    void count(const BlockRun& run);
    void count(const PendingRequest& pending);

    std::uint64_t wave_;
    std::uint64_t waveCount_;
    // In the order of their first lanes, which makes the examples repeatable.
    llvm::MapVector<std::uint64_t, BlockRun> runs_;
    llvm::MapVector<std::uint64_t, PendingRequest> requests_;
    std::vector<LineCost> lines_;
};

} // namespace kernelscope
