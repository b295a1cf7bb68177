#pragma once

#include "model/line_costs.hpp"

namespace kernelscope {

// A request is one wave's execution of a memory access. An AccessCost sums the requests of one access in the
// source, and keeps one of them as its example.

/// The cycles for the transactions beyond the ideal. A transaction is a sector of global memory or a pass
/// over the banks of local memory, and the ideal is the fewest that could carry the same bytes.
double wastedCycles(const AccessCost& access);
/// The cycles in which atomics wait for others at the same address.
double queuedCycles(const AccessCost& access);
/// Whether the global atomics of all groups go to a few addresses, with several from each group to one
/// address.
bool isCrowded(const AccessCost& access);

/// Whether a global access would be contiguous if all lanes worked, so that only idle lanes leave gaps in it.
/// It judges by the example request, so it is false without one, and also true for an access with no gaps at
/// all.
bool hasGapsOfIdleLanes(const AccessCost& access);
/// A key for comparing accesses: first their wasted and queued cycles, and then their transactions.
std::pair<double, double> rankOf(const AccessCost& access);

double modelledCycles(const LineCost& line);
double modelledCycles(const LineCosts& costs);
/// The modelled cycles, plus what they would be if every wave took as long as the busiest of its launch. The
/// second part makes work costly that one wave does while the others have nothing to do.
double workAndSpanOf(const LineCosts& costs);

/// How much of the job's time a line takes. From the hardware, it is the number of the profiler's samples
/// that fell on the line. From the simulator, it is the modelled cycles.
double weightOf(const LineCosts& costs, const LineCost& line);
/// The sum of all lines' weights. It is at least 1, so that it can serve as a divisor.
double totalWeightOf(const LineCosts& costs);

} // namespace kernelscope
