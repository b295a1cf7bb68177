#pragma once

#include "analysis/facets.hpp"
#include "model/result.hpp"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace kernelscope {

/// The results of one configuration on one device, at each problem size. A configuration is all of a job's
/// settings except its size: the case, variant, type, dispatch and so on.
struct Series {
    std::size_t device = 0;        ///< Position in SeriesSet::deviceLabels().
    std::size_t configuration = 0; ///< For SeriesSet::configurationLabel().
    std::string caseName;
    std::map<std::uint64_t, std::size_t> rowBySize; ///< The latest row of each size.
};

/// The run or file that a row came from. Rows from different origins never replace each other.
struct RowOrigin {
    std::string name;
    /// Whether the origins are successive edits of one kernel. An edit is a configuration that is labelled by
    /// `name`. Any other origin is shown as if it were a device of its own.
    bool isEdit = false;
};

/// Sorts rows into series as they arrive. Everything is numbered in order of first appearance.
class SeriesSet {
public:
    /// Ignores a cancelled row. Any other replaces the earlier row of its series and size.
    void add(const Result& row, std::size_t rowIndex, const RowOrigin& origin = {});

    [[nodiscard]] const std::vector<Series>& series() const { return series_; }
    [[nodiscard]] const std::vector<std::string>& caseNames() const { return caseNames_; }

    /// Returns a row's position in deviceLabels(). The row must belong to a series.
    [[nodiscard]] std::size_t deviceOf(std::size_t rowIndex) const { return deviceByRow_.at(rowIndex); }
    /// The name of the run or file that sets this entry of deviceLabels() apart. Empty for edits.
    [[nodiscard]] std::string originOf(std::size_t device) const { return devices_.facetsOf(device).back(); }
    /// The entry's deviceKeyOf(), which is the same for one piece of hardware in all runs.
    [[nodiscard]] const std::string& keyOf(std::size_t device) const { return deviceKeys_.at(device); }
    /// Whether the rows come from different hardware, and not only from several runs.
    [[nodiscard]] bool hasSeveralDevices() const { return distinctDevices_.size() > 1; }
    [[nodiscard]] bool hasSeveralHosts() const { return hosts_.size() > 1; }

    /// Each label has only enough detail to tell it from the others.
    [[nodiscard]] std::vector<std::string> deviceLabels() const;
    /// Like deviceLabels(), but omits the device name if all devices share it.
    [[nodiscard]] std::vector<std::string> shortDeviceLabels() const;
    /// The case and the variant, followed by the settings in which that case's configurations differ.
    [[nodiscard]] std::string configurationLabel(std::size_t configuration) const;

private:
    std::map<std::string, std::string> shortNames_; ///< By the device's full name.
    /// A device or a configuration is a list of texts, its facets, such as {"scan", "i32", "cold"}. These
    /// number the lists, and label each by the facets that differ among lists with the same first one.
    FacetNumbering devices_;
    FacetNumbering configurations_;
    std::vector<std::string> caseNames_;
    /// The variants that have run, by the first facet of their configuration: the case, or the name of an
    /// edit.
    std::map<std::string, std::set<std::string>> variantsByCase_;
    std::set<std::string> hosts_;
    std::vector<std::string> deviceKeys_; ///< By position in deviceLabels().
    std::set<std::string> distinctDevices_;
    std::vector<std::size_t> deviceByRow_;
    std::vector<Series> series_;
    /// The position in series_, by device and configuration.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> seriesNumbers_;
};

} // namespace kernelscope
