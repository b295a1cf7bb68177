#include "formats/nvidia_log.hpp"
#include "formats/results_csv.hpp"
#include "runs/journal.hpp"
#include "support/support.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

ResultsFile sample() {
    Result row = Result::of(quickJob("scan", "padded", ElementType::I32, 9), describedGpu());
    row.status = Status::Passed;
    row.setTiming({{2, 0.125, 4}, {{"scan", 0, 1.5}, {"add", 1.75, 0.25}}}, 72);
    row.gbPerS = row.gelemPerS = 0.5;
    row.build =
        std::make_shared<Build>(Build{"// \"é\"\n", "-w", "log", "ptx", {{"scan", 64, 8, 79}, {"add"}}});
    RunRecord run = RunRecord::of(describedGpu(), "kernelscope-cli run");
    run.properties = {{"Driver", "1"}, {"Type", "GPU"}};
    run.rates = {.copyGbPerS = 3000.5, .gflops = 1e5};
    row.run = std::make_shared<RunRecord>(run);
    ResultsFile results{{row, row}, {row.run}};
    results.rows[0].seed = std::numeric_limits<std::uint64_t>::max();
    results.rows[1].fail(Status::Crashed, "=two\nlines");
    return results;
}

bool areAlike(const ResultsFile& one, const ResultsFile& other) {
    const auto pointToEqual = [](const auto& left, const auto& right) {
        return left && right ? *left == *right : left == right;
    };
    return std::ranges::equal(one.summaries, other.summaries, pointToEqual) &&
           std::ranges::equal(one.rows, other.rows, [&](const Result& left, const Result& right) {
               return resultsCsvRow(left) == resultsCsvRow(right) &&
                      pointToEqual(left.timing, right.timing) && pointToEqual(left.build, right.build) &&
                      pointToEqual(left.run, right.run);
           });
}

} // namespace

class ResultsJsonTest : public QObject {
    Q_OBJECT

    Folder folder_;

    ResultsFile reread(const std::string& text) {
        return readResultsFile(folder_.write("edited.json", text));
    }

private slots:
    void everythingComesBack() {
        const ResultsFile written = sample();
        writeResultsJson(folder_.path("r.json"), written);
        const ResultsFile read = readResultsFile(folder_.path("r.json"));
        QVERIFY(areAlike(read, written));
        QVERIFY(read.rows[0].build == read.rows[1].build);
    }

    void anotherProgramMayReformatIt() {
        ResultsFile written = sample();
        written.rows[0].seed = 1; // QJsonDocument holds 63 bits
        writeResultsJson(folder_.path("r.json"), written);
        const QJsonObject parsed =
            QJsonDocument::fromJson(QByteArray::fromStdString(folder_.read("r.json"))).object();
        QCOMPARE(parsed["results"][0]["samples_us"].toArray().size(), 3);
        QVERIFY(areAlike(reread("\xEF\xBB\xBF" + QJsonDocument(parsed).toJson().toStdString()), written));
    }

    void damageIsNamed() {
        const std::string head = "{\"format\":\"kernelscope-results\",";
        const std::string row = "\"results\":[{\"device\":\"d\",\"case\":\"c\",\"type\":\"i32\",\"size\":1,"
                                "\"status\":\"passed\",";
        VERIFY_CONTAINS(thrownBy([&] { reread(head + "\"schema\":2}"); }), "schema 2 is newer");
        VERIFY_CONTAINS(thrownBy([&] { reread(head + "\n\n" + row); }), "line 3");
        VERIFY_CONTAINS(thrownBy([&] { reread(head + row + "\"median_us\":\"fast\"}]}"); }),
                        "result 1: median_us");
        VERIFY_CONTAINS(thrownBy([&] { reread(head + row + "\"build\":0}]}"); }), "build 0");
        VERIFY_CONTAINS(thrownBy([&] { reread(head + "\"results\":[{\"size\":1}]}"); }), "no \"type\"");
        VERIFY_CONTAINS(thrownBy([&] { reread(head + "\"x\":" + std::string(100'000, '[')); }), "line 1");
    }

    void registersSurviveTheDriversCache() {
        qputenv("XDG_CACHE_HOME", folder_.path("cache").c_str());
        Build build{"source",
                    "",
                    "entry function 'b' Used 17 registers, entry function 'a' Used 79 registers",
                    "ptx",
                    {{"a"}, {"c"}}};
        QCOMPARE(withRegisters(build, "580").kernels[0].registers, 79U);
        QVERIFY(!withRegisters(build, "580").kernels[1].registers);
        build.log.clear();
        QCOMPARE(withRegisters(build, "580").kernels[0].registers, 79U);
        QVERIFY(!withRegisters(build, "590").kernels[0].registers);
    }

    void aJournalIsOfferedOnlyOnceItsOwnerIsGone() {
        const QString folder = QString::fromStdString(folder_.path("journals"));
        const ResultsFile written = sample();
        {
            Journal journal(folder);
            journal.append({{written.rows[0]}, written.summaries});
            journal.append({{written.rows[1]}, {}});
            QVERIFY(Journal::leftBehind(folder).empty());
        }
        QFile file(QDir(folder).entryInfoList({"*.jsonl"}).front().filePath());
        QVERIFY(file.open(QIODevice::Append | QIODevice::Unbuffered) &&
                file.write("{\"format\":\"kernel") > 0);
        const auto left = Journal::leftBehind(folder);
        QVERIFY(areAlike(left.at(0)->read(), written));
        left.at(0)->discard();
        QVERIFY(QDir(folder).isEmpty());
    }
};

KERNELSCOPE_SUITE(ResultsJsonTest)
#include "results_json_test.moc"
