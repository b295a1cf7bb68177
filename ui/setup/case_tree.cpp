#include "setup/case_tree.hpp"

#include "cases/catalogue.hpp"
#include "cases/variant_choice.hpp"
#include "runs/sweep_builder.hpp"
#include "style/plain_text.hpp"

#include <QHeaderView>
#include <QMenu>

namespace kernelscope {
namespace {

constexpr int caseNameColumn = 0;    ///< Holds an item's name and check box.
constexpr int caseSummaryColumn = 1; ///< For a case, sums up its ticked variants.

void addItem(QTreeWidgetItem& parent, const std::string& name, const std::string& description) {
    auto* item = new QTreeWidgetItem({qt(name)});
    item->setCheckState(caseNameColumn, Qt::Unchecked);
    item->setSizeHint(caseSummaryColumn, {0, parent.treeWidget()->fontMetrics().height() + 5});
    item->setToolTip(caseNameColumn, plainToolTip(qt(description)));
    item->setToolTip(caseSummaryColumn, item->toolTip(caseNameColumn));
    parent.addChild(item);
}

std::vector<std::string> tickedChildren(const QTreeWidgetItem& parent) {
    std::vector<std::string> names;
    for (int index = 0; index < parent.childCount(); ++index) {
        if (parent.child(index)->checkState(caseNameColumn) == Qt::Checked) {
            names.push_back(parent.child(index)->text(caseNameColumn).toStdString());
        }
    }
    return names;
}

void tickChildren(const QTreeWidgetItem& parent, const std::vector<std::string>& names) {
    for (int index = 0; index < parent.childCount(); ++index) {
        const bool isNamed =
            std::ranges::count(names, parent.child(index)->text(caseNameColumn).toStdString()) > 0;
        parent.child(index)->setCheckState(caseNameColumn, isNamed ? Qt::Checked : Qt::Unchecked);
    }
}

/// True if every variant is ticked, and `auto`, which is the case's last child, is not.
bool areAllVariantsTicked(const QTreeWidgetItem& builtInCase) {
    const std::vector<std::string> names = tickedChildren(builtInCase);
    return std::ssize(names) == builtInCase.childCount() - 1 && names.back() != automaticVariant;
}

} // namespace

CaseTree::CaseTree() {
    setObjectName("cases");
    setAccessibleName("Cases and variants");
    setHeaderLabels({"Case", "Variants"});
    setHeaderHidden(true);
    setFrameShape(NoFrame);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setIndentation(14);
    setSelectionMode(NoSelection);
    header()->setSectionResizeMode(caseNameColumn, QHeaderView::ResizeToContents);
    for (const BuiltInCase* builtInCase : allCases()) {
        addItem(*invisibleRootItem(), builtInCase->name(), builtInCase->facts().description);
        QTreeWidgetItem& item = *topLevelItem(topLevelItemCount() - 1);
        for (const Variant& variant : builtInCase->facts().variants) {
            addItem(item, variant.name, variant.description);
        }
        addItem(item, automaticVariant, "The fastest known, which also runs when nothing is ticked");
        item.setText(caseSummaryColumn, "fastest variant");
    }
    // A variant's context menu offers a copy of it to edit. The cases and `auto` have no menu.
    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(this, &QWidget::customContextMenuRequested, this, [this](QPoint position) {
        if (const QTreeWidgetItem* item = itemAt(position);
            item != nullptr && item->parent() != nullptr && item->text(caseNameColumn) != automaticVariant) {
            QMenu menu;
            menu.addAction("Edit a copy");
            if (menu.exec(viewport()->mapToGlobal(position)) != nullptr) {
                emit copyWanted(
                    (item->parent()->text(caseNameColumn) + ':' + item->text(caseNameColumn)).toStdString());
            }
        }
    });
    for (const auto expansionSignal : {&QTreeWidget::itemExpanded, &QTreeWidget::itemCollapsed}) {
        connect(this, expansionSignal, this, &QWidget::updateGeometry);
    }
    connect(this, &QTreeWidget::itemChanged, this, &CaseTree::handleChange);
    connect(this, &QTreeWidget::itemClicked, this, [](QTreeWidgetItem* item, int column) {
        if (column == caseSummaryColumn) {
            item->setExpanded(!item->isExpanded());
        }
    });
}

void CaseTree::handleChange(QTreeWidgetItem* item) {
    if (QTreeWidgetItem* parent = item->parent()) {
        const std::vector<std::string> variants = tickedChildren(*parent);
        if (variants.empty()) {
            parent->setText(caseSummaryColumn, "fastest variant");
        } else if (areAllVariantsTicked(*parent)) {
            parent->setText(caseSummaryColumn, "all");
        } else {
            parent->setText(caseSummaryColumn, qt(fmt::to_string(fmt::join(variants, ", "))));
        }
        if (item->checkState(caseNameColumn) == Qt::Checked) {
            parent->setCheckState(caseNameColumn, Qt::Checked);
        }
    }
    emit changed();
}

void CaseTree::load(const RunOptions& options) {
    // Parse the two lists, and sort the variants by their case.
    const Sweep sweep = parseTypedOptions({.cases = options.cases, .variants = options.variants});
    const auto variants = variantsByCase(sweep.cases, sweep.variants);
    std::vector<std::string> cases;
    for (const auto& [name, names] : variants) {
        cases.push_back(name);
        const QTreeWidgetItem& item = *findItems(qt(name), Qt::MatchExactly).front();
        // The automatic variant runs when nothing is ticked, so on its own it gets no tick.
        if (names == std::vector<std::string>{automaticVariant}) {
            tickChildren(item, {});
        } else {
            tickChildren(item, names);
        }
    }
    tickChildren(*invisibleRootItem(), cases);
}

void CaseTree::store(RunOptions& options) const {
    const std::vector<std::string> cases = tickedCases();
    std::vector<std::string> variants;
    bool isEveryVariantTicked = !cases.empty();
    for (const std::string& name : cases) {
        const QTreeWidgetItem& item = *findItems(qt(name), Qt::MatchExactly).front();
        if (!areAllVariantsTicked(item)) {
            isEveryVariantTicked = false;
        }
        for (const std::string& variant : tickedChildren(item)) {
            // With several cases, a variant is written as CASE:NAME.
            if (cases.size() == 1) {
                variants.push_back(variant);
            } else {
                variants.push_back(fmt::format("{}:{}", name, variant));
            }
        }
    }
    options.cases = fmt::to_string(fmt::join(cases, ","));
    if (isEveryVariantTicked) {
        options.variants = "all";
    } else {
        options.variants = fmt::to_string(fmt::join(variants, ","));
    }
}

std::vector<std::string> CaseTree::tickedCases() const {
    return tickedChildren(*invisibleRootItem());
}

QSize CaseTree::minimumSizeHint() const {
    int rows = topLevelItemCount();
    for (int index = 0; index < topLevelItemCount(); ++index) {
        if (topLevelItem(index)->isExpanded()) {
            rows += topLevelItem(index)->childCount();
        }
    }
    return {200, (rows * sizeHintForRow(0)) + 2};
}

} // namespace kernelscope

#include "moc_case_tree.cpp"
