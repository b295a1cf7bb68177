// The steps that the command line and the window share, without either of them.

#include "support/support.hpp"
#include "workers/device_lister.hpp"
#include "workflows/record_workflow.hpp"
#include "workflows/run_workflow.hpp"
#include "workflows/search_workflow.hpp"

#include <QSignalSpy>

using namespace kernelscope;
using namespace kernelscope::test;

class WorkflowsTest : public QObject {
    Q_OBJECT

    Folder folder_;

    static std::vector<DeviceInfo> oneDescribedGpu() { return {describedGpu()}; }
    static std::vector<DeviceInfo> firstRealDevice() { return {listDevices().devices.at(0)}; }

    RunOptions optionsOfJobFile() {
        std::ignore = folder_.write("k.cl", "kernel void k(global float* y) { y[get_global_id(0)] = A; }\n");
        return {.jobFile =
                    folder_.write("k.toml", "schema = 2\nsource = 'k.cl'\n[sizes]\nn = 64\n"
                                            "[parameters]\nA = [1, 2]\n"
                                            "[buffers.y]\ntype = 'f32'\ncount = 'n'\noutput = true\n"
                                            "[[launches]]\nkernel = 'k'\ngrid = 'n'\narguments = ['y']\n")};
    }

    /// Runs one small job. Returns whether its row was safe in a CSV file when the front end heard of it.
    static bool isRowSavedIn(const std::string& csv, std::optional<Diagnostic>& failure) {
        JobQueue queue;
        const RunOptions options{.cases = "square", .sizes = "100", .samples = "1"};
        const auto run = openRun(prepareRun(options, {.csv = csv}, firstRealDevice), queue);
        std::optional<bool> isSaved;
        connect(&queue, &JobQueue::jobFinished, run.get(), [&] { isSaved = run->hasSavedEveryRow(); });
        QSignalSpy finished(&queue, &JobQueue::finished);
        run->start();
        if (!finished.wait(patienceMs) || !isSaved) {
            throw Error("the run gave no row");
        }
        failure = run->finish();
        return *isSaved;
    }

private slots:
    void initTestCase() { folder_.becomeHome(); }

    void mistakesAreFoundBeforeTheWaitForDevices() {
        int waits = 0;
        const DeviceChooser countWait = [&] {
            ++waits;
            return oneDescribedGpu();
        };
        const RunOptions job = optionsOfJobFile();
        const RunOptions badVariant{.cases = "scan", .variants = "nonesuch"};
        VERIFY_CONTAINS(thrownBy([&] { prepareRun(badVariant, {}, countWait); }), "nonesuch");
        VERIFY_CONTAINS(thrownBy([&] { prepareRun(job, {.json = job.jobFile}, countWait); }),
                        "would replace the input");
        VERIFY_CONTAINS(thrownBy([&] { prepareSearch({.options = badVariant}, countWait); }), "nonesuch");
        VERIFY_CONTAINS(thrownBy([&] { prepareSearch({.options = job, .budget = "soon"}, countWait); }),
                        "--budget");
        VERIFY_CONTAINS(thrownBy([&] { prepareSearch({.options = job, .keepsWinners = true}, countWait); }),
                        "--keep is for the built-in kernels");
        QCOMPARE(waits, 0);

        QCOMPARE(prepareRun(job, {}, countWait).batches.at(0).jobs.size(), 2U);
        QCOMPARE(waits, 1);
    }

    void aRowThatCannotBeWrittenIsNotTakenForSaved() {
        std::optional<Diagnostic> failure;
        QVERIFY(isRowSavedIn(folder_.path("rows.csv"), failure));
        QVERIFY(!failure);
        QVERIFY(!isRowSavedIn("", failure));
        QVERIFY(!failure);
        QVERIFY(!isRowSavedIn("/dev/full", failure));
        QVERIFY(failure);
    }

    void anUnfinishedSearchFailsAndWritesNoHeader() {
        const SearchSettings settings{.options = optionsOfJobFile(), .header = folder_.path("tuned.h")};
        const SearchConclusion conclusion = concludeSearch(prepareSearch(settings, oneDescribedGpu), Tally());
        QVERIFY(conclusion.isUnfinished && !conclusion.isSuccess);
        VERIFY_CONTAINS(saveHeader(settings, conclusion).value_or(""), "the search did not finish");
        QVERIFY(!QFile::exists(QString::fromStdString(settings.header)));
    }

    void aNewRecordingGetsANameOfItsOwn() {
        const std::string folder = folder_.path("");
        QVERIFY(unusedRecordingPath(folder, "/opt/blur").ends_with("/blur.ksr"));
        std::ignore = folder_.write("blur.ksr", "");
        std::ignore = folder_.write("blur-2.ksr", "");
        QVERIFY(unusedRecordingPath(folder, "/opt/blur").ends_with("/blur-3.ksr"));
    }
};

KERNELSCOPE_SUITE(WorkflowsTest)
#include "workflows_test.moc"
