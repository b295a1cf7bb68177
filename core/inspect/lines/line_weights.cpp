#include "inspect/lines/line_weights.hpp"

#include <algorithm>

namespace kernelscope {

double wastedCycles(const AccessCost& access) {
    return (access.transactions - access.ideal) * cycles::ofTransaction(access.space);
}

bool isCrowded(const AccessCost& access) {
    const bool hasManyAtomicsPerAddress = access.operationsPerAddress >= 4;
    // Lanes meet if they aim at the same address in one request. Each request adds its largest number of
    // meeting lanes to collidingLaneSum, so the sum equals `requests` if none meet, and the 1.2 ignores a few
    // meetings. This excludes groups that add only once to each address, as when they merge a histogram's
    // bins.
    const bool doLanesMeet = access.collidingLaneSum > 1.2 * access.requests;
    return hasManyAtomicsPerAddress && doLanesMeet;
}

// At a crowded address every lane waits. Otherwise only those wait that meet another lane of their request.
double queuedCycles(const AccessCost& access) {
    if (isCrowded(access)) {
        return cycles::queuedAtomic * access.lanes;
    }
    // Of the lanes that meet in a request, the first does not wait, so one is taken off for each request.
    return cycles::queuedAtomic * std::max(access.collidingLaneSum - access.requests, 0.0);
}

bool hasGapsOfIdleLanes(const AccessCost& access) {
    const MemoryRequest& example = access.example;
    if (access.space != MemorySpace::Global || example.lanes.empty()) {
        return false;
    }
    // Each working lane must be where its number would put it in a contiguous access. `width` is the bytes
    // that one lane accesses.
    const MemoryRequest::Lane& first = example.lanes.front();
    return std::ranges::all_of(example.lanes, [&](const MemoryRequest::Lane& lane) {
        return lane.address - first.address == (lane.number - first.number) * example.width;
    });
}

std::pair<double, double> rankOf(const AccessCost& access) {
    return {wastedCycles(access) + queuedCycles(access), access.transactions};
}

double modelledCycles(const LineCost& line) {
    double ofAccesses = 0;
    for (const AccessCost& access : line.accesses) {
        ofAccesses += (access.transactions * cycles::ofTransaction(access.space)) + queuedCycles(access);
    }
    return (line.instructions * cycles::instruction) + (line.barriers * cycles::barrier) + ofAccesses;
}

double modelledCycles(const LineCosts& costs) {
    double sum = 0;
    for (const LineCost& line : costs.lines) {
        sum += modelledCycles(line);
    }
    return sum;
}

double workAndSpanOf(const LineCosts& costs) {
    double span = 0;
    for (const CostedLaunch& launch : costs.launches) {
        const double waves = real(launch.groups) * real(divideRoundingUp(launch.groupSize, costs.wave));
        span += real(launch.repeats) * waves * launch.busiestWaveCycles;
    }
    return modelledCycles(costs) + span;
}

double weightOf(const LineCosts& costs, const LineCost& line) {
    if (costs.source != CostSource::Hardware) {
        return modelledCycles(line);
    }
    double samples = 0;
    for (const Stall& stall : line.stalls) {
        samples += stall.samples;
    }
    return samples;
}

double totalWeightOf(const LineCosts& costs) {
    double sum = 0;
    for (const LineCost& line : costs.lines) {
        sum += weightOf(costs, line);
    }
    return std::max(sum, 1.0);
}

} // namespace kernelscope
