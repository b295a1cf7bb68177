// Sweeping, tuning, explaining, comparing and resuming on the command line.

#include "formats/results_csv.hpp"
#include "formats/results_file.hpp"
#include "support/cli_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class InvestigateTest : public CliFixture {
    Q_OBJECT

    [[nodiscard]] QJsonObject jsonIn(const char* name) const {
        return QJsonDocument::fromJson(QByteArray::fromStdString(folder.read(name))).object();
    }

private slots:
    void aSweepIsCountedFirstAndAHugeOneRefused() {
        const Outcome swept =
            run("run --case square --variant coalesced --size 999 --group 8,16 --items 1..3:1 --samples 1");
        VERIFY_CONTAINS(swept.errors, "6 jobs to run");
        VERIFY_CONTAINS(swept.output, "Fastest on");
        for (const char* huge : {"run --group 1..1000:1 --items 1..1000:1", "run --size 1..2^40:1",
                                 "tune --group 1..999:1 --items 1..99:1"}) {
            const Outcome refused = run(huge);
            QCOMPARE(refused.status, 2);
            VERIFY_CONTAINS(refused.errors, "the limit is 100000");
        }
    }

    void theWinnerIsSavedKeptUsedAndForgotten() {
        const Outcome tuned =
            run("tune --case square --variant coalesced --size 4K --group 16,32,1M --items 2 --samples 6 "
                "--csv t.csv --t4 t4.json --save best.dispatch --keep");
        QCOMPARE(tuned.status, 0);
        VERIFY_CONTAINS(tuned.output, "tried 2 of 2 candidates");
        const std::vector<Result> rows = readResultsCsv(folder.path("t.csv"));
        QCOMPARE(std::ranges::count(rows, Status::Unsupported, &Result::status), 1);
        QCOMPARE(rows.back().tuning, TuningRole::Winner);
        const QJsonArray t4 = jsonIn("t4.json")["results"].toArray();
        QCOMPARE(t4.size(), 3);
        QCOMPARE(t4[2]["invalidity"], "constraints");
        QCOMPARE(t4[0]["configuration"]["items"], 2);

        const auto launched = [&](const QString& options) {
            return parseResultsCsv(run("run --size 4K --samples 1 --csv - " + options).output).at(0);
        };
        const std::string shape = rows.back().variant + rows.back().dispatchText();
        for (const Result& row : {launched("--dispatch best.dispatch"), launched("--case square")}) {
            QCOMPARE(row.variant + row.dispatchText(), shape);
        }
        VERIFY_CONTAINS(launched("--case square").message, "tuning");
        QCOMPARE(launched("--case square --no-tunings").tuning, std::nullopt);
        VERIFY_CONTAINS(run("tunings").output, "1: square f32 2^12");
        QCOMPARE(run("tunings --forget 1").status, 0);
        QCOMPARE(launched("--case square").tuning, std::nullopt);
    }

    void tuningFailsIfAnySizeHasNoWinner() {
        // The second size does not fit in the device's memory, which is no failure of a job.
        const Outcome tuned =
            run("tune --case copy --variant coalesced --size 9,1G --group 1 --items 1 --samples 1");
        VERIFY_CONTAINS(tuned.output, "Winner: coalesced");
        VERIFY_CONTAINS(tuned.errors, "passed, 1 unsupported\n");
        QCOMPARE(tuned.status, 1);
    }

    void tuningSkipsWhatCrashesHangsOrIsWrong() {
        std::ignore =
            folder.write("moody.cl", R"(kernel void transform(global T* in, global T* out, ulong n) {
            if (GROUP_X == 8) *(volatile global T*)8 = 1;
            if (GROUP_X == 16) for (volatile global T* p = out;; *p = 1) {}
            size_t i = get_global_id(0);
            if (i < n && GROUP_X != 32) out[i] = in[i] * in[i]; })");
        const Outcome tuned = run("tune --case square --variant coalesced --source moody.cl --size 999 "
                                  "--group 8..64 --items 1 --timeout 6 --samples 6");
        VERIFY_CONTAINS(tuned.output, "Winner: coalesced, grid 1024, group 64");
        VERIFY_CONTAINS(tuned.errors, "1 mismatch, 1 timed_out, 1 crashed");
    }

    void jsonHoldsWhatExplainAndTheTraceShow() {
        QCOMPARE(
            run("run --case reduce --variant coarsened --size 9999 --samples 7 --json r.json --trace t.json")
                .status,
            0);
        const Result row = readResultsFile(folder.path("r.json")).rows.at(0);
        QCOMPARE(row.timing->samplesUs.size(), 7U);
        QCOMPARE(row.timing->launches.size(), 2U);
        QVERIFY(std::abs(row.timing->launches.back().endUs() - row.medianUs.value_or(0)) < 0.01);
        if (row.driver.starts_with("6.0")) {
            QEXPECT_FAIL("", "PoCL 6.0 does not count a kernel's own local arrays", Continue);
        }
        QVERIFY(row.build->kernels.at(0).localBytes >= 1024);

        const std::string explained = run("explain r.json").output;
        for (const char* part : {"upload", "finish", "download", "7 samples", "local memory"}) {
            VERIFY_CONTAINS(explained, part);
        }
        VERIFY_CONTAINS(run("explain r.json --show source").output, "#define GROUP_X 256");
        QStringList names;
        for (const QJsonValue event : jsonIn("t.json")["traceEvents"].toArray()) {
            names += event["ph"] == "X" && event["cat"] != "gap" ? QStringList(event["name"].toString())
                                                                 : QStringList();
        }
        QCOMPARE(names.join(' '), "upload reduce finish download");
        QCOMPARE(run("run --size 1 --json t.json").status, 2);
    }

    void aSummaryHasEveryRate() {
        QCOMPARE(run("summary --json s.json").status, 0);
        const DeviceRates rates = readResultsFile(folder.path("s.json")).summaries.at(0)->rates;
        for (const RateSpec& spec : rateSpecs()) {
            QVERIFY2(rates.*spec.member > 0, spec.name);
        }
    }

    void compareGatesOnRegressions() {
        const std::string header = "device,case,type,size,status,median_us,ci_low_us,ci_high_us\n";
        const auto compare = [&](const std::string& row, const QString& options = "") {
            std::ignore = folder.write(
                "old.csv", header + "d,scan,i32,1,passed,100,99,101\nd,scan,i32,2,passed,1,1,1\n");
            std::ignore = folder.write("new.csv", header + row);
            return run("compare old.csv new.csv " + options, false);
        };
        const Outcome slower = compare("d,scan,i32,1,passed,110,109,111\n");
        QCOMPARE(slower.status, 1);
        VERIFY_CONTAINS(slower.output, "+10.0");
        VERIFY_CONTAINS(slower.output, "only in old");
        QCOMPARE(compare("d,scan,i32,1,passed,110,109,111\n", "--threshold 15%").status, 0);
        QCOMPARE(compare("d,scan,i32,1,mismatch,,,\n").status, 1);
        QCOMPARE(compare("d,scan,i32,3,passed,1,1,1\n").status, 2);
        QCOMPARE(compare("", "--threshold nan").status, 2);
    }

    void resumeGoesOnFromWhereverTheFileEnds() {
        const QString command =
            "run --case copy --size 1..8 --grid 1000 --samples 1 --comment \"a,\nb\" --csv r.csv --resume";
        QCOMPARE(run(command).status, 0);
        const std::string whole = folder.read("r.csv");
        const std::size_t header = whole.find('\n') + 1;
        for (const std::size_t length :
             {header / 2, header, whole.rfind("a,\n") + 3, whole.size() - 3, whole.size()}) {
            const std::string cut = whole.substr(0, length);
            std::ignore = folder.write("r.csv", cut);
            QCOMPARE(run(command).status, 0);
            QVERIFY(folder.read("r.csv").starts_with(cut.substr(0, cut.rfind("\r\n") + 1)));
            std::vector<std::uint64_t> sizes;
            std::ranges::transform(readResultsCsv(folder.path("r.csv")), std::back_inserter(sizes),
                                   &Result::size);
            QVERIFY(sizes == (std::vector<std::uint64_t>{1, 2, 4, 8}));
        }
        QCOMPARE(run("run --resume").status, 2);
    }

    void resumeKeepsWhatASpreadsheetAdded() {
        std::ignore = folder.write(
            "s.csv", "My runs\nnote;device;case;type;size;status\nkeep me;other;scan;i32;1;passed\n");
        const QString command = "run --case copy --size 1 --samples 1 --csv s.csv --resume";
        QCOMPARE(run(command).status, 0);
        VERIFY_CONTAINS(run(command).errors, "0 jobs to run");
        VERIFY_CONTAINS(folder.read("s.csv"), "keep me;other");
        QVERIFY(readResultsCsv(folder.path("s.csv")).at(1).gbPerS > 0);
    }
};

KERNELSCOPE_SUITE(InvestigateTest)
#include "investigate_test.moc"
