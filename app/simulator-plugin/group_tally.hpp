#pragma once

#include "item_path.hpp"

#include <llvm/ADT/MapVector.h>

namespace kernelscope {

/// Counts, line by line, what the waves of one work-group do. The simulator runs one work-item after another,
/// so each block or access stays pending until the other lanes of its wave have had their turn.
///
/// A moment is one point in the run of a wave: a block or an instruction, reached through certain calls and
/// rounds of loops (see ItemPath::moment()). Lanes that have the same moment run together.
///
/// Long loops are only sampled, so each lane has a weight: the number of executions that this one stands for.
class GroupTally {
public:
    /// One lane's access to memory. `width` is in bytes.
    struct Access {
        const llvm::Instruction* instruction = nullptr;
        const ProgramMap::Site* site = nullptr;
        MemorySpace space = MemorySpace::Global;
        MemoryOperation operation = MemoryOperation::Load;
        const std::string* array = nullptr;
        std::uint64_t address = 0;
        std::uint64_t width = 0;
    };

    GroupTally(std::uint64_t groupSize, std::uint64_t waveSize)
        : waveSize_(waveSize), waveCount_(divideRoundingUp(groupSize, waveSize)), waveCycles_(waveCount_) {}

    /// `item` is the flat number of the work-item within its group.
    void addBlock(const ProgramMap::Block& block, std::uint64_t item, ItemPath& path);
    void addAccess(const Access& access, std::uint64_t item, const ItemPath& path);

    /// Counts all that is pending. Call it when no more lanes can join those moments, as at a barrier.
    void countPending();
    /// Drops what is pending for this work-item's wave. Call it if the wave's other lanes will never run.
    void forgetWaveOf(std::uint64_t item);

    [[nodiscard]] std::size_t pendingCount() const { return blockRuns_.size() + requests_.size(); }
    [[nodiscard]] double busiestWaveCycles() const { return std::ranges::max(waveCycles_); }
    /// The costs of the lines that have run. `places` is ProgramMap::places().
    [[nodiscard]] std::vector<LineCost> lines(std::span<const SourceLine> places) const;

private:
    /// One moment at which some of the group's waves run a block.
    struct BlockRun {
        const ProgramMap::Block* block = nullptr;
        std::vector<std::uint64_t> masks; ///< For each wave, a bit for each lane that runs the block.
        std::vector<double> laneWeights;  ///< For each wave, the sum of its lanes' ItemPath::weight().
    };

    /// One wave's request, which further lanes may still join.
    struct PendingRequest {
        Access access;
        std::uint64_t wave = 0;
        MemoryRequest request;
        double laneWeights = 0; ///< The sum of its lanes' ItemPath::weight().
    };

    /// A MapVector keeps the order of insertion, so every run picks the same examples. Its containers are
    /// named, since the default of newer LLVMs cannot hold a nested struct.
    template <typename Entry>
    using ByMoment = llvm::MapVector<std::uint64_t, Entry, llvm::DenseMap<std::uint64_t, unsigned>,
                                     std::vector<std::pair<std::uint64_t, Entry>>>;

    /// The cost of the source line that has this index in the program's places().
    LineCost& costAt(std::size_t placeIndex);
    // Each of these two adds one pending entry to the costs in `lines_`.
    void count(const BlockRun& run);
    void count(const PendingRequest& pending);

    std::uint64_t waveSize_; ///< The number of lanes in a wave.
    std::uint64_t waveCount_;
    std::vector<double> waveCycles_; ///< The modelled cycles of each wave so far.
    ByMoment<BlockRun> blockRuns_;
    ByMoment<PendingRequest> requests_;
    std::vector<LineCost> lines_; ///< By position in ProgramMap::places().
};

} // namespace kernelscope
