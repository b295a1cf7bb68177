#pragma once

#include "base/element_type.hpp"
#include "model/validated_run.hpp"

#include <vector>

namespace kernelscope {

/// The byte that, repeated, makes such a value of `type`, or nearly so.
std::byte garbageByte(Garbage garbage, ElementType type);

/// What each guard of a user's buffer holds, from its start. It is long enough for either guard.
///
/// The kinds of garbage alternate from element to element, so that a read past the end meets each of them in
/// some run. The values also differ by buffer. Otherwise a copy or a sort that runs past the end would move
/// guard onto guard, and go unseen.
std::vector<std::byte> guardPatternOf(std::size_t buffer, ElementType type, Garbage first);

} // namespace kernelscope
