#pragma once

// A driver takes about a second to build a kernel, so the usual run of the tests takes a sample of the
// combinations that a thorough run goes through.

#include <string>
#include <vector>

namespace kernelscope::test {

/// Whether `scripts/test --thorough` asked for every combination.
bool isThorough();

/// Numbers all variants of all cases, so that neighbouring variants can take different shares.
std::size_t placeInCatalogue(const std::string& caseName, const std::string& variant);

/// Deals `all` out to `takers` in turn, and returns the share of the taker at `place`. A thorough run gives
/// each taker everything.
template <typename Range>
auto shareOf(const Range& all, std::size_t takers, std::size_t place) {
    std::vector<std::ranges::range_value_t<Range>> share;
    for (std::size_t index = 0; const auto& each : all) {
        if (index++ % takers == place % takers || isThorough()) {
            share.push_back(each);
        }
    }
    return share;
}

} // namespace kernelscope::test
