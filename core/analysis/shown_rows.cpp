#include "analysis/shown_rows.hpp"

#include "analysis/device_names.hpp"
#include "base/reorder.hpp"

namespace kernelscope {

std::map<std::size_t, CopyCeiling> ShownRows::copyCeilings() const {
    std::map<std::size_t, std::vector<std::size_t>> rowsByDevice;
    for (const std::size_t index : indices_) {
        if (isMeasured((*rows_)[index].status)) {
            rowsByDevice[series_.deviceOf(index)].push_back(index);
        }
    }
    std::map<std::size_t, CopyCeiling> ceilings;
    for (const auto& [device, ofDevice] : rowsByDevice) {
        if (const auto ceiling = copyCeilingOf(*rows_, ofDevice)) {
            ceilings[device] = *ceiling;
        }
    }
    return ceilings;
}

ShownRows::Summaries ShownRows::portraits() const {
    Summaries latest;
    for (const auto& summary : summaries_) {
        if (!summary->portrait.empty()) {
            std::erase_if(latest, [&](const auto& earlier) {
                return deviceKeyOf(*earlier) == deviceKeyOf(*summary) && earlier->driver == summary->driver;
            });
            latest.push_back(summary);
        }
    }
    // The user's own devices come before the recordings.
    moveToEndIf(latest, [](const auto& summary) { return summary->host == recordedHost; });
    return latest;
}

} // namespace kernelscope
