#include "group_tally.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace kernelscope {
namespace {

/// A line keeps one moment as the example from which its divergence is drawn. This ranks the moments; higher
/// is better. First counts how many waves could be saved by packing the working lanes together. Among equals,
/// the picture is easiest to read if about one wave's worth of lanes works. `masks` has a bit for each
/// working lane of each wave.
std::pair<std::uint64_t, int> meritAsExample(std::span<const std::uint64_t> masks, std::uint64_t waveSize) {
    int lanes = 0;
    for (const std::uint64_t mask : masks) {
        lanes += std::popcount(mask);
    }
    return {needlessWaves(masks, waveSize), -std::abs(lanes - static_cast<int>(waveSize))};
}

} // namespace

void GroupTally::addBlock(const ProgramMap::Block& block, std::uint64_t item, ItemPath& path) {
    const std::uint64_t wave = item / waveSize_;
    const std::uint64_t laneBit = std::uint64_t{1} << (item % waveSize_);
    BlockRun& run = blockRuns_[path.moment(&block)];
    if (run.block == nullptr) { // This is the first lane to reach the moment.
        run = {&block, std::vector<std::uint64_t>(waveCount_), std::vector<double>(waveCount_)};
    }
    if ((run.masks[wave] & laneBit) != 0) {
        // The lane is here for the second time in one moment, so it has gone round a cycle of gotos.
        path.startNewMoment();
        addBlock(block, item, path);
        return;
    }
    run.masks[wave] |= laneBit;
    run.laneWeights[wave] += path.weight();
}

void GroupTally::addAccess(const Access& access, std::uint64_t item, const ItemPath& path) {
    const std::uint64_t wave = item / waveSize_;
    const std::uint64_t lane = item % waveSize_;
    // A built-in function may make several accesses for one lane, and each is then a request of its own. So
    // the key is hashed again until it leads to a request that does not have this lane yet.
    std::uint64_t key = path.moment(access.instruction);
    while (true) {
        key = llvm::hash_combine(key, wave, access.operation, access.space, access.width);
        PendingRequest& pending = requests_[key];
        std::vector<MemoryRequest::Lane>& lanes = pending.request.lanes;
        if (lanes.empty()) {
            pending = {access, wave, {access.space, access.width}};
            lanes.reserve(waveSize_);
        }
        if (lanes.empty() || lanes.back().number != lane) {
            lanes.push_back({lane, access.address});
            pending.laneWeights += path.weight();
            return;
        }
    }
}

LineCost& GroupTally::costAt(std::size_t placeIndex) {
    lines_.resize(std::max(lines_.size(), placeIndex + 1));
    return lines_[placeIndex];
}

// Every instruction of the block is counted in three ways: once for each wave that runs it, once for each
// lane, and once for each wave that would run it if the working lanes were packed together. The gap between
// the first and the last is what divergence costs.
void GroupTally::count(const BlockRun& run) {
    const double lanes = std::reduce(run.laneWeights.begin(), run.laneWeights.end());
    double cyclesOfBlock = 0;
    for (const ProgramMap::LinePart& part : run.block->parts) {
        cyclesOfBlock += (part.instructions * cycles::instruction) + (part.barriers * cycles::barrier);
    }
    double waves = 0;
    double largestWeight = 0;
    for (std::size_t wave = 0; wave < waveCount_; ++wave) {
        // A wave stands for as many executions as its lanes do on average.
        const double weight = run.laneWeights[wave] / std::max(std::popcount(run.masks[wave]), 1);
        waves += weight;
        waveCycles_[wave] += weight * cyclesOfBlock;
        largestWeight = std::max(largestWeight, weight);
    }
    // All weights are 0 if forgetWaveOf() has dropped the lanes, or if this round runs only to give a loop's
    // counters their final values.
    if (largestWeight == 0) {
        return;
    }
    // This run of the block stands for `largestWeight` executions. Pack the working lanes of one execution
    // into as few waves as possible, and scale back up.
    constexpr double roundingError = 1e-9; // Keeps an exact number of waves from being rounded up by one.
    const double lanesPerExecution = lanes / largestWeight;
    const double wavesPerExecution = std::ceil((lanesPerExecution / real(waveSize_)) - roundingError);
    const double packedWaves = std::min(waves, largestWeight * wavesPerExecution);
    const auto merit = meritAsExample(run.masks, waveSize_);
    for (const ProgramMap::LinePart& part : run.block->parts) {
        LineCost& line = costAt(part.line);
        line.instructions += part.instructions * waves;
        line.laneInstructions += part.instructions * lanes;
        line.packedInstructions += part.instructions * packedWaves;
        line.barriers += part.barriers * waves;
        if (line.exampleMasks.empty() || merit > meritAsExample(line.exampleMasks, waveSize_)) {
            line.exampleMasks = run.masks;
        }
    }
}

void GroupTally::count(const PendingRequest& pending) {
    const Access& access = pending.access;
    const MemoryOperation operation = access.operation;
    std::vector<AccessCost>& accesses = costAt(access.site->line).accesses;
    // Find the line's entry for this access, or else add a blank one. `order` becomes the entry's `site`,
    // which tells the accesses of one line apart.
    const AccessCost blank{access.space, operation, *access.array, access.site->order};
    auto known = std::ranges::find_if(accesses, [&](const AccessCost& each) {
        return std::tie(each.site, each.operation, each.space, each.array) ==
               std::tie(blank.site, blank.operation, blank.space, blank.array);
    });
    if (known == accesses.end()) {
        known = accesses.insert(accesses.end(), blank);
    }
    AccessCost& cost = *known;
    const MemoryRequest& request = pending.request;
    // The request stands for as many executions as its lanes do on average.
    const double weight = pending.laneWeights / real(request.lanes.size());
    cost.requests += weight;
    // A transaction is a sector of global memory, or a pass over the banks of local memory. The ideal is the
    // fewest that could carry the same bytes.
    cost.transactions += weight * real(request.transactions());
    cost.ideal += weight * real(request.idealTransactions());
    cost.lanes += pending.laneWeights;
    waveCycles_[pending.wave] += weight * real(request.transactions()) * cycles::ofTransaction(access.space);
    if (operation == MemoryOperation::Atomic) {
        const double collidingLanes = real(request.mostLanesAtOneAddress());
        cost.collidingLaneSum += weight * collidingLanes;
        waveCycles_[pending.wave] += weight * (collidingLanes - 1) * cycles::queuedAtomic;
    }
    // Each access keeps its most wasteful request, to be drawn and to explain its finding.
    if (isBetterExample(request, cost.example, operation)) {
        cost.example = request;
    }
}

void GroupTally::countPending() {
    for (const auto& entry : blockRuns_) {
        count(entry.second);
    }
    for (const auto& entry : requests_) {
        count(entry.second);
    }
    blockRuns_.clear();
    requests_.clear();
}

void GroupTally::forgetWaveOf(std::uint64_t item) {
    const std::uint64_t wave = item / waveSize_;
    requests_.remove_if([&](const auto& entry) { return entry.second.wave == wave; });
    for (auto& [moment, run] : blockRuns_) {
        run.masks[wave] = 0;
        run.laneWeights[wave] = 0;
    }
}

std::vector<LineCost> GroupTally::lines(std::span<const SourceLine> places) const {
    std::vector<LineCost> used;
    for (std::size_t index = 0; index < lines_.size(); ++index) {
        // The line 0 collects the instructions that have no place in the source.
        if (lines_[index].instructions > 0 && places[index].line > 0) {
            used.push_back(lines_[index]);
            used.back().place = places[index];
        }
    }
    return used;
}

} // namespace kernelscope
