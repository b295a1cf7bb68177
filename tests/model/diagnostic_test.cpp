// An error keeps its file, line and option as values on its way out.

#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

Diagnostic diagnosticFrom(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.diagnostic();
    }
    return {};
}

void refuseSize() {
    throw InputError(Option{"--size"}, "{} needs {}", "--input.csv", Option{"--column"});
}

} // namespace

class DiagnosticTest : public QObject {
    Q_OBJECT

private slots:
    void theParserGivesTheLineAndItsCallerTheFile() {
        const Diagnostic found = diagnosticFrom([] { inFile("c:/a.toml", [] { onLine(3, refuseSize); }); });
        QVERIFY(found.place == (SourceLine{"c:/a.toml", 3}));
        QCOMPARE(found.option, "--size");
        QCOMPARE(found.describe(), "c:/a.toml: line 3: --size: --input.csv needs --column");
    }

    void theOutermostPlaceCounts() {
        const Diagnostic inner{"no number", {"data.csv", 9}};
        const Diagnostic outer = inner.within(SourceLine{"job.toml", 2});
        QVERIFY(outer.place == (SourceLine{"job.toml", 2}));
        QCOMPARE(outer.describe(), "job.toml: line 2: data.csv: line 9: no number");
        QVERIFY(!inner.within("result 4").namesALine());
    }

    void onlyOptionsGetTheLabelsOfTheirFields() {
        const std::map<std::string, std::string> labels{
            {"--size", "Sizes"}, {"--input", "File"}, {"--column", "Column"}};
        const Diagnostic found = diagnosticFrom(refuseSize);
        QCOMPARE(found.withOptionsNamed(labels).describe(), "Sizes: --input.csv needs Column");
        QCOMPARE(found.within("step 1").withOptionsNamed(labels).describe(),
                 "step 1: Sizes: --input.csv needs Column");
    }
};

KERNELSCOPE_SUITE(DiagnosticTest)
#include "diagnostic_test.moc"
