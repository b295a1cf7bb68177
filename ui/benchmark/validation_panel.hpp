#pragma once

#include "models/validation_model.hpp"
#include "style/list_table.hpp"
#include "widgets/report_view.hpp"

namespace kernelscope {

/// Shows which cases passed on which devices.
class ValidationPanel : public Panel {
    Q_OBJECT

public:
    explicit ValidationPanel(const ShownRuns& runs);

signals:
    /// The user has clicked a cell.
    void described(const kernelscope::Report& report);

private:
    /// Makes the grid just as high as its rows, up to seven of them.
    void fitGrid();

    ValidationModel* model_;
    QTableView* grid_ = new CompactTable;
    QLabel* empty_ = remark("Every output is compared with the CPU's. A wrong one gets no speed.");
};

} // namespace kernelscope
