#include "analysis/ladder.hpp"

#include <tuple>

namespace kernelscope {
namespace {

auto circumstancesOf(const Result& row) {
    const auto ifFixed = [&](const char* name, const auto& value) {
        return row.isAutomatic(name) ? std::nullopt : value;
    };
    return std::tuple(std::tie(row.host, row.device, row.driver, row.deviceIndex, row.caseName, row.type,
                               row.size, row.input, row.seed, row.parameters, row.cache, row.copyBack),
                      ifFixed("grid", row.grid()), ifFixed("group", row.group()), ifFixed("wave", row.wave),
                      ifFixed("items", row.items));
}

} // namespace

bool areRungsOfOneLadder(const Result& one, const Result& other) {
    return circumstancesOf(one) == circumstancesOf(other);
}

std::optional<double> gainOver(const Result& below, const Result& row) {
    if (!isMeasured(below.status) || !isMeasured(row.status) || !(below.medianUs > 0) ||
        !(row.medianUs > 0)) {
        return std::nullopt;
    }
    return below.medianUs.value_or(0) / row.medianUs.value_or(1);
}

} // namespace kernelscope
