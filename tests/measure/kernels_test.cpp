// Every built-in kernel against its reference. The environment narrows or widens the run:
//   KERNELSCOPE_TEST_DEVICE      a device selector
//   KERNELSCOPE_TEST_CASE        only this case
//   KERNELSCOPE_TEST_THOROUGH=1  every variant with every type and dispatch, and not only its share of them
//   KERNELSCOPE_TEST_THIRD       1, 2 or 3: everyVariantRuns takes only that third of the variants
//   KERNELSCOPE_TEST_REPEATS     how often the single-pass kernels are repeated
//   KERNELSCOPE_TEST_LARGE=1     also sizes past 2^32, which take 32 GiB on the device

#include "cases/catalogue.hpp"
#include "measure/runner.hpp"
#include "opencl/opencl_compute_device.hpp"
#include "plan/kernel_source.hpp"
#include "support/properties.hpp"
#include "support/sample.hpp"

#include <numeric>
#include <set>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

std::vector<const BuiltInCase*> chosenCases() {
    const std::string only = qEnvironmentVariable("KERNELSCOPE_TEST_CASE").toStdString();
    return only.empty() ? std::vector<const BuiltInCase*>(allCases().begin(), allCases().end())
                        : std::vector{&findCase(only)};
}

/// A single pass hands sums from tile to tile through two status boards, which swap after each launch.
bool isSinglePass(const LaunchPlan& plan) {
    const auto* launch = plan.steps.empty() ? nullptr : std::get_if<Launch>(&plan.steps.back());
    return launch != nullptr && std::ranges::any_of(launch->arguments, [](const Argument& argument) {
               return std::holds_alternative<Alternating>(argument);
           });
}

/// Only the build shows this limit.
bool exceedsKernelsLimit(const Result& row) {
    return row.status == Status::Unsupported &&
           row.message.find("CL_KERNEL_WORK_GROUP_SIZE") != std::string::npos;
}

} // namespace

class KernelsTest : public QObject {
    Q_OBJECT

    Device device_ = Device::select(qEnvironmentVariable("KERNELSCOPE_TEST_DEVICE").toStdString());
    Runner runner_{openclBackend(device_)};

    [[nodiscard]] std::optional<LaunchPlan> planOf(const Job& job) const {
        try {
            return planJob(job, device_.info());
        } catch (const Unsupported&) {
            return std::nullopt;
        }
    }

    /// One row for each variant that the device can run at all.
    void addVariants(const std::function<bool(const BuiltInCase&, const Variant&)>& isWanted = {}) const {
        QTest::addColumn<QString>("caseName");
        QTest::addColumn<QString>("variant");
        bool hasRow = false;
        for (const BuiltInCase* builtInCase : chosenCases()) {
            for (const Variant& variant : builtInCase->facts().variants) {
                if ((!isWanted || isWanted(*builtInCase, variant)) &&
                    planOf(quickJob(builtInCase->name(), variant.name, ElementType::I32, 1))) {
                    QTest::addRow("%s/%s", builtInCase->name().c_str(), variant.name.c_str())
                        << QString::fromStdString(builtInCase->name())
                        << QString::fromStdString(variant.name);
                    hasRow = true;
                }
            }
        }
        if (!hasRow) {
            QSKIP("no chosen variant is of this kind");
        }
    }

    void addVariantsOf(const char* caseName) const {
        addVariants(
            [=](const BuiltInCase& builtInCase, const Variant&) { return builtInCase.name() == caseName; });
    }

    void addSinglePassVariants() const {
        addVariants([this](const BuiltInCase& builtInCase, const Variant& variant) {
            const auto plan = planOf(quickJob(builtInCase.name(), variant.name, ElementType::I32, 1));
            return plan && isSinglePass(*plan);
        });
    }

    static Job rowJob(ElementType type, std::uint64_t size, const Parameters& given = {},
                      std::shared_ptr<const HostArray> values = nullptr) {
        QFETCH(const QString, caseName);
        QFETCH(const QString, variant);
        return quickJob(caseName.toStdString(), variant.toStdString(), type, size, given, std::move(values));
    }

    static std::size_t rowPlace() {
        QFETCH(const QString, caseName);
        QFETCH(const QString, variant);
        return placeInCatalogue(caseName.toStdString(), variant.toStdString());
    }

    [[nodiscard]] bool lacks(ElementType type) const {
        return type == ElementType::F64 && !device_.info().hasDouble;
    }

private slots:
    void initTestCase() { qInfo("on %s", device_.info().name.c_str()); }

