// samples/formats-1 holds files as version 0.1 wrote them. They never change, and must always open.

#include "formats/data_file.hpp"
#include "formats/dispatch_file.hpp"
#include "formats/files.hpp"
#include "formats/results_csv.hpp"
#include "jobs/file/job_toml.hpp"
#include "runs/journal.hpp"
#include "search/tunings_file.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

std::string sample(const std::string& name) {
    return SAMPLES "/formats-1/" + name;
}

std::string textOfSample(const std::string& name) {
    return readTextFile(sample(name), MiB);
}

} // namespace

class CompatibilityTest : public QObject {
    Q_OBJECT

private slots:
    void results() {
        const ResultsFile csv = readResultsFile(sample("results.csv"));
        const ResultsFile json = readResultsFile(sample("results.json"));
        QCOMPARE(csv.rows.size(), 4U);
        QCOMPARE(csv.rows[0].medianUs, 16.1105);
        QCOMPARE(csv.rows[3].comment, "=größe, \"a\"");

        // Every cell survives: later columns may only be added behind.
        const std::vector<std::string> lines = split(textOfSample("results.csv"), '\n');
        for (std::size_t index = 0; index < csv.rows.size(); ++index) {
            QVERIFY(resultsCsvRow(csv.rows[index]).starts_with(lines.at(index + 1)));
            QCOMPARE(resultsCsvRow(json.rows.at(index)), resultsCsvRow(csv.rows[index]));
        }
        const Result& row = json.rows[2];
        QVERIFY(row.timing->samplesUs.size() == 6 && !row.timing->launches.empty() &&
                row.run->rates.copyGbPerS);
        VERIFY_CONTAINS(row.build->source, "#define BINS 256");
    }

    void journal() {
        const Folder folder;
        std::ignore = folder.write("old.jsonl", textOfSample("journal.jsonl"));
        const ResultsFile file = Journal::leftBehind(QString::fromStdString(folder.path(""))).at(0)->read();
        QCOMPARE(file.rows.size(), 2U);
        QVERIFY(file.rows[1].size == 2000 && file.rows[1].run == file.rows[0].run && file.rows[1].build);
    }

    void tuningsAndTheirDispatchFile() {
        QFile file(QString::fromStdString(sample("tunings.json")));
        openForReading(file, MiB);
        const KeptTuning tuning = readTunings(file).at(0);
        const DispatchFile winner = readDispatchFile(sample("winner.dispatch"));
        QVERIFY(winner.dispatch == (Dispatch{{1024}, {32}, 8}) && winner.items == 1U);
        QVERIFY(tuning.size == 1000 && tuning.dispatch.group == winner.dispatch.group);
        QCOMPARE(tuning.caseName + ':' + tuning.variant, winner.variant);
    }

    void jobFile() {
        const JobFile job = parseJobFile(textOfSample("job.toml"), "job.toml");
        QCOMPARE(job.parameters.at(0).values, (std::vector<std::string>{"1", "2"}));
        QVERIFY(job.launches.at(0).arguments.size() == 4 && job.buffers.at(1).role == BufferRole::Output);
    }

    void dump() {
        const HostArray sums = readDataFile(sample("output.npy"), "");
        QVERIFY(sums.type() == ElementType::I32 && sums.size() == 5);
        QVERIFY(sums.view().as<int>()[0] == 0 && std::ranges::is_sorted(sums.view().as<int>()));
    }

    void aNewerSchemaIsRefusedByName() {
        const Folder folder;
        const auto newer = [&](const std::string& name, const char* old, const char* replacement) {
            return folder.write(
                name, QString::fromStdString(textOfSample(name)).replace(old, replacement).toStdString());
        };
        const std::array<std::function<void()>, 5> readers{
            [&] { readResultsFile(newer("results.csv", "\n1,", "\n7,")); },
            [&] { readResultsFile(newer("results.json", "\"schema\":1", "\"schema\":7")); },
            [&] {
                parseJobFile(readTextFile(newer("job.toml", "schema = 1", "schema = 7\nnew_key = 1"), MiB),
                             "j");
            },
            [&] {
                newer("journal.jsonl", "\"schema\":1", "\"schema\":7");
                std::ignore = Journal::leftBehind(QString::fromStdString(folder.path(""))).at(0)->read();
            },
            [&] {
                QFile file(QString::fromStdString(newer("tunings.json", "\"schema\": 1", "\"schema\": 7")));
                openForReading(file, MiB);
                readTunings(file);
            }};
        for (const auto& read : readers) {
            VERIFY_CONTAINS(thrownBy(read), "schema 7 is newer");
        }
    }
};

KERNELSCOPE_SUITE(CompatibilityTest)
#include "compatibility_test.moc"
