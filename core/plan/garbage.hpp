#pragma once

#include "base/element_type.hpp"
#include "model/validated_run.hpp"

#include <vector>

namespace kernelscope {

/// Garbage is what a buffer holds before a run, so that an unwritten element shows. This is the byte that
/// makes one kind of it, or nearly so, when it fills an element of `type`. For example, Garbage::Highest of
/// an i32 is 0x7F, which makes 0x7F7F7F7F.
std::byte garbageByte(Garbage garbage, ElementType type);

/// The contents of the guards, the margins on both sides of a buffer that a user's kernel gets. The pattern
/// is long enough for either guard. `buffer` is the buffer's position in its plan, and `first` is the garbage
/// in the guard's first element.
///
/// The kinds of garbage alternate from element to element, so that a read past the end meets each of them in
/// some run. The values also differ by buffer. Otherwise a copy or a sort that runs past the end would move
/// guard onto guard, and go unseen.
std::vector<std::byte> guardPatternOf(std::size_t buffer, ElementType type, Garbage first);

} // namespace kernelscope
