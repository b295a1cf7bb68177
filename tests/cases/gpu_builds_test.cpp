// Compiles, without running them, the parts of the kernels that only a GPU's plan turns on.

#include "cases/catalogue.hpp"
#include "cases/planner.hpp"
#include "cases/probes.hpp"
#include "support/support.hpp"

#include <QProcess>
#include <QStandardPaths>

using namespace kernelscope;
using namespace kernelscope::test;

class GpuBuildsTest : public QObject {
    Q_OBJECT

    Folder folder_;

    static DeviceInfo gpuWithSubGroups(std::uint64_t wave, const char* option) {
        DeviceInfo gpu = describedGpu();
        gpu.nvidiaMajor = 0;
        gpu.hasSubGroups = true;
        gpu.waveSize = wave;
        gpu.subGroupOption = option;
        return gpu;
    }

    using Kernel = std::tuple<const char*, const char*, ElementType>;

    /// One type for each width of the sums, and a float, whose scan takes another path.
    static std::vector<Kernel> kernelsWithWaves() {
        using enum ElementType;
        return {{"reduce", "wave", F32},       {"reduce", "wave", I64},      {"scan", "single-pass", I32},
                {"scan", "single-pass", F32},  {"scan", "single-pass", I64}, {"compact", "single-pass", I32},
                {"compact", "single-pass", U8}};
    }

    /// `command` is for a shell. It finds the source in k.cl, and the build options in $OPTIONS.
    void compileAll(const DeviceInfo& gpu, const char* define, const QString& command,
                    const std::vector<Kernel>& kernels = kernelsWithWaves()) {
        for (const auto& [name, variant, type] : kernels) {
            compile(planWorkload(quickJob(name, variant, type, 16 * MiB).builtIn(), gpu), define, command);
        }
    }

    void compile(const LaunchPlan& plan, const char* define, const QString& command) {
        VERIFY_CONTAINS(plan.source, fmt::format("#define {} 1", define));
        std::ignore = folder_.write("k.cl", plan.source);
        qputenv("OPTIONS", plan.buildOptions.c_str());
        QProcess shell;
        shell.setWorkingDirectory(QString::fromStdString(folder_.path("")));
        shell.setProcessChannelMode(QProcess::MergedChannels);
        shell.start("sh", {"-c", command});
        QVERIFY(shell.waitForFinished(patienceMs));
        QVERIFY2(shell.exitCode() == 0, shell.readAll().constData());
    }

    /// Clang passes inline PTX on unread, so NVIDIA's assembler has to check it. Clang knows no 64-bit
    /// atomics on this target.
    static QString ptxCommandFor(const char* architecture) {
        return QString("clang-19 -target nvptx64-nvidia-nvcl -march=%1 -Xclang -target-feature -Xclang "
                       "+ptx80 -fasm "
                       "-Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc "
                       "'-Datom_inc(p)=__sync_fetch_and_add(p,1)' -w -O1 -S k.cl -o k.ptx && ptxas -arch=%1 "
                       "k.ptx")
            .arg(architecture);
    }

private slots:
    void initTestCase() {
        for (const QString program : {"clang-19", "ptxas", "ocloc"}) {
            if (QStandardPaths::findExecutable(program).isEmpty()) {
                QVERIFY2(qEnvironmentVariableIsEmpty("KERNELSCOPE_TEST_SERVERS"), qPrintable(program));
                QSKIP(qPrintable(program + " is not installed"));
            }
        }
    }

    void inlinePtxForNvidia() {
        std::vector kernels = kernelsWithWaves();
        kernels.emplace_back("histogram", "branchless", ElementType::U16);
        compileAll(describedGpu(), "WAVES_IN_PTX", ptxCommandFor("sm_90"), kernels);
    }

    // Turing has neither the instruction that sums a wave nor the one that prefetches a tile.
    void inlinePtxForAnOlderNvidia() {
        DeviceInfo gpu = describedGpu();
        gpu.nvidiaMajor = 7;
        compileAll(gpu, "WAVES_IN_PTX", ptxCommandFor("sm_75"), {{"scan", "single-pass", ElementType::I32}});
    }

    void halvesInPtxForThePortrait() {
        const DeviceInfo gpu = describedGpu();
        compile(planWorkload(BuiltInWorkload{.problem = rateProblem(gpu, ElementType::F16, /*work=*/1),
                                             .variantIsAutomatic = true},
                             gpu),
                "HALVES_IN_PTX", ptxCommandFor("sm_75"));
    }

    void subGroupsForAmd() {
        for (const auto& [target, wave] : {std::pair("gfx1030", 32U), {"gfx90a", 64U}}) {
            compileAll(gpuWithSubGroups(wave, "-cl-std=CL2.0"), "WAVES_IN_SUB_GROUPS",
                       QString("clang-19 -target amdgcn-amd-amdhsa -mcpu=%1 -nogpulib $OPTIONS -O1 -c k.cl")
                           .arg(target));
        }
    }

    void subGroupsForIntel() {
        DeviceInfo gpu = gpuWithSubGroups(16, "");
        gpu.canRequireWaveSize = true;
        compileAll(gpu, "REQUIRES_WAVE_SIZE", "ocloc compile -device tgllp -options \"$OPTIONS\" -file k.cl");
    }
};

KERNELSCOPE_SUITE(GpuBuildsTest)
#include "gpu_builds_test.moc"
