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

/// What the waves wait for, in OpenCL's terms.
std::string stallInWords(const std::string& reason);
/// The samples of these lines by what they waited for, the most first. Each reason is in words.
std::vector<Stall> stallsOf(std::span<const LineCost> lines);

/// Says where the figures come from: "This is a model of…".
std::string describeOrigin(const LineCosts& costs);

} // namespace kernelscope
