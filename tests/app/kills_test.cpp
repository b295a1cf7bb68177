// The three programs, killed at seeded moments: 200 in a thorough run, and else 20.

#include "formats/results_csv.hpp"
#include "runs/journal.hpp"
#include "support/cli_fixture.hpp"
#include "support/sample.hpp"

#include <QDir>

#include <csignal>
#include <unistd.h>

using namespace kernelscope;
using namespace kernelscope::test;

class KillsTest : public CliFixture {
    Q_OBJECT

    static constexpr auto manyJobs =
        "--device 0 --case copy --variant coalesced --size 1..9000:1 --samples 1 --cache warm";

    std::mt19937 random_{20261225};
    const int rounds_ = isThorough() ? 10 : 1;

    [[nodiscard]] std::ptrdiff_t lineCount(const std::string& name) const {
        return std::ranges::count(folder.read(name), '\n');
    }

    /// Every fourth kill comes during the start, and the others shortly after some more rows.
    void waitForAMoment(const std::string& csv, int kill) {
        const std::ptrdiff_t wanted = lineCount(csv) + 2;
        if (kill % 4 == 0) {
            QTest::qWait(static_cast<int>(random_() % 400));
            return;
        }
        QVERIFY(QTest::qWaitFor([&] { return lineCount(csv) >= wanted; }, patienceMs));
        QTest::qWait(static_cast<int>(random_() % 30));
    }

    void killAndWait(QProcess& process) const {
        process.kill();
        QVERIFY(process.waitForFinished(patienceMs));
        QTRY_VERIFY_WITH_TIMEOUT(folder.workersOfThisHome().empty(), 20'000);
    }

    [[nodiscard]] std::vector<Result> rowsIn(const std::string& csv) const {
        return folder.read(csv).empty() ? std::vector<Result>() : readResultsCsv(folder.path(csv));
    }

private slots:
    void initTestCase() { useFaultyDriver(""); }

    void aKilledWorkerCostsAtMostItsRow() {
        const int kills = 8 * rounds_;
        QProcess process;
        start(process, QString("run --csv w.csv ") + manyJobs);
        QVERIFY(QTest::qWaitFor([&] { return lineCount("w.csv") > 1; }, patienceMs));
        for (int kill = 0; kill < kills;) {
            QTest::qWait(static_cast<int>(random_() % 300));
            for (const pid_t worker : folder.workersOfThisHome()) {
                kill += ::kill(worker, SIGKILL) == 0 ? 1 : 0;
            }
            QCOMPARE(process.state(), QProcess::Running);
        }
        const std::ptrdiff_t linesAtLastKill = lineCount("w.csv");
        QVERIFY(QTest::qWaitFor([&] { return lineCount("w.csv") > linesAtLastKill + 3; }, patienceMs));
        killAndWait(process);

        const std::vector<Result> rows = rowsIn("w.csv");
        for (std::size_t index = 0; index < rows.size(); ++index) {
            QCOMPARE(rows[index].size, index + 1);
            VERIFY_STATUS(rows[index], rows[index].gbPerS ? Status::Passed : Status::Crashed);
        }
        const auto crashed = std::ranges::count(rows, Status::Crashed, &Result::status);
        QVERIFY(crashed > 0 && crashed <= kills + 1);
        VERIFY_STATUS(rows.back(), Status::Passed);
    }

    void aTimeLimitThatEndsEveryProcessBlamesNoJob() {
        inChild = [] { setpgid(0, 0); };
        QProcess process;
        start(process, "run --csv limit.csv --case copy --size 1..99:1 --duration 1");
        inChild = {};
        QVERIFY(QTest::qWaitFor([&] { return lineCount("limit.csv") > 1; }, patienceMs));
        killpg(static_cast<pid_t>(process.processId()), SIGTERM);
        QVERIFY(process.waitForFinished(patienceMs));
        const std::vector<Result> rows = rowsIn("limit.csv");
        QVERIFY(std::ranges::none_of(rows, isFailure, &Result::status));
        VERIFY_STATUS(rows.back(), Status::Cancelled);
    }

    void aKilledCommandLineKeepsEveryRowThatItPrinted() {
        std::vector<Result> before;
        for (int kill = 0; kill < 7 * rounds_; ++kill) {
            QProcess process;
            start(process, QString("run --csv c.csv --resume ") + manyJobs);
            waitForAMoment("c.csv", kill);
            killAndWait(process);

            const std::vector<Result> rows = rowsIn("c.csv");
            QVERIFY(std::ssize(rows) >= std::ssize(before) + process.readAllStandardOutput().count("passed"));
            QVERIFY(std::equal(before.begin(), before.end(), rows.begin()));
            before = rows;
        }
        QVERIFY(std::ssize(before) > 7 * rounds_);
        QCOMPARE(before.back().size, before.size());
    }

    void aKilledWindowHasEveryRowInItsJournal() {
        std::ptrdiff_t restored = 0;
        for (int kill = 0; kill < 5 * rounds_; ++kill) {
            QProcess process;
            std::ignore = folder.write("g.csv", "");
            start(process, QString("--run --csv g.csv ") + manyJobs, "kernelscope");
            waitForAMoment("g.csv", kill);
            killAndWait(process);

            ResultsFile kept;
            for (const auto& journal : Journal::leftBehind(recoveryFolder("journals"))) {
                kept = journal->read();
                journal->discard();
            }
            const std::vector<Result> rows = rowsIn("g.csv");
            QVERIFY(kept.rows.size() >= rows.size());
            for (std::size_t index = 0; index < rows.size(); ++index) {
                QCOMPARE(resultsCsvRow(kept.rows[index]), resultsCsvRow(rows[index]));
            }
            restored += std::ssize(kept.rows);
        }
        QVERIFY(2 * restored >= 5 * rounds_);
    }
};

KERNELSCOPE_SUITE(KillsTest)
#include "kills_test.moc"
