#include "exercises/grader.hpp"
#include "exercises/handout.hpp"
#include "formats/files.hpp"
#include "model/device_selection.hpp"
#include "support/support.hpp"
#include "workers/device_lister.hpp"

#include <QSignalSpy>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

/// It is right, but with PoCL 3.1's optimiser every sum is the group's first element.
constexpr auto miscompiledSum =
    "kernel void reduce(global const int* x, global int* sums, int n, local int* tree) {\n"
    "    const int me = get_local_id(0);\n"
    "    const int i = get_global_id(0);\n"
    "    tree[me] = i < n ? x[i] : 0;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (int d = 1; d < get_local_size(0); d *= 2) {\n"
    "        if (me % (2 * d) == 0) { tree[me] += tree[me + d]; }\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    }\n"
    "    if (me == 0) { sums[get_group_id(0)] = tree[0]; }\n"
    "}\n";

} // namespace

class GraderTest : public QObject {
    Q_OBJECT

    Grader grader_;

    Grade gradeOf(const Exercise& exercise, const QString& text, bool posesAsGpu = false) {
        DeviceInfo cpu = selectDevices(listDevices().devices, "BESTCPU").front();
        cpu.isGpu = posesAsGpu;
        QSignalSpy finished(&grader_, &Grader::finished);
        grader_.start(exercise, {"mine.cl", text.toStdString()}, {cpu, 60, /*wantsPictures=*/true});
        finished.wait(patienceMs);
        return grader_.grade();
    }

    /// Grades the exercise's solution with one piece of text replaced.
    Grade gradeOfEdit(const std::string& name, const QString& from, const QString& to) {
        QString text = QString::fromStdString(readTextFile(RESOURCES "/solutions/" + name + ".cl", MiB));
        return gradeOf(findExercise(name), text.replace(from, to));
    }

private slots:
    void aSerialLoopPassesWithAPoorMark() {
        SKIP_WITHOUT_SIMULATOR();
        // The last work-item does it all, in one line, which a sample of the groups could miss.
        const Grade grade =
            gradeOfEdit("square", "if (i < n) {", "if (i == n - 1) for (int i = 0; i < n; ++i) {");
        QVERIFY2(grade.hasPassed(), grade.message.c_str());
        QVERIFY(grade.efficiencyPercent() < 2 && !grade.medianUs);
    }

    void aGpuGivesTheTimeBesideTheEfficiency() {
        SKIP_WITHOUT_SIMULATOR();
        const auto text = QString::fromStdString(readTextFile(RESOURCES "/solutions/square.cl", MiB));
        const Grade grade = gradeOf(findExercise("square"), text, /*posesAsGpu=*/true);
        QVERIFY2(grade.medianUs > 0 && grade.efficiencyPercent() == 100, describe(grade).c_str());
    }

    void aSerialSumIsWorseThanATree() {
        SKIP_WITHOUT_SIMULATOR();
        const Grade grade =
            gradeOfEdit("reduce", "for (int reach = get_local_size(0) / 2;",
                        "for (int k = 1; me == 0 && k < get_local_size(0); ++k) { tree[0] += tree[k]; }\n"
                        "for (int reach = 0;");
        QVERIFY2(grade.hasPassed(), grade.message.c_str());
        QVERIFY(grade.efficiencyPercent() < 40);
    }

    void aRightAnswerPassesWhateverTheOptimiserMakesOfIt() {
        SKIP_WITHOUT_SIMULATOR();
        QVERIFY(gradeOf(findExercise("reduce"), miscompiledSum).hasPassed());
        // A wrong answer gets the second try too, and fails it.
        const Grade grade = gradeOfEdit("reduce", "i < n ?", "i < n && i < 5000 ?");
        QCOMPARE(grade.verdict, "mismatch");
        VERIFY_CONTAINS(grade.message, "n = 8192");
    }

    void aHandoutHasTheRightOutputsWhateverTheOptimiserMakesOfTheSolution() {
        SKIP_WITHOUT_SIMULATOR();
        const Folder folder;
        std::ignore = folder.write("solved.cl", miscompiledSum);
        std::ignore = folder.write("sum.cl", findExercise("reduce").starter);
        const std::string path = folder.write(
            "sum.toml", "schema = 2\nsource = 'sum.cl'\nreference = 'solved.cl:reduce'\n"
                        "exercise = { task = 'Add.', solution = 'solved.cl' }\nsizes = { n = 512 }\n"
                        "buffers.x = { type = 'i32', count = 'n', range = [-9, 9] }\n"
                        "buffers.sums = { type = 'i32', count = 2, output = true }\n"
                        "[[launches]]\nkernel = 'reduce'\ngrid = 'n'\ngroup = 256\n"
                        "arguments = ['x', 'sums', 'n', { local = 256 }]\n");
        Handout handout;
        handout.start(findExercise(path), folder.path("out"),
                      {selectDevices(listDevices().devices, "BESTCPU").front(), 60});
        QTRY_VERIFY_WITH_TIMEOUT(!handout.isRunning(), patienceMs);
        const auto right = QString::fromStdString(readTextFile(RESOURCES "/solutions/reduce.cl", MiB));
        QVERIFY(gradeOf(findExercise(folder.path("out/sum.toml")), right).hasPassed());

        // A starter that has been solved is not handed out.
        std::ignore = folder.write("sum.cl", right.toStdString());
        handout.start(findExercise(path), folder.path("again"),
                      {selectDevices(listDevices().devices, "BESTCPU").front(), 60});
        QTRY_VERIFY_WITH_TIMEOUT(!handout.isRunning(), patienceMs);
        QVERIFY(!QFile::exists(QString::fromStdString(folder.path("again"))));
    }

