// The kernels are judged by the references, so here the references are judged by answers worked out
// otherwise.

#include "cases/catalogue.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

template <typename Out, typename In>
std::vector<Out> answer(const char* caseName, const std::vector<In>& input, const Parameters& given = {},
                        std::size_t output = 0) {
    const Problem problem =
        quickJob(caseName, "auto", elementTypeOf<In>(), input.size(), given, arrayOf(input))
            .builtIn()
            .problem;
    std::vector<Out> all;
    findCase(caseName).reference(problem, ArrayView::of<In>(input), [&](const Expected& piece) {
        if (piece.output == output && piece.values.type == elementTypeOf<Out>()) {
            std::ranges::copy(piece.values.as<Out>(), std::back_inserter(all));
        }
    });
    return all;
}

using BinCounts = std::vector<std::uint32_t>;
using Ints = std::vector<std::int32_t>;
using Bytes = std::vector<std::int8_t>;
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

} // namespace

class ReferenceTest : public QObject {
    Q_OBJECT

private slots:
    void integersWrapAndNarrowSumsWiden() {
        QCOMPARE(answer<std::int8_t>("square", Bytes{-3, 12, 16}), (Bytes{9, -112, 0}));
        QCOMPARE(answer<std::int8_t>("halve", Bytes{-3, 3, -128}), (Bytes{-1, 1, -64}));
        QCOMPARE(answer<std::int32_t>("reduce", Bytes{-128, -128, 1}), Ints{-255});
        QCOMPARE(answer<std::int32_t>("reduce", Ints{INT32_MAX, 1}), Ints{INT32_MIN});
        QCOMPARE(answer<std::int32_t>("scan", Bytes{127, 127, -1, 5}), (Ints{0, 127, 254, 253}));
    }

    void floatSumsAreMorePreciseThanTheType() {
        QCOMPARE(answer<double>("reduce", std::vector{1e100, 1.0, -1e100}), std::vector{1.0});
        QCOMPARE(answer<float>("reduce", std::vector{1e9F, 1.0F, -1e9F}), std::vector{1.0F});
    }

    void compactKeepsWhatIsBelowTheLimit() {
        const Bytes input{5, -128, 127, 3, 4};
        QCOMPARE(answer<std::int8_t>("compact", input, {{"limit", "4"}}), (Bytes{-128, 3}));
        QCOMPARE(answer<std::int8_t>("compact", input, {{"limit", "4.5"}}), (Bytes{-128, 3, 4}));
        QCOMPARE(answer<std::int8_t>("compact", input, {{"limit", "128"}}), input);
        QCOMPARE(answer<std::uint64_t>("compact", input, {{"limit", "-1e9"}}, 1).at(0), 0U);
        QCOMPARE(answer<std::int8_t>("compact", Bytes{0, 0, 0, 1, 1}).size(), 3U);
        QCOMPARE(answer<double>("compact", std::vector{0.3, notANumber, 0.2}, {{"limit", "0.3"}}),
                 std::vector{0.2});
    }

    void histogramIsHalfOpenAndLeavesOutNan() {
        const std::vector input{-1.0, -1e-300, 0.0, 0.999, 1.0, notANumber, -1.001, HUGE_VAL};
        QCOMPARE(answer<std::uint32_t>("histogram", input, {{"bins", "2"}, {"range", "-1:1"}}),
                 (BinCounts{2, 2}));
        QCOMPARE(answer<std::uint32_t>("histogram", Ints{0, 1, 4, 5, 9, 10},
                                       {{"bins", "2"}, {"range", "0.1:9.9"}}),
                 (BinCounts{2, 2}));
        QCOMPARE(answer<std::uint32_t>("histogram", Bytes{1, 2}, {{"bins", "2"}, {"range", "500:600"}}),
                 (BinCounts{0, 0}));
    }

    void histogramOfAFileCoversItsExtremes() {
        const auto check = []<typename T>(T) {
            const std::vector input{std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
            QCOMPARE(answer<std::uint32_t>("histogram", input, {{"bins", "3"}}), (BinCounts{1, 0, 1}));
            QCOMPARE(answer<std::uint32_t>("histogram", std::vector<T>(4, 7), {{"bins", "1"}}), BinCounts{4});
        };
        for (const ElementType type : builtInElementTypes) {
            visitType(type, check);
        }
    }

    void integerBinsAreExactAtTheirEdges() {
        std::mt19937_64 random(7);
        for (int round = 0; round < 200; ++round) {
            const auto low = static_cast<std::int64_t>(random()) / 4;
            const auto span = static_cast<std::int64_t>((random() >> (2 + (random() % 62))) + 1);
            const auto bins = static_cast<std::int64_t>((random() % 50) + 1);
            std::vector<std::int64_t> input;
            BinCounts expected(static_cast<std::size_t>(bins));
            for (std::int64_t step = 0; step < 3 * (bins + 1); ++step) {
                const auto offset = (__int128_t{span} * (step / 3) / bins) + (step % 3) - 1;
                input.push_back(static_cast<std::int64_t>(low + offset));
                if (offset >= 0 && offset < span) {
                    ++expected.at(static_cast<std::size_t>(offset * bins / span));
                }
            }
            const Parameters given{{"bins", fmt::to_string(bins)},
                                   {"range", fmt::format("{}:{}", low, low + span)}};
            QCOMPARE(answer<std::uint32_t>("histogram", input, given), expected);
        }
    }

    void generatedDataHasItsShape() {
        constexpr std::uint64_t size = 100'000;
        const auto make = [](DataKind kind, std::uint64_t seed = 1) {
            HostArray values = generateValues(ElementType::I32, size, {kind, seed}, defaultValueRange);
            return Ints(values.as<int>().begin(), values.as<int>().end());
        };
        const auto shareBelow = [](const Ints& values, Number limit) {
            return static_cast<double>(
                       std::ranges::count_if(values, [=](int value) { return value < limit; })) /
                   size;
        };
        for (const DataKind kind :
             {DataKind::Uniform, DataKind::Normal, DataKind::Sorted, DataKind::Skewed}) {
            const Ints values = make(kind);
            QVERIFY(shareBelow(values, 0) == 0 && shareBelow(values, 256) == 1);
            QVERIFY(std::abs(shareBelow(values, generatedMedian(ElementType::I32, kind, defaultValueRange)) -
                             0.5) < 0.01);
        }
        QVERIFY(make(DataKind::Uniform) == make(DataKind::Uniform) &&
                make(DataKind::Uniform) != make(DataKind::Uniform, 2));
        QVERIFY(std::ranges::is_sorted(make(DataKind::Sorted)));
        QVERIFY(shareBelow(make(DataKind::Normal), 64) < 0.03);
        QVERIFY(make(DataKind::Constant) == Ints(size, 128));
    }
};

KERNELSCOPE_SUITE(ReferenceTest)
#include "reference_test.moc"
