// Job files from text to plan, without a device.

#include "analysis/build_errors.hpp"
#include "base/includes.hpp"
#include "formats/source_file.hpp"
#include "inspect/check_jobs.hpp"
#include "jobs/file/job_toml.hpp"
#include "plan/kernel_source.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

constexpr auto sound = "source = 'k.cl'\nkernel = 'k'\ngrid = 'n / UNROLL'\ngroup = 'GROUP'\nconstraints = "
                       "['GROUP * UNROLL <= 256']\n"
                       "[parameters]\nGROUP = [64, 128]\nUNROLL = [1, 3]\n"
                       "[[arguments]]\ntype = 'u32'\nvalue = 'n'\n"
                       "[[arguments]]\ncount = 'n'\ntype = 'f32'\noutput = true\ndata = 'zero'\n";

std::vector<Job> jobsOf(const std::string& text, RunOptions options = {}) {
    options.jobFile = "j.toml";
    options.jobText = text;
    options.sourceText = "";
    return expandSweep(buildSweep(options), std::vector{describedGpu()}).at(0).jobs;
}

} // namespace

class JobFileTest : public QObject {
    Q_OBJECT

    Folder folder_;

private slots:
    void parametersBecomeJobsDefinesAndLaunches() {
        const std::vector<Job> jobs = jobsOf(sound, {.sizes = "1000"});
        QCOMPARE(jobs.size(), 4U);
        const LaunchPlan plan = planJob(jobs.at(1), describedGpu());
        QVERIFY(plan.source.starts_with("#define GROUP 64\n#define UNROLL 3\n"));
        QCOMPARE(plan.dispatch.grid.x, 384U);
        QCOMPARE(jobs[1].user().bytes, 8000U);
        VERIFY_CONTAINS(thrownBy<Unsupported>([&] { planJob(jobs.at(3), describedGpu()); }),
                        "line 5: it breaks the constraint");
        QCOMPARE(jobsOf(sound, {.assignments = {"GROUP=8..32"}}).size(), 6U);
    }