    void aWrongResultComesWithItsSmallestCaseAndItsLine() {
        SKIP_WITHOUT_SIMULATOR();
        const Grade grade = gradeOfEdit("reduce", "reach > 0", "reach > 1");
        QCOMPARE(grade.verdict, "mismatch");
        const FailingCase failing = grade.failingCase.value_or(FailingCase());
        QCOMPARE(failing.sizes, "n = 5");
        QCOMPARE(failing.text(),
                 "  x               4  -1  -2   3   0 \n  expected sums   4 \n  your sums      [2]\n");
        QVERIFY(grade.additions && !grade.additions->writes.empty());

        const Grade stray = gradeOfEdit("square", "i < n", "i <= n");
        QCOMPARE(stray.verdict, "mismatch");
        QVERIFY2(stray.message.starts_with("line 6: out-of-bounds"), stray.message.c_str());
    }

    void aRaceBetweenGroupsIsFoundOnAnyNumberOfCores() {
        SKIP_WITHOUT_SIMULATOR();
        const Grade grade = gradeOfEdit("dot", "atomic_add(result, tree[0])", "result[0] += tree[0]");
        QVERIFY(grade.hasFault);
        VERIFY_CONTAINS(grade.message, "data race in global memory");
    }

    void anAnswerMayNotAskWhetherItIsSimulated() {
        const Grade grade = gradeOfEdit("square", "if (i < n) {",
                                        "\n#ifdef __SPIR__\nif (n == 8192) return;\n#endif\nif (i < n) {");
        QCOMPARE(grade.verdict, "refused");
        VERIFY_CONTAINS(grade.message, "tests __SPIR__");
    }

    void aWrongSignShowsInTheSmallestCase() {
        SKIP_WITHOUT_SIMULATOR();
        const Grade grade = gradeOfEdit("square", "x[i] * x[i]", "x[i] * fabs(x[i])");
        VERIFY_CONTAINS(grade.failingCase.value_or(FailingCase()).text(), "[-1]");
    }

    void anAnswerIncludesNothingOfOurs() {
        SKIP_WITHOUT_SIMULATOR();
        QCOMPARE(gradeOf(findExercise("reduce"), "#include \"reduce/sequential.cl\"\n").verdict, "refused");
        for (const char* directive :
             {"#inc\\\nlude \"references.cl\"", "#define F \"references.cl\"\n#include F",
              "/* */ %: /*\n*/ include <references.cl>"}) {
            QCOMPARE(gradeOf(findExercise("square"), directive).verdict, "refused");
        }
        QVERIFY(
            gradeOfEdit("square", "// Exercise", "// Exercise: 3\n/*\n#include \"old.h\"\n*/\n// Exercise")
                .hasPassed());
    }

    void anAnswerToAnotherExerciseIsRefused() {
        const Grade grade = gradeOfEdit("matmul", "Exercise: matmul", "Exercise: tiled-matmul");
        QCOMPARE(grade.verdict, "refused");
        VERIFY_CONTAINS(grade.message, "tiled-matmul, and not to matmul");
    }

    void aStoredHandoutStillGrades() {
        SKIP_WITHOUT_SIMULATOR();
        const Exercise exercise = findExercise(SAMPLES "/formats-4/handout/twice.toml");
        QString text = QString::fromStdString(exercise.starter);
        text.replace("// Your code here.", "int i = get_global_id(0); if (i < n) { y[i] = x[i] + x[i]; }");
        QVERIFY(gradeOf(exercise, text).efficiencyPercent() > 80);
        QCOMPARE(gradeOf(exercise, text.replace("x[i] + x[i]", "x[i] + x[0]")).verdict, "mismatch");
    }

    void aCheckIsJudgedByItsFirstFailure() {
        CheckReport report{.runs = {{{.status = Status::Unchecked}}}};
        QVERIFY(report.causeOfFailure() == nullptr);
        report.runs = {{{.status = Status::TimedOut}}, {{.status = Status::Unchecked}}};
        QVERIFY(report.causeOfFailure() == &report.runs.front().row);
        report.runs.back().row.status = Status::Cancelled;
        QVERIFY(report.causeOfFailure() == &report.runs.back().row);
    }

    void aWorkItemWithoutAnElementMustNotRead() {
        SKIP_WITHOUT_SIMULATOR();
        const Grade grade = gradeOfEdit("square", "    if (", "    volatile float early = x[i];\n    if (");
        QCOMPARE(grade.verdict, "faulty");
        VERIFY_CONTAINS(grade.message, "out-of-bounds read");
    }

    void anAnswerThatFailsOnlyAtALargeSizeFails() {
        SKIP_WITHOUT_SIMULATOR();
        const Grade grade = gradeOfEdit("square", "i < n", "i < min(n, 1000000)");
        QCOMPARE(grade.verdict, "mismatch");
        VERIFY_CONTAINS(grade.message, "index 1000000");
    }
};

KERNELSCOPE_SUITE(GraderTest)
#include "grader_test.moc"
