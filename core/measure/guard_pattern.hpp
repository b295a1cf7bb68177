#pragma once

#include "plan/launch_plan.hpp"

namespace kernelscope {

/// What the guards of a user's buffer hold, from the start of each. It is long enough for either guard.
///
/// It differs by buffer and by position. With one value everywhere, a copy or a sort that runs past the end
/// would move guard onto guard, and go unseen.
std::span<const std::byte> guardPatternOf(std::size_t buffer, std::byte poison);

} // namespace kernelscope
