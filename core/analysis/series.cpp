#include "analysis/series.hpp"

#include "analysis/device_names.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

constexpr std::size_t variantFacet = 1;
constexpr std::size_t sourceFacet = 2;

template <typename Value>
std::string named(const char* name, const std::optional<Value>& value) {
    if constexpr (std::is_same_v<Value, Extent>) {
        return value ? name + formatExtent(*value) : "";
    } else {
        return value ? name + fmt::to_string(*value) : "";
    }
}

FacetNumbering::Facets configurationOf(const Result& row) {
    // An automatic grid grows with the size, so series are told apart only by values that the user set.
    const DispatchSettings fixed = row.request();
    return {row.caseName,
            // `auto` picks different variants on different devices, but users compare it as one curve.
            row.automatic.variant ? automaticVariant : row.variant, row.source, nameOf(row.type), row.input,
            named("seed ", row.seed), formatParameters(row.settings()), named("grid ", fixed.grid),
            named("group ", fixed.group), named("wave ", fixed.wave), named("items ", fixed.items),
            nameOf(row.cache), row.copyBack ? "with copy-back" : "",
            row.isOfSearch() ? "tuning"
            : !row.tuning    ? ""
                             : "tuned"};
}

} // namespace

void SeriesSet::add(const Result& row, std::size_t rowIndex, const RowOrigin& origin) {
    // A cancelled job has no result, and must not replace an earlier one.
    if (row.status == Status::Cancelled) {
        return;
    }
    std::string& shortName = shortNames_[row.device];
    if (shortName.empty()) {
        shortName = shortDeviceName(row.device);
    }
    const std::size_t device =
        devices_.numberOf({shortName, row.device, row.driver, row.host, named("no. ", row.deviceIndex),
                           origin.isEdit ? "" : origin.name});
    FacetNumbering::Facets facets = configurationOf(row);
    if (origin.isEdit) {
        facets.front() = origin.name;
        facets[variantFacet] = facets[sourceFacet] = "";
    }
    const std::size_t configuration = configurations_.numberOf(facets);
    const auto [entry, isNew] = seriesNumbers_.emplace(std::pair(device, configuration), series_.size());
    if (isNew) {
        series_.push_back({device, configuration, row.caseName, {}});
    }
    deviceByRow_.resize(std::max(deviceByRow_.size(), rowIndex + 1));
    deviceByRow_[rowIndex] = device;
    hosts_.insert(row.host);
    variantsByCase_[facets.front()].insert(origin.isEdit ? "" : row.variant);
    series_[entry->second].rowBySize[row.size] = rowIndex;
    if (std::ranges::find(caseNames_, row.caseName) == caseNames_.end()) {
        caseNames_.push_back(row.caseName);
    }
}

std::vector<std::string> SeriesSet::deviceLabels() const {
    std::vector<std::string> labels;
    labels.reserve(devices_.size());
    for (std::size_t device = 0; device < devices_.size(); ++device) {
        labels.push_back(devices_.label(devices_.facetsOf(device), 1));
    }
    return labels;
}

std::vector<std::string> SeriesSet::shortDeviceLabels() const {
    std::vector<std::string> labels;
    for (std::size_t device = 0; device < devices_.size(); ++device) {
        const FacetNumbering::Facets facets = devices_.facetsOf(device);
        if (facets.front() != devices_.facetsOf(0).front()) {
            return deviceLabels();
        }
        const std::string difference = devices_.label(facets, 0);
        labels.push_back(difference.empty() ? facets.front() : difference);
    }
    return labels;
}

std::string SeriesSet::configurationLabel(std::size_t configuration) const {
    const FacetNumbering::Facets facets = configurations_.facetsOf(configuration);
    // If only one variant of the case has run, show its name rather than "auto".
    const std::set<std::string>& variants = variantsByCase_.at(facets.front());
    FacetNumbering::Facets chosen = facets;
    chosen[variantFacet] = *variants.begin();
    const bool isTheOnlyOne = variants.size() == 1 && !configurations_.contains(chosen);
    return configurations_.label(isTheOnlyOne ? chosen : facets, variantFacet + 1);
}

} // namespace kernelscope
