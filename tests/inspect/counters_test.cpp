// The way to NVIDIA's counters, without a GPU. The samples are what Nsight Compute 2025.3 printed on an H100.

#include "formats/files.hpp"
#include "inspect/counters/cuda_translation.hpp"
#include "inspect/counters/ncu_tables.hpp"
#include "inspect/counters/nsight_compute.hpp"
#include "inspect/counters/ptx_for_cuda.hpp"
#include "inspect/lines/line_findings.hpp"
#include "inspect/lines/line_words.hpp"
#include "support/support.hpp"

#include <QScopeGuard>

using namespace kernelscope;
using namespace kernelscope::test;

class CountersTest : public QObject {
    Q_OBJECT

    static std::string sample(const std::string& name) { return readTextFile(SAMPLES "/" + name, MiB); }

    static const LineCost& lineOf(const LineCosts& costs, const char* file, std::uint64_t number) {
        return *std::ranges::find_if(costs.lines, [&](const LineCost& each) {
            return each.place.file.ends_with(file) && each.place.line == number;
        });
    }

private slots:
    void eachLaunchHasItsLinesAndCounters() {
        const std::vector<LaunchLines> launches = readNcuSourcePage(sample("ncu/heat-source.csv"));
        QVERIFY(launches.size() == 2 && launches[0].kernel == "diffuse" && launches[1].kernel == "hottest");
        LineCosts costs;
        costs.add(launches[0].lines, 1);
        const LineCost& neighbours = lineOf(costs, "heat.cl", 11);
        QCOMPARE(describeAccess(neighbours.accesses.at(0)),
                 "reads global memory: 8 sectors a request, ideal 4");
        QCOMPARE(neighbours.accesses.at(0).requests, 2.0 * 1024 * 1024 / 32);
        QCOMPARE(stallsOf({&neighbours, 1}).front().reason, "global memory");

        const std::vector<LaunchCounters> counters = readNcuRawPage(sample("ncu/heat-raw.csv"));
        QCOMPARE(counters.size(), 2U);
        QVERIFY(std::abs(counters[0].timeUs - 12.7) < 0.1 && counters[0].registers == 18 &&
                counters[0].occupancyLimit.empty());
        QVERIFY(std::abs(counters[0].readBytes / (4 * 1024 * 1024) - 1) < 0.01);
    }

    void wavesThatAPredicateTurnsOffMakeNoRequest() {
        LineCosts costs{.launches = {{.groups = 65536, .groupSize = 256}}};
        costs.add(readNcuSourcePage(sample("ncu/reduce-interleaved-source.csv")).at(0).lines, 1);
        const LineCost& adding = lineOf(costs, "interleaved.cl", 14);
        QCOMPARE(adding.accesses.back().requests, 47.0 * 65536);
        QCOMPARE(std::round(100 * costs.activeShare(adding)), 17.0);
        QVERIFY(findingsOf(costs).front().kind == Flaw::Divergence &&
                findingsOf(costs).front().place == adding.place);
    }

    void anRtx50HasOtherNamesForItsTraffic() {
        VERIFY_CONTAINS(ncuMetricsFor(10), "dram__bytes_read.sum,dram__bytes_write.sum");
        VERIFY_CONTAINS(ncuMetricsFor(12), "dram__bytes_op_read.sum,dram__bytes_op_write.sum");
        const std::string page = sample("ncu/heat-raw.csv");
        const QString renamed = QString::fromStdString(page).replace("dram__bytes_", "dram__bytes_op_");
        const LaunchCounters expected = readNcuRawPage(page).at(0);
        const LaunchCounters read = readNcuRawPage(renamed.toStdString()).at(0);
        QVERIFY(read.readBytes > 0);
        QCOMPARE(read.readBytes, expected.readBytes);
        QCOMPARE(read.writtenBytes, expected.writtenBytes);
    }

    void aMissingColumnIsNamed() {
        const QString text =
            QString::fromStdString(sample("ncu/heat-raw.csv")).replace("dram__bytes_read", "other");
        VERIFY_CONTAINS(thrownBy<Unsupported>([&] { readNcuRawPage(text.toStdString()); }),
                        "dram__bytes_read.sum");
    }

    void ptxLosesWhatOnlyOpenclProvides() {
        const std::string ptx = sample("fuzz/ptx/kernels.ptx");
        const std::string changed = ptxForCuda(ptx, "k", {0, 77, 0}, 32);
        for (const char* part : {"%r1, 77;", "%r2, 0;", "%r3, %nctaid.y;", "kernelscope_constant[32]",
                                 "kernelscope_constant; add.u64 %rd2,", "kernelscope_local; add.u64 %rd3,"}) {
            VERIFY_CONTAINS(changed, part);
        }
        QVERIFY(changed.find("inlined_at") == std::string::npos &&
                changed.find("add.u64 %rd1") == std::string::npos);
        VERIFY_CONTAINS(thrownBy<Unsupported>([&] { parametersInPtx(ptx, "picture"); }), "takes an image");
    }

    void argumentsBecomePositionsAndOffsets() {
        using Role = PlannedBuffer::Role;
        const LaunchPlan plan{.buffers = {{"out", Role::Output, ElementType::F32, 100},
                                          {"weights", Role::Input, ElementType::F32, 8}}};
        const BlockLayout layout(plan, std::array<std::uint64_t, 2>{GiB + 512, GiB});
        const std::array<Step, 1> steps{
            Launch{"k", {128, 4}, {BufferUse{0, 3}, BufferId{1}, LocalMemory{40}}, Extent{64, 2}}};
        const CudaRun::Step step =
            translateToCuda(plan, layout, steps, sample("fuzz/ptx/kernels.ptx")).steps.at(0);
        QVERIFY(step.groups == (std::array<quint32, 3>{2, 2, 1}) && step.localBytes == 40);
        QCOMPARE(step.arguments.at(0).position, 512 + guardBytes + 12);
        QVERIFY(step.constants.at(0).position == 2 * MiB && step.constants.at(0).bytes == 32);
    }

    void nsightComputeLeavesTheClocksAndSaysWhatItLacks() {
        const Folder folder;
        const std::string script = folder.write("ncu", R"(#!/bin/sh
[ "$1" = --help ] && read -r help <"$0.help" && echo "$help" && exit
echo "$@" >"$0.words"
echo ==ERROR== ERR_NVGPUCTRPERM
exit 1
)");
        QFile::setPermissions(QString::fromStdString(script), QFile::ReadOwner | QFile::ExeOwner);
        const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
        qputenv("PATH", QByteArray::fromStdString(folder.path("")));
        // The second is a version before 2023.1.
        for (const auto& [help, start] :
             {std::pair("--config-file arg\n", "--config-file off --clock-control none"),
              {"--mode arg\n", "--clock-control none"}}) {
            std::ignore = folder.write("ncu.help", help);
            VERIFY_CONTAINS(
                thrownBy<Unsupported>([] { profileWithNsightCompute({}, "report", {"program"}); }),
                "no permission");
            QVERIFY2(folder.read("ncu.words").starts_with(start), folder.read("ncu.words").c_str());
        }
    }
};

KERNELSCOPE_SUITE(CountersTest)
#include "counters_test.moc"
