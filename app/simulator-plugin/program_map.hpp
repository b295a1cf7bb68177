#pragma once

#include "loop_shape.hpp"
#include "model/line_costs.hpp"
#include "reshaped_accesses.hpp"

#include <unordered_map>

namespace kernelscope {

/// What can be known of a kernel's blocks and loops without running it. Each fact is worked out on first use.
class ProgramMap {
public:
    /// The instructions that a block has on one line.
    struct LinePart {
        std::size_t line = 0; ///< Position in places().
        double instructions = 0;
        double barriers = 0;
    };

    struct Loop {
        const llvm::Loop* blocks = nullptr;
        LoopShape shape;
        std::size_t line = 0; ///< Position in places().
        /// An estimate of the instructions that the simulator runs for one round, with inner loops as
        /// sampled.
        double instructions = 0;
        /// How closely the LoopSampler samples the loop. Of a long loop, it runs a few times this many
        /// rounds.
        std::uint64_t density = 1;
    };

    struct Block {
        std::vector<LinePart> parts;
        const Loop* startsLoop = nullptr; ///< Set if the block is a loop's header.
        /// The accesses for which a GPU would move other bytes than the simulator does.
        std::unordered_map<const llvm::Instruction*, MovedBytes> reshapedAccesses;
    };

    /// An instruction that reads or writes memory.
    struct Site {
        std::size_t line = 0;
        /// Tells the sites of one line apart. It sorts by column, and then by the calls that inlined the
        /// site.
        std::uint64_t order = 0;
        bool isCosted = true; ///< False for constant memory and images, which have caches of their own.
        bool mayPoll = false; ///< Whether it reads, and uses, a value that others may change at any time.
        std::optional<MovedBytes> reshaped; ///< Set if a GPU would move other bytes than the simulator does.
    };

    /// Loops are sampled so that a work-item runs about this many instructions in each.
    explicit ProgramMap(double loopBudget) : loopBudget_(loopBudget) {}

    const Block& blockOf(const llvm::BasicBlock& block);
    const Site& siteOf(const llvm::Instruction& access);
    /// Whether the function polls global memory in a loop, as it would to wait for another group. `isInLoop`
    /// says that the function itself is called from within a loop.
    bool mayWaitForGroups(const llvm::Function& function, bool isInLoop = false);
    /// The source lines that have been met so far. Every `line` in this class is a position in this list.
    [[nodiscard]] const std::vector<SourceLine>& places() const { return places_; }

private:
    const llvm::LoopInfo& loopsOf(const llvm::Function& function);
    const Loop& loopOf(const llvm::Loop& blocks);
    /// Estimates the instructions that the simulator will run for one round of the loop `within`, or for the
    /// whole function if `within` is null.
    double estimateInstructions(const llvm::Function& function, const llvm::Loop* within);
    /// The position of the location's line in places(). A new line is appended.
    std::size_t lineOf(const llvm::DILocation* location);

    double loopBudget_;
    std::vector<SourceLine> places_;
    std::map<std::pair<std::string, std::uint64_t>, std::size_t> lines_;
    std::unordered_map<const llvm::Function*, llvm::LoopInfo> loopInfos_;
    std::unordered_map<const llvm::Loop*, Loop> loops_;
    std::unordered_map<const llvm::BasicBlock*, Block> blocks_;
    std::unordered_map<const llvm::Instruction*, Site> sites_;
};

/// The function of the user's that the instruction calls. Null for anything else, built-in functions
/// included.
const llvm::Function* calledBody(const llvm::Instruction& instruction);

} // namespace kernelscope
