#include "analysis/series.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

constexpr auto automaticVariant = "auto";
constexpr std::size_t variantFacet = 1;

/// An automatic grid grows with the size, so only what the user fixed tells series apart.
std::string fixedChoice(const Result& row, const char* name, const std::string& value) {
    return row.isAutomatic(name) || value.empty() ? "" : fmt::format("{} {}", name, value);
}

std::string textOf(const std::optional<Extent>& extent) {
    return extent ? formatExtent(*extent) : "";
}

std::string textOf(const Result::Count& count, const char* prefix = "") {
    return count ? fmt::format("{}{}", prefix, *count) : "";
}

std::vector<std::string> configurationOf(const Result& row) {
    return {row.caseName,
            // The fastest variant differs between devices, and those are the curves that people compare.
            row.isAutomatic("variant") ? automaticVariant : row.variant, nameOf(row.type), row.input,
            textOf(row.seed, "seed "), row.parameters, fixedChoice(row, "grid", textOf(row.grid())),
            fixedChoice(row, "group", textOf(row.group())), fixedChoice(row, "wave", textOf(row.wave)),
            fixedChoice(row, "items", textOf(row.items)), nameOf(row.cache),
            row.copyBack ? "with copy-back" : ""};
}

} // namespace

std::size_t SeriesSet::Numbering::numberOf(const Facets& facets) {
    const auto [entry, isNew] = numbers.emplace(facets, inOrder.size());
    if (isNew) {
        inOrder.push_back(facets);
    }
    return entry->second;
}

// A facet is shown if it varies among the entries that share the first one: a case, or a device's name.
std::vector<std::string> SeriesSet::Numbering::labels(std::size_t alwaysShown) const {
    struct Family {
        const Facets* first;
        std::vector<bool> varies;
    };
    std::map<std::string, Family> families;
    for (const Facets& facets : inOrder) {
        Family& family =
            families.try_emplace(facets.front(), &facets, std::vector<bool>(facets.size())).first->second;
        for (std::size_t index = 0; index < facets.size(); ++index) {
            family.varies[index] = family.varies[index] || facets[index] != (*family.first)[index];
        }
    }
    std::vector<std::string> labels;
    for (const Facets& facets : inOrder) {
        std::vector<std::string_view> shown;
        for (std::size_t index = 0; index < facets.size(); ++index) {
            if (!facets[index].empty() &&
                (index < alwaysShown || families.at(facets.front()).varies[index])) {
                shown.emplace_back(facets[index]);
            }
        }
        labels.push_back(fmt::to_string(fmt::join(shown, " · ")));
    }
    return labels;
}

void SeriesSet::add(const Result& row, std::size_t rowIndex) {
    // A job that was cancelled says nothing new, and must not hide an earlier result.
    if (row.status == Status::Cancelled) {
        return;
    }
    const std::size_t device =
        devices_.numberOf({row.device, row.driver, row.host, textOf(row.deviceIndex, "no. ")});
    const std::size_t configuration = configurations_.numberOf(configurationOf(row));
    const auto [entry, isNew] = seriesNumbers_.emplace(std::pair(device, configuration), series_.size());
    if (isNew) {
        series_.push_back({device, configuration, row.caseName, {}});
    }
    variantsByCase_[row.caseName].insert(row.variant);
    series_[entry->second].rowBySize[row.size] = rowIndex;
    if (std::ranges::find(caseNames_, row.caseName) == caseNames_.end()) {
        caseNames_.push_back(row.caseName);
    }
}

std::vector<std::string> SeriesSet::deviceLabels() const {
    return devices_.labels(1);
}

std::vector<std::string> SeriesSet::configurationLabels() const {
    // Where a case has run only one variant, its name says more than "auto".
    Numbering named{configurations_.inOrder, {}};
    for (Facets& facets : named.inOrder) {
        const std::set<std::string>& variants = variantsByCase_.at(facets.front());
        Facets chosen = facets;
        chosen[variantFacet] = *variants.begin();
        if (variants.size() == 1 && !configurations_.numbers.contains(chosen)) {
            facets = chosen;
        }
    }
    return named.labels(variantFacet + 1);
}

} // namespace kernelscope