    void everyTypeAroundTileBoundaries_data() { addVariants(); }
    void everyTypeAroundTileBoundaries() {
        for (const ElementType type : shareOf(builtInElementTypes, 5, rowPlace())) {
            if (lacks(type)) {
                continue;
            }
            const LaunchPlan plan = planJob(rowJob(type, 1), device_.info());
            const std::uint64_t tile = plan.dispatch.group.volume() * plan.items;
            const std::uint64_t largest = std::min((37 * tile) + 5, (3 * tile) + 100'003);
            Job job = rowJob(type, largest, {}, randomValues(type, largest, tile));
            for (const std::uint64_t size :
                 std::set{0UL, 1UL, 17UL, tile - 1, tile, tile + 1, 2 * tile, (3 * tile) - 1, largest}) {
                job.builtIn().problem.size = size;
                VERIFY_STATUS(runner_.run(job), Status::Passed);
            }
        }
    }

    void anyAcceptedDispatch_data() { addVariants(); }
    void anyAcceptedDispatch() {
        std::array requests{DispatchSettings{Extent{12, 6, 4}, Extent{6, 3, 2}, 3, 3},
                            DispatchSettings{Extent{250}, Extent{100}, 20, 6},
                            DispatchSettings{Extent{1}, Extent{1}, 1, 1},
                            DispatchSettings{Extent{64, 64, 8}, Extent{32, 2, 2}, 32, 16},
                            DispatchSettings{Extent{192}, Extent{64}, 32, 4},
                            DispatchSettings{Extent{16, 4, 2}, Extent{8, 2, 2}}};
        // Each variant starts at another request, since the usual run stops at the first that is accepted.
        const std::size_t place = rowPlace();
        std::ranges::rotate(requests,
                            requests.begin() + static_cast<std::ptrdiff_t>(place % requests.size()));
        std::size_t accepted = 0;
        for (const DispatchSettings& request : requests) {
            if (accepted > 0 && !isThorough()) {
                break;
            }
            const ElementType type = (place + accepted) % 2 == 0 ? ElementType::F32 : ElementType::I64;
            Job job = rowJob(type, 20'011, {}, randomValues(type, 20'011, 5));
            job.builtIn().dispatch = request;
            if (const Result row = runner_.run(job); planOf(job) && !exceedsKernelsLimit(row)) {
                ++accepted;
                VERIFY_STATUS(row, Status::Passed);
                QVERIFY(row.group() == request.group);
            }
        }
        QVERIFY(accepted > 0);
    }

    void anyJobAgreesWithItsReference() {
        const auto property = [this] {
            const BuiltInCase& builtInCase = *chosenCases()[anyCount(0, chosenCases().size())];
            const std::vector<Variant>& variants = builtInCase.facts().variants;
            Job job = quickJob(builtInCase.name(), variants[anyCount(0, variants.size())].name,
                               anyBuiltInType(), anyCount(0, 1ULL << anyCount(1, 18)));
            job.builtIn().problem.data = {anyOf<DataKind>(), anyCount(0, GiB)};
            const std::uint64_t wave = anyCount(1, 9);
            Extent group = *rc::gen::arbitrary<bool>()
                               ? Extent{wave * anyCount(1, 5), anyCount(1, 4), anyCount(1, 3)}
                               : Extent{1ULL << anyCount(0, 8)};
            group =
                group.volume() > device_.info().maxGroupSize ? Extent{device_.info().maxGroupSize} : group;
            job.builtIn().dispatch = {Extent{group.x * anyCount(1, 40), group.y * anyCount(1, 3), group.z},
                                      group, group.x % wave == 0 ? wave : 1, anyCount(1, 13)};
            const Result row = runner_.run(job);
            RC_PRE(planOf(job) && !exceedsKernelsLimit(row));
            RC_LOG() << row.dispatchText() << ", " << row.input;
            RC_ASSERT(unlessStatus(row, Status::Passed) == "");
        };
        QVERIFY(holds(property, isThorough() ? 20 : 2));
    }

    void autoPassesAtAnySize() {
        for (const BuiltInCase* builtInCase : chosenCases()) {
            for (const std::uint64_t size : {1009UL, device_.info().isSimulator() ? 5003 : (8 * MiB) + 3}) {
                VERIFY_STATUS(runner_.run(quickJob(builtInCase->name(), "auto",
                                                   builtInCase->facts().defaultType, size)),
                              Status::Passed);
            }
        }
    }

    // With its usual number of groups, each work-item would go past llvmpipe's cap on a loop.
    void theAutomaticGridKeepsLoopsShortEnough() {
        if (!device_.info().isSoftwareGpu()) {
            QSKIP("the device has no such cap");
        }
        for (const char* name : shareOf(std::array{"reduce", "scan", "compact"}, 3, 0)) {
            Job job = quickJob(name, "auto", ElementType::U8, (16 * MiB) + 3);
            job.builtIn().dispatch = {.group = Extent{1}, .items = 1};
            VERIFY_STATUS(runner_.run(job), Status::Passed);
        }
    }

