// What stands for a whole run or device: its short name, its representative row, and its overview.

#include "analysis/device_names.hpp"
#include "analysis/overview.hpp"
#include "analysis/representative_rows.hpp"
#include "support/support.hpp"

#include <numeric>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

Result atRate(const char* caseName, std::uint64_t size, double gbPerS) {
    return {.caseName = caseName,
            .size = size,
            .medianUs = static_cast<double>(size) / gbPerS,
            .gbPerS = gbPerS,
            .percentOfCopy = gbPerS / 10,
            .status = Status::Passed};
}

std::vector<std::size_t> indicesOf(const std::deque<Result>& rows) {
    std::vector<std::size_t> indices(rows.size());
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

} // namespace

class SummingUpTest : public QObject {
    Q_OBJECT

private slots:
    void namesLoseOnlyWhatDriversAdd() {
        for (const auto& [name, expected] :
             {std::pair("pthread-skylake-avx512-Intel(R) Xeon(R) CPU @ 2.10GHz", "Intel Xeon (PoCL)"),
              {"NVIDIA H100 80GB HBM3", "NVIDIA H100"},
              {"NVIDIA GeForce RTX 4090", "NVIDIA RTX 4090"},
              {"cpu-haswell-AMD Ryzen 7 5800X 8-Core Processor", "AMD Ryzen 7 5800X (PoCL)"},
              {"basic-haswell-AMD EPYC", "One thread of AMD EPYC (PoCL)"},
              {"llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe"},
              {"gfx90a:sramecc+:xnack-", "gfx90a:sramecc+:xnack-"},
              {"CPU", "CPU"},
              {"", ""}}) {
            QCOMPARE(shortDeviceName(name), expected);
        }
    }

    void aFailureTellsMoreThanASpeedAndAWinnerMoreThanBoth() {
        std::deque rows{atRate("a", 10, 900), atRate("b", 99, 5), atRate("c", 99, 7)};
        QCOMPARE(representativeRow(rows, indicesOf(rows)), 2U);
        rows[0].status = Status::Mismatch;
        QCOMPARE(representativeRow(rows, indicesOf(rows)), 0U);
        rows[1].tuning = TuningRole::Winner;
        QCOMPARE(representativeRow(rows, indicesOf(rows)), 1U);
        QVERIFY(!representativeRow(rows, {}));
    }

    void onlyTheSameProblemIsACounterpart() {
        std::deque rows{atRate("a", 10, 1), atRate("b", 99, 1), atRate("a", 99, 1)};
        QCOMPARE(counterpartOf(atRate("a", 99, 2), rows, indicesOf(rows), false), 2U);
        rows[1].device = rows[2].device = "another";
        QVERIFY(!counterpartOf(atRate("a", 99, 2), rows, indicesOf(rows), true));
        rows[2].status = Status::Mismatch;
        QVERIFY(!counterpartOf(atRate("a", 99, 2), rows, indicesOf(rows), false));
    }

    void anOverviewFollowsTheRates() {
        std::deque rows{atRate("scan", KiB, 3), atRate("scan", MiB, 500), atRate("scan", GiB, 900),
                        atRate("square", GiB, 1000)};
        std::vector<Note> findings =
            overviewOf(rows, indicesOf(rows), {.copyGbPerS = 1000, .uploadGbPerS = 20});
        QCOMPARE(findings.at(0).headline, "Large inputs run at the speed of memory");
        VERIFY_CONTAINS(findings.at(0).text, "from 90% (scan) to 100% (square)");
        VERIFY_CONTAINS(findings.at(1).text, "about 2^20 elements");
        VERIFY_CONTAINS(findings.at(2).text, "50 times as fast");

        rows = {atRate("scan", GiB, 300)};
        findings = overviewOf(rows, indicesOf(rows), {});
        QVERIFY(findings.size() == 1 && findings[0].headline == "Memory is not the only limit");
        rows[0].status = Status::Mismatch;
        QVERIFY(overviewOf(rows, indicesOf(rows), {}).empty());
    }
};

KERNELSCOPE_SUITE(SummingUpTest)
#include "summing_up_test.moc"
