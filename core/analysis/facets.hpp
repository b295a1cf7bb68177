#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace kernelscope {

/// Numbers lists of texts in order of first appearance, and labels each with no more than it takes to tell
/// it from the others. Each text is held once, since a sweep has up to 100,000 lists that share most of them.
class FacetNumbering {
public:
    using Facets = std::vector<std::string>;

    /// All lists have the same length.
    std::size_t numberOf(const Facets& facets);
    [[nodiscard]] bool contains(const Facets& facets) const;
    [[nodiscard]] std::size_t size() const { return lists_.size(); }
    [[nodiscard]] Facets facetsOf(std::size_t number) const;
    /// The first `alwaysShown` facets, and those that vary among the lists that share the first one.
    [[nodiscard]] std::string label(const Facets& facets, std::size_t alwaysShown) const;

private:
    using Ids = std::u32string; // a list of numbers that the standard library can hash

    struct Family {
        Ids first;
        std::vector<bool> varies;
    };

    std::vector<std::string> texts_;
    std::unordered_map<std::string, char32_t> ids_;
    std::vector<Ids> lists_;
    std::unordered_map<Ids, std::size_t> numbers_;
    std::map<std::string, Family> families_;
};

} // namespace kernelscope
