#include "plots/legend_shape.hpp"
#include "support/support.hpp"

using namespace kernelscope;

class LegendTest : public QObject {
    Q_OBJECT

private slots:
    void shortEntriesShareOneRow() {
        QCOMPARE(shapeOfLegend(std::array{100, 100, 100}, {300, 7, 150}), (LegendShape{1, 3}));
        QCOMPARE(shapeOfLegend(std::array{100, 100, 101}, {300, 7, 150}), (LegendShape{2, 3}));
    }

    void longEntriesWidenOnlyTheirOwnColumn() {
        const std::array casesAndTwoRuns{160, 150, 140, 160, 160, 310, 270};
        QCOMPARE(shapeOfLegend(casesAndTwoRuns, {560, 7, 150}), (LegendShape{4, 7}));
    }

    void anEntryThatIsTooWideIsStillShown() {
        QCOMPARE(shapeOfLegend(std::array{500}, {300, 7, 150}), (LegendShape{1, 1}));
    }

    void roomIsKeptForTheCountOfHiddenEntries() {
        const std::vector<int> many(50, 100);
        QCOMPARE(shapeOfLegend(many, {300, 2, 100}), (LegendShape{2, 5}));
        QCOMPARE(shapeOfLegend(many, {300, 2, 150}), (LegendShape{2, 3}));
        QCOMPARE(shapeOfLegend(many, {10, 1, 150}), (LegendShape{1, 0}));
    }
};

KERNELSCOPE_SUITE(LegendTest)
#include "legend_test.moc"
