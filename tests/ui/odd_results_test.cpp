// Results that no sound run gives, and names that look like markup, through every view.

#include "formats/results_json.hpp"
#include "plots/plot_view.hpp"
#include "support/window_fixture.hpp"

#include <QTextDocumentFragment>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

constexpr auto markup = "<i>x</i><img src=y>&amp;";

Result rowWith(double figure, std::uint64_t size, std::uint64_t group) {
    Result row = Result::of(quickJob("square", "coalesced", ElementType::F32, size), describedGpu());
    row.status = Status::Passed;
    row.automatic.grid = true;
    row.setLaunch({{group}, {group}, 1}, 1);
    row.bytes = row.flops = size;
    for (Result::Real* each :
         {&row.medianUs, &row.ciLowUs, &row.ciHighUs, &row.gbPerS, &row.gelemPerS, &row.gflopPerS,
          &row.percentOfCopy, &row.hostSpeedup, &row.uploadUs, &row.downloadUs}) {
        *each = figure;
    }
    row.timing = std::make_shared<Timing>(Timing{{figure, figure, 1, figure}, {{"k", figure, figure}}});
    row.run = std::make_shared<RunRecord>(
        RunRecord{.device = row.device, .rates = {.copyGbPerS = figure, .gflops = figure}});
    row.mismatch = std::make_shared<MismatchMap>(
        MismatchMap{"out", size, group, 1, {1}, {0}, 0, {figure, 0}, {-figure, figure}, "x."});
    return row;
}

} // namespace

class OddResultsTest : public WindowFixture {
    Q_OBJECT

    void show(const std::deque<Result>& shown) {
        // No file can hold NaN or infinity.
        ResultsModel& results = window->workspace().results;
        const std::size_t run = results.addRun({.name = markup, .isFile = true});
        results.append({shown, {}}, run);
        results.settle();
        dynamic_cast<BenchmarkPage&>(window->currentPage()).showFile({run});
    }

    void select(int row) {
        find<QTableView>("resultsTable")
            .setCurrentIndex(find<QTableView>("resultsTable").model()->index(row, 0));
    }

    /// As Qt would show it.
    static QString rendered(const QString& text, Qt::TextFormat format = Qt::AutoText) {
        const bool isRich = format == Qt::RichText || (format == Qt::AutoText && Qt::mightBeRichText(text));
        return isRich ? QTextDocumentFragment::fromHtml(text).toPlainText() : text;
    }

    [[nodiscard]] QStringList shownTexts() const {
        QStringList texts;
        for (const QWidget* widget : window->findChildren<QWidget*>()) {
            texts += rendered(widget->toolTip());
            if (const auto* text = qobject_cast<const QLabel*>(widget)) {
                texts += rendered(text->text(), text->textFormat());
            } else if (const auto* page = qobject_cast<const QTextEdit*>(widget)) {
                texts += page->toPlainText();
            } else if (const auto* view = qobject_cast<const QAbstractItemView*>(widget)) {
                for (int row = 0; row < std::min(view->model()->rowCount(), 3); ++row) {
                    for (int column = 0; column < view->model()->columnCount(); ++column) {
                        texts += rendered(view->model()->index(row, column).data(Qt::ToolTipRole).toString());
                    }
                }
            }
        }
        return texts;
    }

private slots:
    void everyPlotSurvives_data() {
        QTest::addColumn<QList<double>>("values");
        QTest::newRow("no data") << QList<double>{};
        QTest::newRow("one point") << QList{5.0};
        QTest::newRow("zero") << QList{0.0};
        QTest::newRow("NaN") << QList<double>{NAN, NAN};
        QTest::newRow("infinity") << QList{HUGE_VAL};
        QTest::newRow("all at once") << QList<double>{0, NAN, HUGE_VAL, 1.7e308, 1e-310, 1e29, 1e-29, 3};
    }

    void everyPlotSurvives() {
        QFETCH(const QList<double>, values);
        std::deque<Result> odd;
        for (const double figure : values) {
            constexpr std::array<std::uint64_t, 4> sizes{0, 1000, 1000, ~0ULL};
            odd.push_back(rowWith(figure,
                                  sizes.at((odd.size() + static_cast<std::size_t>(values.size())) % 4),
                                  odd.size() + 1));
        }
        openBenchmark();
        show(odd);
        auto& metric = find<QComboBox>("plotMetric");
        for (int step = 0; step < std::max<qsizetype>(values.size(), metric.count()); ++step) {
            select(step);
            metric.setCurrentIndex(step % metric.count());
            for (PlotView* plot : window->currentPage().findChildren<PlotView*>()) {
                plot->choose({.metric = &allMetrics()[static_cast<std::size_t>(metric.currentIndex())],
                              .size = 1000,
                              .device = 0,
                              .row = static_cast<std::size_t>(step)});
                plot->resize(300, 220);
                std::ignore = plot->picture();
                for (const PlotView::Marker& marker : plot->markers()) {
                    QVERIFY2(std::isfinite(marker.position.x() + marker.position.y()),
                             qPrintable(plot->objectName()));
                }
            }
        }
        window->saveReport(folder.path("report.html"));
        VERIFY_CONTAINS(folder.read("report.html"), "</html>");
    }

    void aCopyRateThatIsNotDrawnTakesNoRoom() {
        // The plot draws the median of the rows' copy rates, which are 500, 50 and 50 GB/s.
        std::deque<Result> three{rowWith(50, 1000, 64), rowWith(50, 2000, 64), rowWith(50, 4000, 64)};
        three[0].percentOfCopy = 10;
        three[1].percentOfCopy = 100;
        three[2].percentOfCopy = 100;
        openBenchmark();
        show(three);
        const auto& curves = find<PlotView>("curves");
        QTRY_COMPARE(curves.markers().size(), 3U);
        QVERIFY(curves.markers().front().position.y() < curves.height() / 3.0);
    }

    void markupInANameIsNeverRendered() {
        useFaultyDriver(std::string("name0=") + markup);
        open({.options = {.groups = "1M", .comment = markup}});
        Result row = rowWith(5, 1000, 64);
        row.device = row.driver = row.host = row.platform = row.caseName = row.variant = row.input = markup;
        row.parameters = parseParameters(markup);
        row.source = row.comment = row.message = markup;
        row.build = std::make_shared<Build>(Build{markup, markup, markup, markup, {{markup}}});
        row.run =
            std::make_shared<RunRecord>(RunRecord{markup, markup, markup, markup, 0, {{markup, markup}}});
        show({row});
        show({row});
        select(0);
        choose("explain");
        QStringList texts = shownTexts();
        drop(folder.path("<i>x<i><img src=y>.csv"));
        texts += shownTexts();

        window->saveReport(folder.path("report.html"));
        QVERIFY(folder.read("report.html").find("<img src=y>") == std::string::npos);
        VERIFY_CONTAINS(folder.read("report.html"), QString(markup).toHtmlEscaped().toStdString());
        QVERIFY(texts.filter(markup).size() > 10);
        QCOMPARE(texts.filter(QChar(QChar::ObjectReplacementCharacter)),
                 QStringList()); // what an image becomes
    }
};

KERNELSCOPE_SUITE(OddResultsTest)
#include "odd_results_test.moc"
