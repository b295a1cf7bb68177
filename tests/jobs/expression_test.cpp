#include "jobs/file/axis_values.hpp"
#include "jobs/file/expression.hpp"
#include "support/support.hpp"

#include <cmath>

using namespace kernelscope;
using namespace kernelscope::test;

class ExpressionTest : public QObject {
    Q_OBJECT

private slots:
    void bothCsAndPythonsSpellingsWork_data() {
        QTest::addColumn<double>("value");
        const std::map<const char*, double> rows{{"7 / 2", 3.5},
                                                 {"7 // 2", 3},
                                                 {"2^3^2", 512},
                                                 {"-2**2", -4},
                                                 {"2 ** -1", 0.5},
                                                 {"1 + 2 * G % 5", 4},
                                                 {"32 <= G <= 256", 1},
                                                 {"32 <= 8 * G <= 256", 0},
                                                 {"1 < 2 == 2", 1},
                                                 {"not G > 99 and (0 or 1)", 1},
                                                 {"G > 1 && !0 || 0", 1},
                                                 {"G < 9 ? 1 : 2", 2},
                                                 {"1 if G < 99 else 2", 1},
                                                 {"min(G, 9, 1 << 3)", 8},
                                                 {"ceil(log2(G + 1))", 7},
                                                 {"0x10 + 1e-1 + 1K", 1040.1}};
        for (const auto& [text, value] : rows) {
            QTest::newRow(text) << value;
        }
    }

    void bothCsAndPythonsSpellingsWork() {
        QFETCH(const double, value);
        QCOMPARE(static_cast<double>(Expression(QTest::currentDataTag()).evaluate({{"G", 64}})), value);
    }

    void wholeNumbersKeepAllTheirBits() {
        QVERIFY(Expression("0x9E3779B97F4A7C15 + 2^53 - S").evaluate({{"S", 0x1p53L + 1}}) ==
                0x9E3779B97F4A7C14U);
        QCOMPARE(parseJobParameter("MASK=2^64 - 1").values.at(0), "18446744073709551615");
    }

    void largeWholeNumbersAreExactAsInPython_data() {
        QTest::addColumn<qlonglong>("value");
        const std::map<const char*, qlonglong> rows{{"(i*1103515245*1103515245)%1000", 400},
                                                    {"3**80 % 1000003", 622035},
                                                    {"-(3**80) mod 1000", 399},
                                                    {"-(3**70) // 3**69", -3},
                                                    {"(1 - 3**70) // 3**60", -59049},
                                                    {"(2**100 + 5) - 2**100", 5},
                                                    {"(i * 0x9E3779B97F4A7C15 >> 3) % 2**32", 4271175722},
                                                    {"123456789012345678901234567890123 % 1000", 123},
                                                    {"0x1000000000000000000001 % 16", 1},
                                                    {"2**100 + 1 > 2**100", 1},
                                                    {"max(2**100, 2**100 + 1) % 2", 1},
                                                    {"abs(-(3**70)) % 10", 9},
                                                    {"int(i / 2) * 3**70 % 1000", 792},
                                                    {"3**39", 4052555153018976267},
                                                    {"3**100 % 7 if i < 0 else 5", 5},
                                                    {"2**200 > i", 1}};
        for (const auto& [text, value] : rows) {
            QTest::newRow(text) << value;
        }
    }

    void largeWholeNumbersAreExactAsInPython() {
        QFETCH(const qlonglong, value);
        QCOMPARE(static_cast<qlonglong>(Expression(QTest::currentDataTag()).evaluate({{"i", 16}})), value);
    }

    void digitsBeyond128BitsAreNeverGuessed() {
        for (const char* text : {"3**100 % 7", "2**127 - 1", "(1 << 200) >> 199", "3**100 // 3**99",
                                 "3**100 == 3**50 * 3**50", "1 if 3**100 mod 2 else 0", "sqrt(3**100 % 7)",
                                 "1000000000000000000000000000000000000000001 % 10"}) {
            VERIFY_CONTAINS(thrownBy([&] { std::ignore = Expression(text).evaluate({}); }), "reaches 2^127");
        }
        VERIFY_CONTAINS(thrownBy([] { parseJobParameter("P=3^100%7"); }), "reaches 2^127");
        QCOMPARE(static_cast<double>(Expression("-10**40 / 4").evaluate({})), -2.5e39);
        QCOMPARE(static_cast<double>(Expression("1e30 * 1e30 + 1").evaluate({})), 1e60);
        QVERIFY(std::isnan(Expression("2**100 % 0").evaluate({})));
    }

    void aMistakeIsNamed() {
        const auto errorOf = [](const std::string& text) {
            return thrownBy([&] { std::ignore = Expression(text).evaluate({{"G", 64}}); });
        };
        VERIFY_CONTAINS(errorOf("G = 64"), "compare with ==");
        VERIFY_CONTAINS(errorOf("g + 1"), "is named g. The names are G");
        VERIFY_CONTAINS(errorOf("(G"), "\")\" is missing");
        VERIFY_CONTAINS(errorOf(std::string(5000, '(')), "nested more than 100 deep");
    }

    void aParameterMeansTheSameInC() {
        QCOMPARE(
            parseJobParameter("P=2^10, 064, -010, 1 << 4, 7/2, 4.0/2, max(1, 3), 0x10, 0.5f, float4, 2..8")
                .values,
            (std::vector<std::string>{"1024", "64", "-10", "16", "3.5", "2.0", "3", "0x10", "0.5f", "float4",
                                      "2", "4", "8"}));
        QVERIFY(numberOfValue("0x10u") == 16 && numberOfValue("0.5f") == 0.5 && !numberOfValue("float4"));
        VERIFY_CONTAINS(thrownBy([] { parseJobSize("W=H"); }), "must be a number");
    }
};

KERNELSCOPE_SUITE(ExpressionTest)
#include "expression_test.moc"
