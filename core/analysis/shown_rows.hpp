#pragma once

#include "analysis/copy_ceiling.hpp"
#include "analysis/series.hpp"

#include <deque>

namespace kernelscope {

/// The part of a list of results that is on show, sorted into series. This is all that a plot knows.
class ShownRows {
public:
    /// Measurements of the devices' own limits, as the command `summary` makes them.
    using Summaries = std::vector<std::shared_ptr<const RunRecord>>;

    /// `rows` must outlive this object. It may grow.
    explicit ShownRows(const std::deque<Result>& rows) : rows_(&rows) {}

    /// Shows the row at this index of rows(). `origin` is the run or file that it came from. In the series, a
    /// later row replaces an earlier one of the same size, but never one of another origin.
    void add(std::size_t index, const RowOrigin& origin = {}) {
        indices_.push_back(index);
        series_.add(rows_->at(index), index, origin);
        ++revision_;
    }
    void clear() {
        if (!indices_.empty()) {
            ++revision_;
        }
        indices_.clear();
        series_ = {};
    }
    void setSummaries(Summaries summaries) {
        if (summaries != summaries_) {
            ++revision_;
        }
        summaries_ = std::move(summaries);
    }

    /// The whole list, with the rows that are not shown. Every row index refers to it.
    [[nodiscard]] const std::deque<Result>& rows() const { return *rows_; }
    /// The rows that are shown, in the order in which they were added.
    [[nodiscard]] const std::vector<std::size_t>& indices() const { return indices_; }
    [[nodiscard]] const SeriesSet& series() const { return series_; }
    [[nodiscard]] const Summaries& summaries() const { return summaries_; }
    /// The copy ceiling of each entry of SeriesSet::deviceLabels() that has one.
    [[nodiscard]] std::map<std::size_t, CopyCeiling> copyCeilings() const;
    /// The summaries that have a portrait: the latest for each device and driver.
    [[nodiscard]] Summaries portraits() const;
    /// A counter that goes up whenever the shown rows or the summaries change.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

private:
    const std::deque<Result>* rows_;
    std::vector<std::size_t> indices_;
    SeriesSet series_;
    Summaries summaries_;
    std::uint64_t revision_ = 0;
};

} // namespace kernelscope
