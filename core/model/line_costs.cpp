#include "model/line_costs.hpp"

#include <bit>
#include <functional>

namespace kernelscope {
namespace {

/// Returns the entry that has the key of `blank`, and first inserts `blank` if there is none. `entries` is
/// sorted by `keyOf`.
template <typename Entry, typename Key>
Entry& findOrInsert(std::vector<Entry>& entries, const Entry& blank, const Key& keyOf) {
    const auto at = std::ranges::lower_bound(entries, keyOf(blank), {}, keyOf);
    if (at != entries.end() && keyOf(*at) == keyOf(blank)) {
        return *at;
    }
    return *entries.insert(at, blank);
}

/// Adds `factor` times the counts of `more` to the same access of `line`, which is created if it is new.
void addAccess(LineCost& line, const AccessCost& more, double factor) {
    AccessCost& sum = findOrInsert(
        line.accesses, {more.space, more.operation, more.array, more.site},
        [](const AccessCost& each) { return std::tie(each.operation, each.site, each.space, each.array); });
    sum.requests += factor * more.requests;
    sum.transactions += factor * more.transactions;
    sum.ideal += factor * more.ideal;
    sum.lanes += factor * more.lanes;
    sum.collidingLaneSum += factor * more.collidingLaneSum;
    // This is a mean and not a count, so it is neither scaled nor summed. The highest is kept.
    sum.operationsPerAddress = std::max(sum.operationsPerAddress, more.operationsPerAddress);
    if (isBetterExample(more.example, sum.example, sum.operation)) {
        sum.example = more.example;
    }
}

} // namespace

void LineCosts::add(std::span<const LineCost> more, double factor) {
    for (const LineCost& line : more) {
        LineCost& sum = findOrInsert(lines, {line.place}, [](const LineCost& each) {
            return std::tie(each.place.file, each.place.line);
        });
        sum.waves += factor * line.waves;
        sum.instructions += factor * line.instructions;
        sum.laneInstructions += factor * line.laneInstructions;
        sum.packedInstructions += factor * line.packedInstructions;
        sum.barriers += factor * line.barriers;
        for (const AccessCost& access : line.accesses) {
            addAccess(sum, access, factor);
        }
        for (const Stall& stall : line.stalls) {
            Stall& total = findOrInsert(sum.stalls, {stall.reason}, std::mem_fn(&Stall::reason));
            total.samples += factor * stall.samples;
        }
        // Keep the example with the worst divergence, which is the one that keeps the most waves busy
        // needlessly.
        if (sum.exampleMasks.empty() ||
            needlessWaves(line.exampleMasks, wave) > needlessWaves(sum.exampleMasks, wave)) {
            sum.exampleMasks = line.exampleMasks;
        }
    }
}

const LineCost* LineCosts::find(const SourceLine& place) const {
    const auto found = std::ranges::find(lines, place, &LineCost::place);
    if (found == lines.end()) {
        return nullptr;
    }
    return &*found;
}

std::string LineCosts::codeAt(const SourceLine& place) const {
    const auto file = std::ranges::find(files, place.file, &SourceFile::fileName);
    if (file == files.end()) {
        return "";
    }
    std::string_view rest = file->text;
    for (std::uint64_t line = 1; line < place.line; ++line) {
        const std::size_t newline = rest.find('\n');
        if (newline == std::string_view::npos) {
            return "";
        }
        rest.remove_prefix(newline + 1);
    }
    return std::string(trimmed(rest.substr(0, rest.find('\n'))));
}

double LineCosts::activeShare(const LineCost& line) const {
    if (line.instructions > 0) {
        return std::min(line.laneInstructions / (line.instructions * real(wave)), 1.0);
    }
    return 1;
}

bool isBetterExample(const MemoryRequest& one, const MemoryRequest& other, MemoryOperation operation) {
    // Tuples compare member by member, so an earlier member counts for more.
    const auto flawOf = [&](const MemoryRequest& request) {
        std::uint64_t collidingLanes = 0;
        if (operation == MemoryOperation::Atomic) {
            collidingLanes = request.mostLanesAtOneAddress();
        }
        const std::uint64_t wastedTransactions = request.transactions() - request.idealTransactions();
        return std::tuple(collidingLanes, wastedTransactions, request.lanes.size());
    };
    return flawOf(one) > flawOf(other);
}

std::uint64_t needlessWaves(std::span<const std::uint64_t> masks, std::uint64_t wave) {
    std::uint64_t busyWaves = 0;
    std::uint64_t lanes = 0;
    for (const std::uint64_t mask : masks) {
        if (mask != 0) {
            ++busyWaves;
        }
        lanes += static_cast<std::uint64_t>(std::popcount(mask));
    }
    return busyWaves - divideRoundingUp(lanes, wave);
}

} // namespace kernelscope
