#pragma once

#include "model/line_costs.hpp"

namespace kernelscope {

// The words in which the command line and the window both describe costs.

/// "reads", "writes" or "updates".
std::string verbOf(MemoryOperation operation);
/// "`tile`", or "local memory" if the name is not known.
std::string arrayInWords(MemorySpace space, const std::string& array);
/// `count` divided by the access's requests, with one decimal at most: "4" or "6.6".
std::string perRequest(double count, const AccessCost& access);
/// "a 32" or "an 8".
std::string numberWithArticle(double number);
/// "reads `tile` (local): 32 passes a request, ideal 1"
std::string describeAccess(const AccessCost& access);

/// Translates one of Nsight Compute's reasons for a stall, such as "long_sb", into what the waves wait for,
/// such as "global memory". An unknown reason is returned as it is.
std::string stallInWords(const std::string& reason);
/// Sums up the lines' stall samples by their stallInWords(). The reason with the most samples comes first.
std::vector<Stall> stallsOf(std::span<const LineCost> lines);

/// Says where the figures come from: "This is a model of…".
std::string describeOrigin(const LineCosts& costs);

} // namespace kernelscope
