#include "analysis/shown_rows.hpp"

#include "analysis/device_names.hpp"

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
    const auto isRecording = [](const auto& summary) { return summary->host == recordedHost; };
    Summaries recordings;
    std::ranges::copy_if(latest, std::back_inserter(recordings), isRecording);
    std::erase_if(latest, isRecording);
    latest.insert(latest.end(), recordings.begin(), recordings.end());
    return latest;
}

} // namespace kernelscope