    // Each odd driver builds all of these again, so the usual run deals the variants out among the drivers.
    void everyVariantRuns_data() {
        const auto share = static_cast<std::size_t>(qEnvironmentVariableIntValue("KERNELSCOPE_TEST_THIRD"));
        addVariants([=](const BuiltInCase& builtInCase, const Variant& variant) {
            return share == 0 || isThorough() ||
                   placeInCatalogue(builtInCase.name(), variant.name) % 3 == share - 1;
        });
    }
    void everyVariantRuns() { VERIFY_STATUS(runner_.run(rowJob(ElementType::I32, 100'003)), Status::Passed); }

    void manyTiles_data() { addVariants(); }
    void manyTiles() {
        const std::uint64_t size = (device_.info().isGpu ? 32 * MiB : 2 * MiB) + 77;
        VERIFY_STATUS(
            runner_.run(rowJob(ElementType::I32, size, {}, randomValues(ElementType::I32, size, 9))),
            Status::Passed);
    }

    void infinityAndNan_data() { addVariants(); }
    void infinityAndNan() {
        std::vector<float> values(70'000, 1.5F);
        values[40'000] = HUGE_VALF;
        for (const float special : {2.0F, -HUGE_VALF, NAN}) {
            values[50'000] = special;
            const Parameters given{{"limit", "1.75"}, {"range", "0:4"}};
            VERIFY_STATUS(runner_.run(rowJob(ElementType::F32, values.size(), given, arrayOf(values))),
                          Status::Passed);
        }
    }

    void anyNumberOfBins_data() { addVariantsOf("histogram"); }
    void anyNumberOfBins() {
        const std::uint64_t localCapacity = device_.info().localMemoryBytes / 4;
        // On many cores, the most bins are past private's limit on memory. The other two have limits
        // that depend on local memory.
        const auto expectedOf = [&](const Job& job) {
            const std::string& variant = job.builtIn().variant;
            const std::uint64_t bins = parseCount(job.builtIn().problem.parameters.at("bins"));
            const bool mayBeRefused =
                (variant == "private" && bins == 16 * MiB) ||
                ((variant == "sliced" || variant == "branchless") && bins >= localCapacity);
            return mayBeRefused && !planOf(job) ? Status::Unsupported : Status::Passed;
        };
        for (const std::uint64_t bins :
             shareOf(std::array{1UL, 7UL, localCapacity, 16 * MiB}, 2, rowPlace())) {
            const Job job = rowJob(ElementType::I32, 300'000, {{"bins", fmt::to_string(bins)}});
            VERIFY_STATUS(runner_.run(job), expectedOf(job));
        }
        const std::array ranges{
            rowJob(ElementType::F32, 300'000, {{"bins", "3000001"}, {"range", "-0.1:1e5"}}),
            rowJob(ElementType::I16, 300'000, {{"bins", "1000"}, {"range", "-99999:12345.5"}})};
        for (const Job& job : shareOf(ranges, 2, rowPlace())) {
            VERIFY_STATUS(runner_.run(job), expectedOf(job));
        }
    }

    // The distance from the lowest value to the highest overflows.
    void theWidestRangeHasExactBins() {
        const std::vector values{-1.7e308, 1.7e308, 0.0, 1e308, -1e308, 1.5e308, HUGE_VAL, std::nan("")};
        const Job job = quickJob("histogram", "auto", ElementType::F64, values.size(),
                                 {{"bins", "10"}, {"range", "-1.7e308:1.75e308"}}, arrayOf(values));
        VERIFY_STATUS(runner_.run(job), Status::Passed);
    }

    // One group takes all three slices in turn, and seven make two teams and leave one over.
    void slicesNeedNoParticularGrid() {
        const std::uint64_t bins = (device_.info().localMemoryBytes / 2) + 1;
        for (const std::uint64_t groups : {1U, 7U}) {
            Job job =
                quickJob("histogram", "sliced", ElementType::I32, 50'001, {{"bins", fmt::to_string(bins)}});
            job.builtIn().dispatch = {.grid = Extent{groups * 64}, .group = Extent{64}};
            VERIFY_STATUS(runner_.run(job), Status::Passed);
        }
    }

    // Only full packs of small elements are kept in words.
    void smallElementsAreCompactedFromWords() {
        for (const ElementType type : {ElementType::I8, ElementType::I16}) {
            Job job = quickJob("compact", "single-pass", type, 10'001, {{"limit", "7"}},
                               randomValues(type, 10'001, 1));
            job.builtIn().dispatch = {.group = Extent{32}, .items = 48};
            VERIFY_STATUS(runner_.run(job), Status::Passed);
        }
    }

    // In the last two ranges, the highest offset times the bins is just below 2^32, and just above it.
    void integersFallInTheirExactBins() {
        std::vector<std::int32_t> values(70'000);
        std::iota(values.begin(), values.end(), -1000);
        for (const auto& [bins, range] :
             {std::pair{"1000", "-7:29993"}, std::pair{"65535", "0:65537"}, std::pair{"65537", "0:65538"}}) {
            const Job job = quickJob("histogram", "auto", ElementType::I32, values.size(),
                                     {{"bins", bins}, {"range", range}}, arrayOf(values));
            VERIFY_STATUS(runner_.run(job), Status::Passed);
        }
    }

    void keepingNoneAndAll_data() { addVariantsOf("compact"); }
    void keepingNoneAndAll() {
        for (const char* limit : shareOf(std::array{"0", "3", "253", "256"}, 4, rowPlace())) {
            VERIFY_STATUS(runner_.run(rowJob(ElementType::U8, 100'003, {{"limit", limit}})), Status::Passed);
        }
    }

    // The two tests that repeat and starve single passes would otherwise skip without anyone noticing.
    void singlePassesAreRecognised() {
        DeviceInfo cpu = describedGpu();
        cpu.isGpu = false;
        cpu.isCpu = true;
        for (const char* name : {"scan", "compact"}) {
            QVERIFY(
                isSinglePass(planJob(quickJob(name, "single-pass", ElementType::I32, 1), describedGpu())));
            QVERIFY(isSinglePass(planJob(quickJob(name, "chained", ElementType::I32, 1), cpu)));
        }
    }

    void singlePassesRepeatOnFreshData_data() { addSinglePassVariants(); }
    void singlePassesRepeatOnFreshData() {
        const auto repeats =
            static_cast<std::uint64_t>(std::max(qEnvironmentVariableIntValue("KERNELSCOPE_TEST_REPEATS"), 5));
        for (std::uint64_t seed = 0; seed < repeats; ++seed) {
            Job job = rowJob(ElementType::I32, (device_.info().isGpu ? 8 * MiB : 200'000) + (seed * 1009));
            job.builtIn().problem.data.seed = seed;
            VERIFY_STATUS(runner_.run(job), Status::Passed);
        }
    }

    // A fallback would hide a broken back end behind right answers.
    void nativeWavesAreUsedOnlyIfTheyWork() {
        Job job = quickJob("reduce", "wave", ElementType::I32, 100'000);
        if (!planJob(job, device_.info()).usesNativeWaves) {
            QSKIP("the device has no wave operations of its own");
        }
        QCOMPARE(runner_.run(job).message, "");

        job.builtIn().source = sourceOf(
            "broken.cl", "#undef popcount\n#define popcount(x) 0\n#define sub_group_scan_exclusive_add(x) 0\n"
                         "#include \"reduce/wave.cl\"");
        const Result row = runner_.run(job);
        VERIFY_STATUS(row, Status::Passed);
        VERIFY_CONTAINS(row.message, "waves go through local memory");
    }

    void tilesThatNeverReportAreAddedUpByOthers_data() { addSinglePassVariants(); }
    void tilesThatNeverReportAreAddedUpByOthers() {
        const auto run = [this](ElementType type, const char* period) {
            Job job = rowJob(type, 150'001, {}, randomValues(type, 150'001, 11));
            const std::string& file =
                findCase(job.builtIn().problem.caseName).findVariant(job.builtIn().variant)->sourceFile;
            job.builtIn().source = sourceOf(
                file,
                fmt::format("#define SILENT_TILE_PERIOD {}\n#undef SPIN_LIMIT\n#define SPIN_LIMIT 2\n{}",
                            period, embeddedKernels().at(file)));
            return runner_.run(job);
        };
        // This proves that the kernel reads the macro. If it did not, no tile would be silent below.
        VERIFY_STATUS(run(ElementType::I32, "no_such_name"), Status::BuildFailed);
        VERIFY_STATUS(run(ElementType::I64, "3"), Status::Passed);
        if (isThorough()) {
            VERIFY_STATUS(run(ElementType::I32, "1"), Status::Passed);
            VERIFY_STATUS(run(ElementType::F32, "7"), Status::Passed);
        }
    }

    void pastFourBillionElements() {
        if (qEnvironmentVariableIsEmpty("KERNELSCOPE_TEST_LARGE")) {
            QSKIP("set KERNELSCOPE_TEST_LARGE=1");
        }
        for (const BuiltInCase* builtInCase : chosenCases()) {
            Job job = quickJob(builtInCase->name(), "auto", ElementType::U8, (4 * GiB) + 12'345,
                               {{"bins", "1"}, {"range", "0:256"}, {"limit", "256"}});
            VERIFY_STATUS(runner_.run(job), Status::Passed);
        }
    }
};

KERNELSCOPE_SUITE(KernelsTest)
#include "kernels_test.moc"
