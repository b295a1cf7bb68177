#include "analysis/roofs.hpp"

#include "analysis/device_names.hpp"
#include "analysis/memory_levels.hpp"

namespace kernelscope {
namespace {

/// Whether a logarithmic axis can show the value.
bool isUsableRate(double value) {
    return value > 1e-20 && value < 1e20;
}

Roof& roofWithKey(std::vector<Roof>& roofs, const std::string& key, const std::string& title) {
    const auto found = std::ranges::find(roofs, key, &Roof::key);
    if (found != roofs.end()) {
        return *found;
    }
    return roofs.emplace_back(Roof{key, title});
}

/// An older summary does not say which of its machine's devices it is of, so it goes with a row of that name.
std::string keyAmongRows(const RunRecord& summary, const ShownRows& shown) {
    for (const Series& series : shown.series().series()) {
        const Result& row = shown.rows()[series.rowBySize.begin()->second];
        if (!summary.deviceIndex && row.device == summary.device) {
            return deviceKeyOf(row);
        }
    }
    return deviceKeyOf(summary);
}

void addLimitsOfPortrait(const RunRecord& summary, Roof& roof) {
    if (const double rate = summary.rates.readGbPerS.value_or(0); isUsableRate(rate)) {
        roof.memory = {"memory", rate};
    }
    roof.caches.clear();
    for (const MemoryLevel& level : memoryLevelsOf(summary.portrait)) {
        if (!level.bandwidth) {
            continue;
        }
        if (const double rate = level.bandwidth->value; level.name != "memory" && isUsableRate(rate)) {
            roof.caches.push_back({level.name, rate});
        }
    }
    roof.otherTypes.clear();
    for (const char* type : {"f16", "f64", "i32"}) {
        if (const double rate = valueOf(summary.portrait, Measure::Rate, type).value_or(0);
            isUsableRate(rate)) {
            roof.otherTypes.push_back({type, rate});
        }
    }
}

} // namespace

std::vector<Roof> roofsOf(const ShownRows& shown) {
    std::vector<Roof> roofs;
    const std::map<std::size_t, CopyCeiling> ceilings = shown.copyCeilings();
    for (const Series& series : shown.series().series()) {
        if (const auto ceiling = ceilings.find(series.device); ceiling != ceilings.end()) {
            const Result& row = shown.rows()[series.rowBySize.begin()->second];
            roofWithKey(roofs, deviceKeyOf(row), deviceTitle(row.device, row.host)).memory = {
                "copy", ceiling->second.median};
        }
    }
    for (const auto& summary : shown.summaries()) {
        Roof& roof =
            roofWithKey(roofs, keyAmongRows(*summary, shown), deviceTitle(summary->device, summary->host));
        if (roof.memory.name.empty()) {
            roof.memory = {"copy", summary->rates.copyGbPerS.value_or(0)};
        }
        if (isUsableRate(summary->rates.gflops.value_or(0))) {
            roof.gflops = summary->rates.gflops;
        }
    }
    for (const auto& summary : shown.portraits()) {
        addLimitsOfPortrait(*summary, roofWithKey(roofs, keyAmongRows(*summary, shown), /*title=*/""));
    }
    std::erase_if(roofs, [](const Roof& roof) { return !isUsableRate(roof.memory.value); });
    return roofs;
}

} // namespace kernelscope
