#include "inspect/lines/line_weights.hpp"

#include <numeric>

namespace kernelscope {
namespace {

double cyclesOfTransaction(const AccessCost& access) {
    return access.space == MemorySpace::Global ? cycles::sector : cycles::pass;
}

double sumOver(const auto& entries, const auto& valueOf) {
    return std::transform_reduce(entries.begin(), entries.end(), 0.0, std::plus(), valueOf);
}

} // namespace

double wastedCycles(const AccessCost& access) {
    return (access.transactions - access.ideal) * cyclesOfTransaction(access);
}

bool isCrowded(const AccessCost& access) {
    // Where each group adds once to each address, as in merging its bins, no two lanes meet.
    return access.crowding >= 4 && access.meetings > 1.2 * access.requests;
}

double queuedCycles(const AccessCost& access) {
    return cycles::queuedAtomic *
           (isCrowded(access) ? access.lanes : std::max(access.meetings - access.requests, 0.0));
}

bool hasGapsOfIdleLanes(const AccessCost& access) {
    const MemoryRequest& example = access.example;
    if (access.space != MemorySpace::Global || example.lanes.empty()) {
        return false;
    }
    return std::ranges::all_of(
        example.lanes, [&, &first = example.lanes.front()](const MemoryRequest::Lane& lane) {
            return lane.address - first.address == (lane.number - first.number) * example.width;
        });
}

std::pair<double, double> rankOf(const AccessCost& access) {
    return {wastedCycles(access) + queuedCycles(access), access.transactions};
}

double modelledCycles(const LineCost& line) {
    return (line.instructions * cycles::instruction) + (line.barriers * cycles::barrier) +
           sumOver(line.accesses, [](const AccessCost& access) {
               return (access.transactions * cyclesOfTransaction(access)) + queuedCycles(access);
           });
}

double modelledCycles(const LineCosts& costs) {
    return sumOver(costs.lines, [](const LineCost& line) { return modelledCycles(line); });
}

double weightOf(const LineCosts& costs, const LineCost& line) {
    return costs.source == CostSource::Hardware ? sumOver(line.stalls, std::mem_fn(&Stall::samples))
                                                : modelledCycles(line);
}

double totalWeightOf(const LineCosts& costs) {
    return std::max(sumOver(costs.lines, [&](const LineCost& line) { return weightOf(costs, line); }), 1.0);
}

} // namespace kernelscope
