#pragma once

#include "runs/run_options.hpp"

#include <QTreeWidget>

namespace kernelscope {

/// Cases to tick, each with its variants below it. A case with no variant ticked runs the automatic one.
class CaseTree : public QTreeWidget {
    Q_OBJECT

public:
    CaseTree();

    void load(const RunOptions& options);
    void store(RunOptions& options) const;

    [[nodiscard]] std::vector<std::string> tickedCases() const;

    [[nodiscard]] QSize minimumSizeHint() const override;
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

signals:
    void changed();
    void copyWanted(const std::string& caseAndVariant);

private:
    void handleChange(QTreeWidgetItem* item);
};

} // namespace kernelscope
