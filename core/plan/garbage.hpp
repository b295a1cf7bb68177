#pragma once

#include "base/element_type.hpp"
#include "model/validated_run.hpp"

#include <vector>

namespace kernelscope {

/// The byte that makes this kind of garbage, or nearly so, when it fills an element of `type`. For example,
/// Garbage::Highest of an i32 is 0x7F, which makes 0x7F7F7F7F.
std::byte garbageByte(Garbage garbage, ElementType type);

/// The contents of the guards on both sides of a user's buffer. The pattern is long enough for either guard.
/// `buffer` is the buffer's position in its plan, and `first` is the garbage in the guard's first element.
///
/// The kinds of garbage alternate from element to element, so that a read past the end meets each of them in
/// some run. The values also differ by buffer. Otherwise a copy or a sort that runs past the end would move
/// guard onto guard, and go unseen.
std::vector<std::byte> guardPatternOf(std::size_t buffer, ElementType type, Garbage first);

} // namespace kernelscope
