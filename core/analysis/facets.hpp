#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace kernelscope {

/// Numbers lists of strings (facets) in order of first appearance, and labels each list with just enough
/// facets to tell it from the others. Each string is stored once, since a sweep has up to 100,000 lists that
/// share most of them.
///
/// For example, {"scan", "i32", "cold"} and {"scan", "f32", "cold"} get the numbers 0 and 1, and with one
/// facet always shown, the labels "scan · i32" and "scan · f32".
class FacetNumbering {
public:
    using Facets = std::vector<std::string>;

    /// Adds the list if it is new. All lists must have the same length.
    std::size_t numberOf(const Facets& facets);
    [[nodiscard]] bool contains(const Facets& facets) const;
    [[nodiscard]] std::size_t size() const { return lists_.size(); }
    [[nodiscard]] Facets facetsOf(std::size_t number) const;
    /// Joins the first `alwaysShown` facets and those that differ among lists with the same first facet.
    [[nodiscard]] std::string label(const Facets& facets, std::size_t alwaysShown) const;

private:
    using Ids = std::u32string; // a string type, so that std::hash works on the list of ids

    /// The lists that have the same first facet.
    struct Family {
        Ids first;                ///< The earliest of them.
        std::vector<bool> varies; ///< For each facet, whether any list differs from the earliest.
    };

    /// Records in which facets a new list differs from the earliest list of its family.
    void noteInFamily(const std::string& firstFacet, const Ids& list);

    std::vector<std::string> texts_; ///< By id.
    std::unordered_map<std::string, char32_t> ids_;
    std::vector<Ids> lists_; ///< By number.
    std::unordered_map<Ids, std::size_t> numbers_;
    std::map<std::string, Family> families_; ///< By first facet.
};

} // namespace kernelscope
