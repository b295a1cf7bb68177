// Groups rows into series, each of which is one curve in a plot of speed over size. A row belongs to the
// series of its device and its configuration. Both are described by lists of texts, called facets, from which
// their labels are made too.

#include "analysis/series.hpp"

#include "analysis/device_names.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

// Positions in the list that configurationOf() returns.
constexpr std::size_t variantFacet = 1;
constexpr std::size_t sourceFacet = 2;

/// The name followed by the value, as in "wave 32". Empty if there is no value.
template <typename Value>
std::string named(const char* name, const std::optional<Value>& value) {
    if (!value) {
        return "";
    }
    if constexpr (std::is_same_v<Value, Extent>) {
        return name + formatExtent(*value);
    } else {
        return name + fmt::to_string(*value);
    }
}

/// "tuning" for a row that a search measured, and "tuned" for a row that ran with a kept tuning.
const char* tuningFacetOf(const Result& row) {
    if (row.isOfSearch()) {
        return "tuning";
    }
    if (row.tuning) {
        return "tuned";
    }
    return "";
}

/// The texts that tell the row's series from the others on its device.
FacetNumbering::Facets configurationOf(const Result& row) {
    // `auto` picks different variants on different devices, but users compare it as one curve.
    const std::string variant = row.automatic.variant ? automaticVariant : row.variant;
    // An automatic grid grows with the size, so series are told apart only by values that the user set.
    const DispatchSettings fixed = row.givenDispatch();
    return {row.caseName,
            variant,
            row.source,
            nameOf(row.type),
            row.input,
            named("seed ", row.seed),
            formatParameters(row.settings()),
            named("grid ", fixed.grid),
            named("group ", fixed.group),
            named("wave ", fixed.wave),
            named("items ", fixed.items),
            nameOf(row.cache),
            row.copyBack ? "with copy-back" : "",
            tuningFacetOf(row)};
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
    // The row's origin must keep it apart from the rows of other origins. Normally the origin's name becomes
    // a facet of the device. For an edit it goes into the configuration instead.
    FacetNumbering::Facets facets = configurationOf(row);
    std::string originAsDevice = origin.name;
    std::string variant = row.variant;
    if (origin.isEdit) {
        // An edit is a configuration, whose name takes the place of its case, variant and source.
        facets.front() = origin.name;
        facets[variantFacet].clear();
        facets[sourceFacet].clear();
        originAsDevice.clear();
        variant.clear();
    }
    const std::size_t device =
        devices_.numberOf({fullDeviceTitle(shortName, row.host), row.device, row.driver, row.host,
                           named("no. ", row.deviceIndex), originAsDevice});
    if (device == deviceKeys_.size()) {
        deviceKeys_.push_back(deviceKeyOf(row));
    }
    const std::size_t configuration = configurations_.numberOf(facets);
    const auto [entry, isNew] = seriesNumbers_.emplace(std::pair(device, configuration), series_.size());
    if (isNew) {
        series_.push_back({device, configuration, row.caseName, {}});
    }
    deviceByRow_.resize(std::max(deviceByRow_.size(), rowIndex + 1));
    deviceByRow_[rowIndex] = device;
    if (row.host != recordedHost) {
        hosts_.insert(row.host);
    }
    distinctDevices_.insert(deviceKeys_[device]);
    variantsByCase_[facets.front()].insert(variant);
    series_[entry->second].rowBySize[row.size] = rowIndex;
    if (std::ranges::find(caseNames_, row.caseName) == caseNames_.end()) {
        caseNames_.push_back(row.caseName);
    }
}

std::vector<std::string> SeriesSet::deviceLabels() const {
    std::vector<std::string> labels;
    labels.reserve(devices_.size());
    for (std::size_t device = 0; device < devices_.size(); ++device) {
        labels.push_back(devices_.label(devices_.facetsOf(device), /*alwaysShown=*/1));
    }
    return labels;
}

std::vector<std::string> SeriesSet::shortDeviceLabels() const {
    std::vector<std::string> labels;
    for (std::size_t device = 0; device < devices_.size(); ++device) {
        const FacetNumbering::Facets facets = devices_.facetsOf(device);
        // A device's first facet is its short name. If those differ, the labels need them.
        if (facets.front() != devices_.facetsOf(0).front()) {
            return deviceLabels();
        }
        const std::string difference = devices_.label(facets, /*alwaysShown=*/0);
        if (difference.empty()) {
            labels.push_back(facets.front());
        } else {
            labels.push_back(difference);
        }
    }
    return labels;
}

std::string SeriesSet::configurationLabel(std::size_t configuration) const {
    const FacetNumbering::Facets facets = configurations_.facetsOf(configuration);
    constexpr std::size_t caseAndVariant = variantFacet + 1; // The facets that every label shows.
    // If only one variant of the case has run, show its name rather than "auto", unless another configuration
    // has that label already.
    const std::set<std::string>& variants = variantsByCase_.at(facets.front());
    FacetNumbering::Facets withVariantName = facets;
    withVariantName[variantFacet] = *variants.begin();
    if (variants.size() == 1 && !configurations_.contains(withVariantName)) {
        return configurations_.label(withVariantName, caseAndVariant);
    }
    return configurations_.label(facets, caseAndVariant);
}

} // namespace kernelscope
