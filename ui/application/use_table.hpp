#pragma once

#include "style/list_table.hpp"
#include "timeline/opened_recording.hpp"

#include <QStandardItemModel>

#include <span>

namespace kernelscope {

/// Lists how a recorded program used its time: its kernels, or its other operations, with their times.
class UseTable : public CompactTable {
public:
    UseTable(const QString& name, std::span<const char* const> titles);

    /// `rows` is one of the lists in `use`. Of a very long list, only the start is shown.
    void setRows(const std::vector<TimeUse::Row>& rows, const TimeUse& use, const OpenedRecording& opened);
    [[nodiscard]] const TimeUse::Row& rowAt(const QModelIndex& index) const {
        return rows_.at(static_cast<std::size_t>(index.row()));
    }

private:
    QStandardItemModel model_;
    std::vector<TimeUse::Row> rows_;
};

} // namespace kernelscope
