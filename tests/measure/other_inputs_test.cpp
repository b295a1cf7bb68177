// Wrong kernels that agree with their reference on the timed data, and right ones that must survive the
// probe.

#include "plan/other_inputs.hpp"
#include "support/job_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class OtherInputsTest : public JobFixture {
    Q_OBJECT

    struct Shape {
        std::string type = "float";
        std::string x = "count = 4096";
        std::string y = "count = 4096";
        std::string grid = "4096";
    };

    Result compare(const std::string& own, const std::string& reference, const Shape& shape) {
        return run(fmt::format("kernel void k(global const {0}* x, global {0}* y) {{ {1}; }}\n"
                               "kernel void plain(global const {0}* x, global {0}* y) {{ {2}; }}",
                               shape.type, own, reference),
                   fmt::format("reference = 'plain'\nbuffers.x = {{ type = '{0}', {1} }}\n"
                               "buffers.y = {{ type = '{0}', output = true, {2} }}\n"
                               "launches = [{{ kernel = 'k', grid = {3}, arguments = ['x', 'y'] }}]",
                               shape.type, shape.x, shape.y, shape.grid));
    }

private slots:
    void negativeValuesShowAFaultUnlessTheJobRulesThemOut() {
        const Result row = compare("y[i] = x[i]", "y[i] = fmax(x[i], 0)", {});
        VERIFY_STATUS(row, Status::Mismatch);
        VERIFY_CONTAINS(row.message, "at the first wrong index, x is -");
        VERIFY_CONTAINS(row.message, "give x a range");
        QVERIFY(!row.medianUs);
        VERIFY_STATUS(compare("y[i] = x[i]", "y[i] = fmax(x[i], 0)", {.x = "count = 4096, range = [0, 9]"}),
                      Status::Passed);
    }

    void largeValuesShowANarrowerType() {
        VERIFY_STATUS(compare("y[i] = (ushort)x[i]", "y[i] = x[i]", {.type = "uint"}), Status::Mismatch);
        VERIFY_STATUS(compare("y[i] = (float)x[i]", "y[i] = x[i]", {.type = "int"}), Status::Mismatch);
        VERIFY_STATUS(compare("y[i] = x[i] & 0x7FFFFFFF", "y[i] = x[i]", {.type = "uint"}), Status::Mismatch);
        VERIFY_STATUS(compare("y[i] = (int)x[i]", "y[i] = x[i]", {.type = "long"}), Status::Mismatch);
    }

    void anIndexKeepsItsRange() {
        const char* count = "atomic_inc(&y[x[i]])";
        VERIFY_STATUS(compare(count, count, {.type = "int", .y = "count = 256, data = 'zero'"}),
                      Status::Passed);
    }

    void sortedIndicesKeepTheirValuesAndStillPass() {
        const char* count = "atomic_inc(&y[x[i]])";
        VERIFY_STATUS(
            compare(count, count,
                    {.type = "int", .x = "count = 4096, data = 'sorted'", .y = "count = 256, data = 'zero'"}),
            Status::Passed);
    }

    void aMaskFromAFileKeepsItsValues() {
        std::vector live(64, 0);
        live.front() = 1;
        writeNpy("live.npy", live);
        writeNpy("y.npy", live);
        VERIFY_STATUS(
            run("kernel void k(global const int* live, global int* y) { if (live[i]) y[i << 30] = 1; }",
                "buffers = { live.file = 'live.npy', y = { data = 'zero', expect = 'y.npy' } }\n"
                "launches = [{ kernel = 'k', grid = 64, arguments = ['live', 'y'] }]"),
            Status::Passed);
    }

    void aMaximumThatStartsAtZeroFails() {
        const auto from = [](const char* start) {
            return fmt::format("float m = {}; for (int j = 0; j < 4096; ++j) m = fmax(m, x[j]); *y = m",
                               start);
        };
        const Shape one{.y = "count = 1", .grid = "1"};
        VERIFY_STATUS(compare(from("x[0]"), from("-INFINITY"), one), Status::Passed);
        VERIFY_CONTAINS(compare(from("0"), from("-INFINITY"), one).message, "with only negative values in x");
    }

    void aMaximumNeedsBothEnds() {
        const auto over = [](const char* loop) {
            return fmt::format("int m = 0; for ({}) m = max(m, x[j]); *y = m", loop);
        };
        const Shape one{.type = "int", .x = "count = 4096, range = [0, 100]", .y = "count = 1", .grid = "1"};
        const std::string all = over("int j = 0; j < 4096; ++j");
        VERIFY_STATUS(compare(all, all, one), Status::Passed);
        VERIFY_STATUS(compare(over("int j = 1; j < 4096; ++j"), all, one), Status::Mismatch);
        VERIFY_STATUS(compare(over("int j = 0; j < 4095; ++j"), all, one), Status::Mismatch);
    }

    void anyTermOfALongSumCountsIfItMayHaveBothSigns() {
        const auto sum = [](const char* type, const char* condition) {
            return fmt::format("{} s = 0; for (int j = 0; j < 1 << 20; ++j) if ({}) s += x[j]; *y = s", type,
                               condition);
        };
        const Shape one{.x = "count = '2^20'", .y = "count = 1", .grid = "1"};
        VERIFY_STATUS(compare(sum("float", "1"), sum("double", "1"), one), Status::Passed);
        VERIFY_STATUS(compare(sum("double", "j != 70001"), sum("double", "1"), one), Status::Mismatch);
    }

    void aLongSumOfProductsMayBeAddedOneByOne() {
        const auto sum = [](const char* type, const char* condition) {
            return fmt::format(
                "{} s = 0; for (int j = 0; j < 1 << 20; ++j) if ({}) s += x[j] * x[j ^ 1]; *y = s", type,
                condition);
        };
        const Shape one{.x = "count = '2^20'", .y = "count = 1", .grid = "1"};
        VERIFY_STATUS(compare(sum("float", "1"), sum("double", "1"), one), Status::Passed);
        VERIFY_STATUS(compare(sum("double", "j > 0"), sum("double", "1"), one), Status::Mismatch);
    }

    void theLastTermOfALongSumCounts() {
        const auto upTo = [](const char* end) {
            return fmt::format("double s = 0; for (int j = 0; j < {}; ++j) s += x[j]; *y = s", end);
        };
        const Shape one{.x = "count = '2^22', range = [0, 1]", .y = "count = 1", .grid = "1"};
        VERIFY_STATUS(compare(upTo("1 << 22"), upTo("4194304"), one), Status::Passed);
        VERIFY_STATUS(compare(upTo("4194303"), upTo("4194304"), one), Status::Mismatch);
    }

    void garbageHasEveryKind_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("body");
        QTest::newRow("NaN") << "float" << "y[i] = x[i] + 0 * y[i]";
        QTest::newRow("highest") << "int" << "y[i] = y[i] > 1 << 30 ? 0 : x[i]";
        QTest::newRow("lowest") << "uint" << "y[i] = min(y[i], x[i])";
        QTest::newRow("zero") << "float" << "if (y[i] != 0) y[i] = x[i]";
        QTest::newRow("NaN in a guard") << "float" << "y[i] = x[i] + 0 * x[4096]";
        QTest::newRow("highest in a guard") << "int" << "y[i] = x[-1] > 1 << 30 ? 0 : x[i]";
        QTest::newRow("lowest in a guard") << "uint" << "y[i] = min(x[i], x[4096])";
    }

    void garbageHasEveryKind() {
        QFETCH(const QString, type);
        QFETCH(const QString, body);
        VERIFY_STATUS(compare(body.toStdString(), "y[i] = x[i]", {.type = type.toStdString()}),
                      Status::Mismatch);
    }

    void everySampleStartsFromGarbage() {
        // It goes wrong for good as soon as it meets what an earlier launch has left.
        VERIFY_STATUS(
            run("kernel void k(global const int* x, global int* y, global int* s) {"
                "    if (y[i] == x[i] + 1 || s[i] == 12345) y[4096] = 0;"
                "    y[i] = x[i] + 1; s[i] = 12345; }\n"
                "kernel void plain(global const int* x, global int* y, global int* s) { y[i] = x[i] + 1; }",
                "reference = 'plain'\nbuffers.x = { type = 'i32', count = 4096, range = [1, 99] }\n"
                "buffers.y = { type = 'i32', count = 4096, output = true }\n"
                "buffers.s = { type = 'i32', count = 4096, scratch = true }\n"
                "launches = [{ kernel = 'k', grid = 4096, arguments = ['x', 'y', 's'] }]"),
            Status::Passed);
    }

    void theOutputOfTheSamplesIsValidated() {
        // It works for every garbage but that of the samples.
        VERIFY_CONTAINS(compare("if (!(y[i] > 1e38f)) y[i] = x[i]", "y[i] = x[i]", {}).message,
                        "after the timed runs");
    }

    void otherValuesKeepToAStatedRangeAndToAnOrder() {
        for (const InputSet set : {InputSet::Reseeded, InputSet::Whole, InputSet::Wide, InputSet::Sparse}) {
            for (const DataKind kind : {DataKind::Uniform, DataKind::Sorted, DataKind::Constant}) {
                InputRecipe recipe{set, ElementType::F32, 10'000, kind, 5, {-3, -1}, false, 10'000};
                const HostArray within = generateValues(recipe);
                const auto [lowest, highest] = std::ranges::minmax(within.view().as<float>());
                QVERIFY(lowest >= -3 && highest < -1);
                recipe.mayLeaveRange = true;
                const HostArray beyond = generateValues(recipe);
                QCOMPARE(std::ranges::is_sorted(beyond.view().as<float>()), kind != DataKind::Uniform);
            }
        }
    }
};

KERNELSCOPE_SUITE(OtherInputsTest)
#include "other_inputs_test.moc"
