// The Kernel page from a new kernel to a saved one: winners, outputs, diffs and counters.

#include "formats/npy.hpp"
#include "support/window_fixture.hpp"

#include <ranges>
#include <set>

using namespace kernelscope;
using namespace kernelscope::test;

class KernelToolsTest : public WindowFixture {
    Q_OBJECT

    KernelDocument& document() { return dynamic_cast<KernelPage&>(window->currentPage()).document(); }

    void edit(const QString& from, const QString& to) {
        document().setSourceText(QString(document().source().text).replace(from, to));
    }

    /// A kernel that numbers a grid of 4 rows and 8 columns, with a parameter that changes nothing.
    std::string writeGridJob(const std::string& jobName) {
        std::ignore = folder.write(
            "grid.cl",
            "kernel void number(global int* y) { y[get_global_id(0)] = get_global_id(0) * ONE / ONE; }\n"
            "kernel void plain(global int* y) { y[get_global_id(0)] = get_global_id(0); }\n");
        return folder.write(jobName, R"(schema = 2
source = "grid.cl" # Mine.
reference = "plain"
parameters = { ONE = [1, 2, 3] }
buffers = { y = { type = "i32", shape = [4, 8], output = true } }
launches = [{ kernel = "number", grid = 32, arguments = ["y"] }]
)");
    }

private slots:
    void cleanup() { forgetEverything(); }

    void aNewKernelRunsIsSavedAndComesBackWithItsJob() {
        open();
        pressAndWait("newKernel");
        VERIFY_STATUS(rows().at(0), Status::Passed);
        edit("2.0f * x[i]", "x[i] * 2");
        pressAndWait("runKernel");
        QVERIFY2(figures().front().contains(QRegularExpression("faster|slower|as fast")),
                 qPrintable(figures().front()));

        press("diffEdit");
        const QString diff = find<QPlainTextEdit>("diffText").toPlainText();
        QVERIFY(diff.contains("\n-        y[i] = 2.0f * x[i];\n+        y[i] = x[i] * 2;\n"));
        find<QDialog>("diffDialog").close();

        answerFileDialog(folder.path("mine.cl"));
        press("saveKernel");
        VERIFY_CONTAINS(folder.read("mine.toml"), "source = \"mine.cl\"");
        // The first edit's job named another source, and must still run.
        click(find<QTreeWidget>("runs"), find<QTreeWidget>("runs").model()->index(0, 1));
        press("restoreEdit");
        pressAndWait("runKernel");
        VERIFY_STATUS(rows().back(), Status::Passed);

        forgetEverything();
        open({.files = {folder.path("mine.cl")}, .runsAtOnce = true});
        QCOMPARE(rows().at(0).caseName, "mine.toml");
        VERIFY_STATUS(rows().at(0), Status::Passed);
    }

    void saveAsLeavesTheOldFilesAndFindsAJobOfAnotherName() {
        const std::string job = writeGridJob("other name.toml");
        const std::string source = folder.read("grid.cl");
        std::ignore = folder.write("grid.toml", "[not]\na = 'job'\n");
        open({.files = {folder.path("grid.cl")}});
        QCOMPARE(document().job().path.toStdString(), job);
        edit("* ONE / ONE", "+ 0");
        std::ignore = folder.write("zero.h", "#define ZERO 0\n");
        edit("kernel void number", "#include \"zero.h\"\nkernel void number");
        QVERIFY(QDir().mkpath(QString::fromStdString(folder.path("elsewhere"))));
        answerFileDialog(folder.path("elsewhere/copy.cl"));
        press("saveKernelAs");
        VERIFY_CONTAINS(folder.read("elsewhere/copy.toml"), "source = \"copy.cl\" # Mine.");
        VERIFY_CONTAINS(folder.read("elsewhere/copy.cl"), "+ 0");
        QCOMPARE(folder.read("elsewhere/zero.h"), folder.read("zero.h"));
        QVERIFY(folder.read("grid.cl") == source && !document().isModified());
    }

    void oneClickUsesTheWinnerAndAnotherShowsItsOutput() {
        open({.options = {.samples = "1"}, .files = {writeGridJob("tuned.toml")}});
        pressAndWait("tune");
        const Result winner = *std::ranges::find(rows(), TuningRole::Winner, &Result::tuning);
        const std::size_t searched = rows().size();
        pressAndWait("useWinner");
        QCOMPARE(rows().size(), searched + 1);
        QVERIFY(rows().back().parameters == winner.parameters && rows().back().group() == winner.group());

        pressAndWait("viewOutput");
        QCOMPARE(rows().size(), searched + 1);
        QCOMPARE(label("outputSummary"), "4 × 8 i32, from 0 to 31");
        QCOMPARE(find<QTableView>("outputValues").model()->index(2, 3).data().toString(), "19");
        for (const char* name : {"y.npy", "y.csv"}) {
            answerFileDialog(folder.path(name));
            press("saveOutput");
            QTRY_COMPARE(label("outputStatus"), "Saved " + folder.path(name));
        }
        VERIFY_CONTAINS(folder.read("y.csv"), "7\n8,9,10,");
        QFile file(QString::fromStdString(folder.path("y.npy")));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const ShapedArray saved = readNpy(file);
        QVERIFY(saved.shape == (std::vector<std::uint64_t>{4, 8}) &&
                saved.values.view().as<int>().back() == 31);
    }

    void aSearchAfterUsingTheWinnerTriesAllCandidatesAgain() {
        open({.options = {.samples = "1"}, .files = {writeGridJob("again.toml")}});
        pressAndWait("tune");
        pressAndWait("useWinner");
        const auto before = std::ssize(rows());
        pressAndWait("tune");
        std::set<std::string> tried;
        for (const Result& row : rows() | std::views::drop(before)) {
            tried.insert(formatParameters(row.parameters));
        }
        QCOMPARE(tried.size(), 3U);
    }

    void theLeadingFindingReplacesTheStockParagraph() {
        SKIP_WITHOUT_SIMULATOR();
        open();
        pressAndWait("newKernel");
        edit("const size_t i = get_global_id(0);\n    if (i < n) {\n        y[i] = 2.0f",
             "const size_t i = get_global_id(0) * 33 % n;\n    if (i < n) {\n        y[i] = 2.0f");
        pressAndWait("runKernel");
        QTRY_VERIFY_WITH_TIMEOUT(details().find("On a GPU: uncoalesced") != std::string::npos, patienceMs);
        QVERIFY(details().find("Below the memory ceiling") == std::string::npos);
        QVERIFY(!find<QAction>("readCounters").isEnabled());
    }

    // Only a machine with an NVIDIA GPU and Nsight Compute can run this.
    void theHardwaresCountersAreShownBesideTheLines() {
        const QByteArray vendors = qgetenv("KERNELSCOPE_TEST_NVIDIA_VENDORS");
        if (vendors.isEmpty()) {
            QSKIP("KERNELSCOPE_TEST_NVIDIA_VENDORS names no folder with NVIDIA's driver");
        }
        qputenv("OCL_ICD_VENDORS", vendors);
        qunsetenv("OPENCL_LAYERS");
        open();
        pressAndWait("newKernel");
        edit("y[i] = 2.0f * x[i];", "y[i * 33 % n] = 2.0f * x[i * 33 % n];");
        pressAndWait("runKernel");
        choose("readCounters");
        waitUntilIdle();
        VERIFY_CONTAINS(label("linesCounters"), "L2 hits");
        VERIFY_CONTAINS(details(), "uncoalesced");
        useSmallDevices();
    }
};

KERNELSCOPE_SUITE(KernelToolsTest)
#include "kernel_tools_test.moc"