    void aMistakeIsNamedWithItsLine_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("message");
        QTest::newRow("key") << "group =" << "groups =" << "line 4: \"groups\" is not a key";
        QTest::newRow("argument's key") << "output" << "outptu" << "line 15: \"outptu\" is not a key";
        QTest::newRow("syntax") << "'k'" << "k" << "line 2";
        QTest::newRow("name") << "n / UNROLL" << "m / UNROLL"
                              << "line 3: \"m / UNROLL\" cannot be worked out";
        QTest::newRow("assignment") << "<= 256" << "= 256" << "line 5";
        QTest::newRow("comma") << "n / UNROLL" << "n, n" << "line 3";
        QTest::newRow("zero") << "n / UNROLL" << "n - n" << "line 3: the grid is 0";
        QTest::newRow("infinite") << "n / UNROLL" << "n / 0" << "line 3: the grid is inf";
        QTest::newRow("huge") << "count = 'n'" << "count = 'n^4'" << "line 13: the count is";
        QTest::newRow("fraction") << "value = 'n'" << "value = 'n / 3'" << "line 11: the value is";
        QTest::newRow("type") << "u32" << "uint" << "line 10: \"uint\" is not a type";
        QTest::newRow("both") << "value = 'n'" << "value = 1\ncount = 1"
                              << "line 12: an argument with a value has no count";
        QTest::newRow("quoted truth") << "true" << "'no'" << "line 15: output must be true or false";
        QTest::newRow("file") << "data = 'zero'" << "file = 'none.npy'" << "line 16: cannot read";
        QTest::newRow("no kernel") << "kernel = 'k'" << "" << "kernel is missing";
        QTest::newRow("newer") << "kernel = 'k'" << "schema = 3\nnovel = 1" << "schema 3 is newer";
    }

    void aMistakeIsNamedWithItsLine() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, message);
        VERIFY_CONTAINS(thrownBy([&] { jobsOf(QString(sound).replace(from, to).toStdString()); }),
                        message.toStdString());
    }

    void optionsThatAJobFileSetsAreRefused() {
        VERIFY_CONTAINS(thrownBy([] { jobsOf(sound, {.groups = "64"}); }),
                        "--group does not go with a job file");
        VERIFY_CONTAINS(thrownBy([] { jobsOf(sound, {.assignments = {"TILE=1"}}); }), "no parameter TILE");
    }

    void whatIsWrittenReadsBack() {
        JobFile job = parseJobFile(sound, "j.toml");
        job.buffers.at(0).name = job.launches.at(0).arguments.at(1).text = "y";
        job.options.text = "-DNAME=\"a\\b\"";
        job.tolerance = Tolerance{1e-7, 2};
        const std::string text = formatJobFile(job);
        QCOMPARE(formatJobFile(parseJobFile(text, "j.toml")), text);
        QCOMPARE(parseJobFile(text, "j.toml").options.text, job.options.text);
        QCOMPARE(parseJobFile(text, "j.toml").buffers.at(0).data.text, "zero");
    }

    void theReferenceTakesTheFirstLaunchShape() {
        const Job job =
            jobsOf(std::string("reference = 'plain'\n") + sound, {.assignments = {"UNROLL=3"}}).at(0);
        QCOMPARE(job.user().reference->parameters.at("UNROLL"), "1");
        const Job own = jobsOf(std::string("reference = 'plain'\nreference_grid = 7\n") + sound).at(1);
        QCOMPARE(own.user().reference->parameters.at("UNROLL"), "1");
        QCOMPARE(own.user().reference->launch.grid.x, 7U);
    }

    /// The type, the size and the identity are from a row that was stored before schema 1 was converted.
    void schema1GivesTheJobThatStoredResultsName() {
        const RunOptions options{
            .sizes = "64",
            .jobFile = "j.toml",
            .sourceText = "kernel void k(global const int* x, global float* y, local int* t, uint m) { "
                          "y[get_global_id(0)] = x[get_global_id(0)] + m; }\n",
            .jobText = "source = 'k.cl'\nkernel = 'k'\ngrid = 8\n"
                       "[[arguments]]\ntype = 'i32'\ncount = 8\n"
                       "[[arguments]]\nname = 'y'\ntype = 'f32'\ncount = 8\noutput = true\n"
                       "[[arguments]]\ntype = 'i32'\ncount = 4\nlocal = true\n"
                       "[[arguments]]\ntype = 'u32'\nvalue = 3\n"};
        const std::vector<Job> jobs =
            expandSweep(buildSweep(options), std::vector{describedGpu()}).at(0).jobs;
        QCOMPARE(jobs.size(), 1U);
        QCOMPARE(jobs[0].user().type, ElementType::I32);
        QCOMPARE(jobs[0].user().size, 8U);
        QCOMPARE(jobs[0].user().identity, "h8e04fb02a9cfec");
    }

    void schema1NamesWhatOnlySchema2Has() {
        const auto refusalOf = [](const std::string& keys) {
            return thrownBy([&] { jobsOf(sound + ("[[arguments]]\ntype = 'f32'\n" + keys)); });
        };
        VERIFY_CONTAINS(refusalOf("count = 4\nimage = 'r'"), "image is a key of schema 2");
        VERIFY_CONTAINS(refusalOf("value = [1, 2]"), "a list of numbers needs schema 2");
        VERIFY_CONTAINS(refusalOf("local = 4"), "in schema 1, count gives the length");
    }

    void aCheckShrinksTheJob() {
        const auto jobs =
            checkJobsOf(buildSweep({.jobFile = "j.toml", .sourceText = "", .jobText = sound}), false);
        QCOMPARE(jobs.size(), 3U);
        QVERIFY(jobs[0].purpose == Purpose::Check && jobs[0].user().size == 4096);
    }

    void includedFilesTravelWithTheSource() {
        QVERIFY(QDir().mkpath(QString::fromStdString(folder_.path("lib"))));
        const std::string first = folder_.write("lib/a.h", "#pragma once\n#include \"b.h\"\nA");
        const std::string second = folder_.write("lib/b.h", "# include <a.h>\nB");
        const CustomSource source = readSource(
            folder_.write("m.cl", "#include \"lib/a.h\"\n#include \"lib/a.h\"\n#include \"absent.h\"\nM"));
        QCOMPARE(source.includes.texts.size(), 2U);
        QVERIFY(source.includes.texts.at(first).ends_with('A') &&
                source.includes.texts.at(second).ends_with('B'));
        CustomSource changed = source;
        changed.includes.texts.begin()->second += ' ';
        QVERIFY(changed.label() != source.label());
    }

    void buildLogsOfBothDriversGiveTheirLines() {
        const auto notes = compilerErrorsIn("error: my.cl:3:9: no x\nmy file.cl:7:1: error: no y\nmy.cl:8:1: "
                                            "warning: rounding error: large\n  int error:1;");
        QCOMPARE(notes.size(), 2U);
        QVERIFY(notes[0].place == (SourceLine{"my.cl", 3}) &&
                notes[1].place == (SourceLine{"my file.cl", 7}));
        QCOMPARE(notes[0].text + notes[1].text, "no xno y");
        QCOMPARE(
            withOriginalLines("log:\n<kernel>:4:2: error", "<kernel>", "#define A\n#line 7 \"my.cl\"\na\nb"),
            "log:\nmy.cl:8:2: error");
    }
};

KERNELSCOPE_SUITE(JobFileTest)
#include "job_file_test.moc"
