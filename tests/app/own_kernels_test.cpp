// Users' kernels on the command line. The ones that crash or hang run on the CPU only.

#include "formats/results_csv.hpp"
#include "formats/results_file.hpp"
#include "support/cli_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class OwnKernelsTest : public CliFixture {
    Q_OBJECT

    void writeJob(const std::string& body, const std::string& values = "0") {
        std::ignore = folder.write(
            "k.cl", "kernel void k(global const int* x, global int* y) {\n"
                    "    local int shared[16]; size_t i = get_global_id(0), l = get_local_id(0);\n" +
                        body + "\n}\n");
        std::ignore = folder.write(
            "k.toml",
            "source = 'k.cl'\nkernel = 'k'\nsize = 64\ngrid = 'n'\ngroup = 16\n[parameters]\nMOOD = [" +
                values +
                "]\n[[arguments]]\ntype = 'i32'\ncount = 'n'\n[[arguments]]\ntype = 'i32'\ncount = "
                "'n'\noutput = true\n");
    }

private slots:
    void theExamplesPassAndAreClean_data() {
        QTest::addColumn<QString>("job");
        QTest::newRow("saxpy") << "saxpy.toml\" --size 1001 --set GROUP=64";
        QTest::newRow("naive") << "transpose-naive.toml\" --size 45 --set WIDTH=32";
        QTest::newRow("tiled") << "transpose-tiled.toml\" --size 45 --set ROWS=4 --set PAD=1";
        QTest::newRow("stencil") << "stencil.toml\" --size 45 --set HEIGHT=4 --set WIDTH=16,64";
        QTest::newRow("matmul") << "matmul.toml\" --size 32 --set TILE=16,32 --set WORK=2 --set DEPTH=8";
        QTest::newRow("heat") << "heat.toml\" --set W=37 --set H=9 --set STEPS=2,3 --set TILE=8";
        QTest::newRow("blur") << "blur.toml\" --set W=37 --set H=9 --group 8x4";
    }

    void theExamplesPassAndAreClean() {
        QFETCH(QString, job);
        const QString arguments = " \"" RESOURCES "/examples/" + job;
        const std::vector<Result> rows =
            parseResultsCsv(run("run" + arguments + " --samples 1 --csv -").output);
        QVERIFY(!rows.empty());
        for (const Result& row : rows) {
            VERIFY_STATUS(row, Status::Passed);
            QCOMPARE(row.message, "");
        }
        if (hasSimulator) {
            VERIFY_CONTAINS(run("check" + arguments).output, "No races");
        }
    }

    void anEditedCopyIsValidatedAndMarked() {
        std::string text = run("source square coalesced", false).output;
        std::ignore = folder.write("my.cl", text);
        const QString command = "run --source my.cl --size 999 --samples 1 --csv -";
        const Result same = parseResultsCsv(run(command).output).at(0);
        VERIFY_STATUS(same, Status::Passed);
        QVERIFY(same.variant == "coalesced" && same.source.starts_with("my.cl@"));

        std::ignore = folder.write("my.cl", text + "oops\n");
        const Result broken = parseResultsCsv(run(command).output).at(0);
        VERIFY_CONTAINS(broken.message, fmt::format("my.cl:{}:", std::ranges::count(text, '\n') + 1));
        QVERIFY(broken.source != same.source);
        QCOMPARE(run("source square best").status, 2);
    }

    void eachBadKernelCostsOneRow() {
        writeJob("#if MOOD == 1\n for (volatile global int* p = y;; *p = 1) {}\n#elif MOOD == 2\n *(volatile "
                 "global int*)8 = 1;\n"
                 "#elif MOOD == 3\n oops\n#endif\n y[i] = x[i];",
                 "1, 2, 3, 4");
        QCOMPARE(run("run k.toml --timeout 6 --samples 1 --csv k.csv").status, 1);
        std::vector<Status> statuses;
        std::ranges::transform(readResultsCsv(folder.path("k.csv")), std::back_inserter(statuses),
                               &Result::status);
        QVERIFY(statuses ==
                (std::vector{Status::TimedOut, Status::Crashed, Status::BuildFailed, Status::Unchecked}));
    }

    void aJobThatDoesNotFitItsKernelIsBadInput() {
        writeJob("", "1, 2");
        std::ignore = folder.write("k.cl", "kernel void k(global float* x, global int* y) {}");
        QStringList commands{"run k.toml", "tune k.toml"};
        if (hasSimulator) {
            commands.append("check k.toml");
        }
        for (const QString& command : commands) {
            const Outcome outcome = run(command);
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.errors, "k.toml: line 8: argument 1");
        }
    }

    void aSearchKeepsToItsBudgetAndResumes() {
        writeJob("y[i] = x[i];", "'1..5000:1'");
        const QString command = "tune k.toml --samples 1 --csv r.csv --resume --budget ";
        VERIFY_CONTAINS(run(command + "2").output, "tried 2 of at most 5,000 candidates");
        VERIFY_CONTAINS(run(command + "3").output, "tried 3 of at most 5,000 candidates");
        QCOMPARE(std::ranges::count_if(readResultsCsv(folder.path("r.csv")),
                                       [](const Result& row) {
                                           return row.tuning == TuningRole::Candidate ||
                                                  row.tuning == TuningRole::Dropped;
                                       }),
                 3);
        QCOMPARE(run(command + "soon").status, 2);
    }

    void aT1FileRunsAndIsTunedWithinItsBudget() {
        const QString job = " \"" RESOURCES "/examples/t1/scale.json\" --samples 1 ";
        const QString one = "run" + job + "--set GROUP=64 --set WORK=2 --csv -";
        const std::vector<Result> rows = parseResultsCsv(run(one).output);
        QCOMPARE(rows.size(), 1U);
        VERIFY_STATUS(rows[0], Status::Passed);
        QVERIFY(rows[0].isFromJobFile);
        std::ignore =
            folder.write("idle.cl", "kernel void scale(global float* x, global float* y, float a, int n) {}");
        VERIFY_STATUS(parseResultsCsv(run(one + " --source idle.cl").output).at(0), Status::Mismatch);
        VERIFY_CONTAINS(run("tune" + job).output, "tried 6 of 14 candidates");
        VERIFY_CONTAINS(run("tune" + job + "--budget 2").output, "tried 2 of 14 candidates");
    }

    void aTunedHeaderCompilesWithItsKernel() {
        // Each size has one candidate that builds, so the winners do not depend on any time.
        const auto jobWith = [](const std::string& settings, const char* type) {
            return fmt::format("schema = 2\n{}\n[buffers.y]\ntype = '{}'\ncount = 'n'\noutput = true\n"
                               "[[launches]]\nkernel = 'k'\ngrid = 'n'\narguments = ['y']\n",
                               settings, type);
        };
        std::ignore = folder.write("k.cl", "kernel void k(global T* y) { y[get_global_id(0)] = STEP; }\n");
        std::ignore = folder.write("k.toml", jobWith("source = 'k.cl'\nconstraints = ['n == 16 * STEP']\n"
                                                     "[sizes]\nn = [16, 32]\n"
                                                     "[parameters]\nSTEP = [1, 2]\nT = ['f32']",
                                                     "T"));
        const Outcome tuned = run("tune k.toml --samples 1 --header tuned.h");
        QCOMPARE(tuned.status, 0);
        VERIFY_CONTAINS(tuned.output, "To build it: -DSTEP=2 -DT=float\n");
        VERIFY_CONTAINS(tuned.output, "No candidate was measured at every size");

        std::ignore = folder.write("use.cl", "#include \"tuned.h\"\n#include \"k.cl\"\n"
                                             "#if STEP != 2\n#error wrong\n#endif\n");
        for (const auto& [size, status] :
             {std::pair(32, Status::Unchecked), {16, Status::BuildFailed}, {48, Status::BuildFailed}}) {
            std::ignore = folder.write(
                "use.toml", jobWith(fmt::format("source = 'use.cl'\noptions = '-DTUNED_n={}'", size), "f32"));
            VERIFY_STATUS(parseResultsCsv(run("run use.toml --size 32 --samples 1 --csv -").output).at(0),
                          status);
        }
        VERIFY_CONTAINS(run("tune k.toml --header k.cl").errors, "would replace the input");
        VERIFY_CONTAINS(run("tune k.toml --header use.toml").errors, "is not a tuning header");
        VERIFY_CONTAINS(run("tune --case copy --header a.h").errors, "for a built-in case");
    }

    void aKernelThatIsNotThereIsBadInput() {
        writeJob("");
        std::ignore = folder.write("k.cl", "kernel void other(global int* x, global int* y) {}");
        const Outcome outcome = run("run k.toml");
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, "k.toml: line 2: the source has no kernel named \"k\"; it has other");
        VERIFY_CONTAINS(run("run --source k.cl").errors, "give --case and --variant");
    }

    void printfComesOnceAndIsCapped() {
        writeJob("if (i % 64 == 0) printf(\"hello from %d, at some length\\n\", (int)i);");
        const std::string once = run("run k.toml --samples 9").errors;
        QCOMPARE(QString::fromStdString(once).count("hello from 0"), 1);
        const std::string flood = run("run k.toml --samples 1 --size 1M").errors;
        VERIFY_CONTAINS(flood, "left out");
        QVERIFY(flood.size() < 70'000);
    }

    void checkNamesEachFaultByItsLine_data() {
        QTest::addColumn<QString>("body");
        QTest::newRow("k.cl:3: data race in local memory, with line 4")
            << "shared[l] = x[i];\ny[i] = shared[15 - l];";
        QTest::newRow("k.cl:3: data race in global memory") << "y[0] = i;";
        QTest::newRow("k.cl:4: out-of-bounds write") << "\ny[i + 1] = 0;";
        QTest::newRow("k.cl:3: out-of-bounds read") << "y[i] = x[i + 1];";
        QTest::newRow("k.cl:3: divergent barrier") << "if (l < 3) barrier(CLK_LOCAL_MEM_FENCE);";
        QTest::newRow("k.cl:3:1: error") << "oops;";
        QTest::newRow("k.cl:3: uninitialised value") << "y[i] += x[i];";
    }

    void checkNamesEachFaultByItsLine() {
        SKIP_WITHOUT_SIMULATOR();
        QFETCH(QString, body);
        writeJob(body.toStdString(), "1, 2");
        const Outcome outcome = run("check k.toml");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(QString::fromStdString(outcome.output).count(QTest::currentDataTag()), 1);
    }

    void checkConfirmsAFindingAtTheJobsOwnSize() {
        SKIP_WITHOUT_SIMULATOR();
        writeJob("__builtin_assume(l < 16); y[i] = x[MOOD - 1];", "8192");
        std::string job = folder.read("k.toml");
        std::ignore = folder.write("k.toml", job.replace(job.find("64"), 2, "8192"));
        VERIFY_CONTAINS(run("check k.toml").output, "No races");
        std::ignore = folder.write("k.toml", job.replace(job.find("8192"), 4, "'16M'"));
        VERIFY_CONTAINS(run("check k.toml").output, "This was found at n=4096, lowered from n=16777216");
    }

    void aSecondRunOnOneFileIsRefused() {
        writeJob("y[i] = 0;");
        QProcess first;
        start(first, "run k.toml --duration 60 --csv both.csv --resume");
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(QString::fromStdString(folder.path("both.csv"))), patienceMs);
        const Outcome second = run("run k.toml --size 32 --csv both.csv --resume");
        first.kill();
        first.waitForFinished();
        VERIFY_CONTAINS(second.errors, "another run is writing both.csv");
        QCOMPARE(run("run k.toml --samples 1 --csv both.csv --resume").status, 0);
    }

    void checkCountsOperations() {
        SKIP_WITHOUT_SIMULATOR();
        writeJob("shared[l] = x[i] + x[0]; barrier(CLK_LOCAL_MEM_FENCE); y[i] = 0; if (l < 8) "
                 "atomic_inc(shared);");
        const Outcome outcome = run("check k.toml");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "2 global loads, 1 global stores, 0 global atomics, 0 local loads, 1 "
                                        "local stores, 0.5 local atomics, 1 barriers");
        QCOMPARE(run("check --case reduce --variant sequential --size 600").status, 0);
    }

    void whatNeedsTheSimulatorSaysHowToGetIt() {
        writeJob("y[i] = x[i];");
        const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
        qputenv("PATH", folder.path("").c_str());
        for (const char* command : {"check k.toml", "lines k.toml", "grade k.cl"}) {
            const Outcome outcome = run(command);
            QVERIFY(outcome.status != 0);
            VERIFY_CONTAINS(outcome.errors, "apt install oclgrind");
            VERIFY_CONTAINS(outcome.errors, "archive");
        }
    }

    void aDraftedJobRunsAndTunes() {
        writeJob("y[i] = x[i] * MOOD / MOOD;");
        VERIFY_CONTAINS(run("job k.cl").errors, "--set");
        std::ignore = folder.write("drafted.toml", run("job k.cl --set MOOD=1,2").output);
        const Outcome tuned = run("tune drafted.toml --size 1K --samples 6 --json t.json");
        QCOMPARE(tuned.status, 0);
        VERIFY_CONTAINS(tuned.output, "To run it: kernelscope-cli run drafted.toml --set MOOD=");
        QCOMPARE(readResultsFile(folder.path("t.json")).rows.back().build->userSource, folder.read("k.cl"));
    }
};

KERNELSCOPE_SUITE(OwnKernelsTest)
#include "own_kernels_test.moc"
