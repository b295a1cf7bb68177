#include "analysis/facets.hpp"

#include <fmt/format.h>

namespace kernelscope {

std::size_t FacetNumbering::numberOf(const Facets& facets) {
    // First replace each text by its id, giving a new text the next one. Then number the list of ids in the
    // same way.
    Ids list;
    for (const std::string& text : facets) {
        const auto [entry, isNew] = ids_.try_emplace(text, static_cast<char32_t>(texts_.size()));
        if (isNew) {
            texts_.push_back(text);
        }
        list += entry->second;
    }
    const auto [entry, isNew] = numbers_.try_emplace(list, lists_.size());
    if (isNew) {
        lists_.push_back(list);
        noteInFamily(facets.front(), list);
    }
    return entry->second;
}

void FacetNumbering::noteInFamily(const std::string& firstFacet, const Ids& list) {
    if (!families_.contains(firstFacet)) {
        families_[firstFacet] = {.first = list, .varies = std::vector<bool>(list.size())};
    }
    Family& family = families_.at(firstFacet);
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (list[index] != family.first[index]) {
            family.varies[index] = true;
        }
    }
}

bool FacetNumbering::contains(const Facets& facets) const {
    Ids list;
    for (const std::string& text : facets) {
        if (!ids_.contains(text)) {
            return false;
        }
        list += ids_.at(text);
    }
    return numbers_.contains(list);
}

FacetNumbering::Facets FacetNumbering::facetsOf(std::size_t number) const {
    Facets facets;
    for (const char32_t id : lists_.at(number)) {
        facets.push_back(texts_[id]);
    }
    return facets;
}

std::string FacetNumbering::label(const Facets& facets, std::size_t alwaysShown) const {
    const std::vector<bool>& varies = families_.at(facets.front()).varies;
    std::vector<std::string_view> shown;
    for (std::size_t index = 0; index < facets.size(); ++index) {
        if (!facets[index].empty() && (index < alwaysShown || varies[index])) {
            shown.emplace_back(facets[index]);
        }
    }
    return fmt::to_string(fmt::join(shown, " · "));
}

} // namespace kernelscope
