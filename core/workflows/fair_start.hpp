#pragma once

#include "workflows/replay.hpp"

namespace kernelscope {

/// A captured output starts with whatever the program had left in it, which is often the right answer
/// already: zeros, or the result of an earlier launch. An edit that forgets a store would then pass. This
/// changes the job so that each element that the unchanged kernel only writes starts as garbage, and updates
/// the replay's row.
void giveOutputsAFairStart(Replay& replay, const std::string& timeout, const CampaignRunner& runToEnd);

} // namespace kernelscope
