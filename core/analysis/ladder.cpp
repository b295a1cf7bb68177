#include "analysis/ladder.hpp"

#include <tuple>

namespace kernelscope {
namespace {

/// Of the dispatch, only what the user gave counts, so each variant may have its own default shape.
auto settingsExceptVariant(const Result& row) {
    return std::pair(std::tie(row.host, row.device, row.driver, row.deviceIndex, row.caseName, row.type,
                              row.size, row.input, row.seed, row.parameters, row.sizes, row.source, row.cache,
                              row.copyBack),
                     row.givenDispatch());
}

} // namespace

bool areStepsOfOneLadder(const Result& one, const Result& other) {
    return settingsExceptVariant(one) == settingsExceptVariant(other);
}

std::string Gain::text(int decimals) const {
    return fmt::format("{}×{:.{}f}", isUnsteady ? unsteadyMark : "", factor, decimals);
}

std::optional<Gain> gainOver(const Result& below, const Result& row) {
    // A median is an optional, and an empty one is not greater than 0.
    if (!isMeasured(below.status) || !isMeasured(row.status) || !(below.medianUs > 0) ||
        !(row.medianUs > 0)) {
        return std::nullopt;
    }
    // `row.gain` comes from a paired run, and `row.gainOver` names the variant that it was timed against.
    if (row.gain && row.gainOver == below.variant) {
        return Gain{*row.gain, row.unsteady.gain};
    }
    return Gain{below.medianUs.value_or(0) / row.medianUs.value_or(1), /*isUnsteady=*/true};
}

} // namespace kernelscope
