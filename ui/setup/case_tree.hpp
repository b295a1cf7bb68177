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

    /// The tree is as tall as its visible lines, so that it never scrolls.
    [[nodiscard]] QSize minimumSizeHint() const override;
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

signals:
    void changed();
    /// The user asked to edit a copy of this variant, which is given as CASE:NAME.
    void copyWanted(const std::string& caseAndVariant);

private:
    /// If `item` is a variant, updates its case's summary, and ticks the case along with it. Always emits
    /// changed().
    void handleChange(QTreeWidgetItem* item);
};

} // namespace kernelscope
