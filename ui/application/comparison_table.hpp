#pragma once

#include "answers/recording_report.hpp"
#include "style/list_table.hpp"

#include <QStandardItemModel>

namespace kernelscope {

/// Lists how each kernel and each direction of transfers has changed between two recordings.
class ComparisonTable : public CompactTable {
public:
    ComparisonTable();

    void setComparison(const RecordingComparison& comparison);

private:
    QStandardItemModel model_;
};

} // namespace kernelscope
