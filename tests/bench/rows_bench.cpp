// kernelscope-rows-bench FILE [sizes | sweep]: how the window copes with 100,000 rows. With a shape, it makes
// up the rows and writes FILE, as CSV or JSON by its name. Without one, it opens FILE and times each view.

#include "formats/results_csv.hpp"
#include "formats/results_json.hpp"
#include "style/widget_style.hpp"
#include "window/main_window.hpp"

#include <QApplication>
#include <QElapsedTimer>

#include <sys/resource.h>

#include <iostream>

namespace {

using namespace kernelscope;

void writeRows(const std::string& path, bool isSweep) {
    ResultsFile results;
    for (std::uint64_t index = 0; index < 100'000; ++index) {
        Job job{BuiltInWorkload{.problem = {"scan", ElementType::I32, isSweep ? MiB : KiB + (index / 5)},
                                .variant = fmt::format("variant-{}", isSweep ? 0 : index % 5)}};
        if (isSweep) {
            job.builtIn().dispatch = {.group = Extent{1 + (index % 400)}, .items = 1 + (index / 400)};
        }
        Result row = Result::of(
            job, {.name = "A device with a long name", .platform = "A platform", .driver = "580.178.04"});
        row.setLaunch({{MiB}, job.builtIn().dispatch.group.value_or(Extent{256}), 32},
                      job.builtIn().dispatch.items.value_or(4));
        Timing timing{std::vector<double>(10), {{"scan", 0, 50}}};
        std::ranges::generate(timing.samplesUs, [&, sample = 0U]() mutable {
            return 50 + (static_cast<double>(scramble((index * 10) + sample++) % 9999) / 1000);
        });
        row.setTiming(timing, 8 * row.size);
        row.timestamp = "2026-01-01T00:00:00Z";
        row.percentOfCopy = row.uploadUs = row.downloadUs = row.referenceUs = row.buildUs =
            row.emptyLaunchUs = row.gbPerS;
        row.flops = row.launches = row.computeUnits = row.deviceWave = 32;
        row.status = index % 97 == 0 ? Status::Mismatch : Status::Passed;
        results.rows.push_back(row);
    }
    path.ends_with(".json") ? writeResultsJson(path, results) : writeResultsCsv(path, results.rows);
}

void timeStep(const QString& name, const std::function<void()>& step) {
    QElapsedTimer clock;
    clock.start();
    step();
    QApplication::processEvents();
    QApplication::processEvents(); // what was queued has now asked for a repaint
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("{:<16} {:>5} ms, {} MB so far\n", name.toStdString(), clock.elapsed(),
               usage.ru_maxrss * 1024 / 1'000'000);
}

void timeViews(const std::string& path) {
    std::unique_ptr<MainWindow> window;
    timeStep("Start and open", [&] {
        window = std::make_unique<MainWindow>(Startup{.files = {path}, .isUnattended = true});
        QObject::connect(window.get(), &MainWindow::becameIdle, [] { QApplication::exit(); });
        window->show();
        QApplication::exec();
    });
    auto* tabs = window->currentPage().findChild<QTabBar*>("plotTabs");
    auto* table = window->currentPage().findChild<QTableView*>("resultsTable");
    for (int tab = tabs->count() - 1; tab >= 0; --tab) {
        if (!tabs->isTabVisible(tab)) {
            continue;
        }
        timeStep(tabs->tabText(tab), [&] { tabs->setCurrentIndex(tab); });
        timeStep("  select a row", [&] { table->selectRow(1000 * (tab + 1)); });
        timeStep("  repaint", [&] { window->repaint(); });
    }
    timeStep("Scroll", [&] { table->scrollToBottom(); });
    timeStep("Sort", [&] { table->sortByColumn(5, Qt::AscendingOrder); });
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    applyStyle();
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() == 3) {
        writeRows(arguments[1].toStdString(), arguments[2] == "sweep");
    } else {
        timeViews(arguments.value(1).toStdString());
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
