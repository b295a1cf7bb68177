#include "model/line_costs.hpp"

#include <bit>
#include <functional>

namespace kernelscope {
namespace {

/// Finds the entry with the same key in a sorted list, or inserts `blank` there.
template <typename Entry, typename Key>
Entry& entryLike(std::vector<Entry>& entries, const Entry& blank, const Key& keyOf) {
    const auto at = std::ranges::lower_bound(entries, keyOf(blank), {}, keyOf);
    return at != entries.end() && keyOf(*at) == keyOf(blank) ? *at : *entries.insert(at, blank);
}

void addAccess(LineCost& line, const AccessCost& more, double factor) {
    AccessCost& sum = entryLike(
        line.accesses, {more.space, more.operation, more.array, more.site},
        [](const AccessCost& each) { return std::tie(each.operation, each.site, each.space, each.array); });
    for (const auto count : {&AccessCost::requests, &AccessCost::transactions, &AccessCost::ideal,
                             &AccessCost::lanes, &AccessCost::meetings}) {
        sum.*count += factor * more.*count;
    }
    sum.crowding = std::max(sum.crowding, more.crowding);
    if (isBetterExample(more.example, sum.example, sum.operation)) {
        sum.example = more.example;
    }
}

} // namespace

void LineCosts::add(std::span<const LineCost> more, double factor) {
    for (const LineCost& line : more) {
        LineCost& sum = entryLike(lines, {line.place}, [](const LineCost& each) {
            return std::tie(each.place.file, each.place.line);
        });
        for (const auto count : {&LineCost::waves, &LineCost::instructions, &LineCost::laneInstructions,
                                 &LineCost::packedInstructions, &LineCost::barriers}) {
            sum.*count += factor * line.*count;
        }
        for (const AccessCost& access : line.accesses) {
            addAccess(sum, access, factor);
        }
        for (const Stall& stall : line.stalls) {
            entryLike(sum.stalls, {stall.reason}, std::mem_fn(&Stall::reason)).samples +=
                factor * stall.samples;
        }
        if (sum.exampleMasks.empty() ||
            needlessWaves(line.exampleMasks, wave) > needlessWaves(sum.exampleMasks, wave)) {
            sum.exampleMasks = line.exampleMasks;
        }
    }
}

const LineCost* LineCosts::find(const SourceLine& place) const {
    const auto found = std::ranges::find(lines, place, &LineCost::place);
    return found == lines.end() ? nullptr : &*found;
}

std::string LineCosts::codeAt(const SourceLine& place) const {
    const auto file = std::ranges::find(files, place.file, &SourceFile::fileName);
    std::string_view rest = file == files.end() ? std::string_view() : file->text;
    for (std::uint64_t line = 1; line < place.line && !rest.empty(); ++line) {
        rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    }
    return std::string(trimmed(rest.substr(0, rest.find('\n'))));
}

double LineCosts::activeShare(const LineCost& line) const {
    return line.instructions > 0 ? std::min(line.laneInstructions / (line.instructions * real(wave)), 1.0)
                                 : 1;
}

bool isBetterExample(const MemoryRequest& one, const MemoryRequest& other, MemoryOperation operation) {
    const auto flawOf = [&](const MemoryRequest& request) {
        return std::tuple(operation == MemoryOperation::Atomic ? request.largestMeeting() : 0,
                          request.transactions() - request.idealTransactions(), request.lanes.size());
    };
    return flawOf(one) > flawOf(other);
}

std::uint64_t needlessWaves(std::span<const std::uint64_t> masks, std::uint64_t wave) {
    std::uint64_t busy = 0;
    std::uint64_t lanes = 0;
    for (const std::uint64_t mask : masks) {
        busy += mask != 0 ? 1 : 0;
        lanes += static_cast<std::uint64_t>(std::popcount(mask));
    }
    return busy - divideRoundingUp(lanes, wave);
}

} // namespace kernelscope
