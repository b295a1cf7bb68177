#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

namespace kernelscope {

/// Moves the items for which `goesLast` holds behind the others, and keeps the order within both parts.
/// std::stable_partition would do that, but libstdc++ builds it on a deprecated function.
template <typename Item, typename Predicate>
void moveToEndIf(std::vector<Item>& items, const Predicate& goesLast) {
    std::vector<Item> last;
    std::ranges::copy_if(items, std::back_inserter(last), goesLast);
    std::erase_if(items, goesLast);
    std::ranges::move(last, std::back_inserter(items));
}

} // namespace kernelscope
