// Costs by line from the simulator, through the command line.

#include "support/cli_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class LinesTest : public CliFixture {
    Q_OBJECT

    QJsonObject report_;

    /// The kernel's body starts on line 2.
    Outcome simulate(const std::string& body, const QString& options = {}, const std::string& before = {}) {
        std::ignore = folder.write("k.cl", before +
                                               "kernel void k(global int* a, global int* b) { const int i = "
                                               "get_global_id(0), lane = i % 32;\n" +
                                               body + "}\n");
        std::ignore = folder.write(
            "k.toml", "schema = 2\nsource = 'k.cl'\n[buffers.a]\ntype = 'i32'\ncount = 400000\n"
                      "[buffers.b]\ntype = 'i32'\ncount = 400000\ndata = 'zero'\noutput = true\n"
                      "[[launches]]\nkernel = 'k'\ngrid = [6400]\ngroup = [64]\narguments = ['a', 'b']\n");
        return lines("k.toml " + options);
    }

    Outcome lines(const QString& arguments) {
        Outcome outcome = run("lines --json " + arguments);
        report_ = outcome.json().object();
        return outcome;
    }

    QJsonObject line(int number, const QString& file = "k.cl") {
        for (const QJsonValue each : report_["lines"].toArray()) {
            if (each["line"] == number && each["file"] == file) {
                return each.toObject();
            }
        }
        return {};
    }

    /// "global load 200 x 4/4": the requests, and the transactions of each against the ideal.
    QStringList accessesOf(int number, const QString& file = "k.cl") {
        QStringList texts;
        for (const QJsonValue each : line(number, file)["accesses"].toArray()) {
            const double requests = each["requests"].toDouble();
            texts += QString("%1 %2 %3 x %4/%5")
                         .arg(each["space"].toString(), each["operation"].toString())
                         .arg(each["requests"].toInteger())
                         .arg(each["transactions"].toDouble() / requests)
                         .arg(each["ideal"].toDouble() / requests);
        }
        return texts;
    }

    QStringList findings(const char* key = "kind") {
        QStringList values;
        for (const QJsonValue each : report_["findings"].toArray()) {
            values += each[key].toString();
        }
        return values;
    }

private slots:
    void initTestCase() { SKIP_WITHOUT_SIMULATOR(); }

    void theFindingsLeadFromTheNaiveTransposeToThePaddedOne() {
        lines(RESOURCES "/examples/transpose-naive.toml --set WIDTH=32");
        QCOMPARE(findings(), QStringList{"uncoalesced"});
        VERIFY_CONTAINS(findings("text").at(0).toStdString(), "copy a tile into local memory");
        lines(RESOURCES "/examples/transpose-tiled.toml --set TILE=32 --set PAD=0");
        QCOMPARE(
            findings("text"),
            QStringList{"Line 36 reads `tile` with a 32-way bank conflict; pad each row by one element."});
        QCOMPARE(accessesOf(36, "transpose.cl"),
                 (QStringList{"local load 524288 x 32/1", "global store 524288 x 4/4"}));
        QCOMPARE(lines(RESOURCES "/examples/transpose-tiled.toml --set TILE=32 --set PAD=1").status, 0);
        QVERIFY(findings().empty() && report_["source"] == "simulator");
    }

    void eachValueThatIsSetIsCosted() {
        const Outcome outcome =
            run("lines " RESOURCES "/examples/transpose-tiled.toml --set TILE=8,16 --set PAD=1");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "TILE=8");
        VERIFY_CONTAINS(outcome.output, "TILE=16");
    }

    void eachVariantShowsItsFlaw_data() {
        QTest::addColumn<QString>("flaws");
        QTest::newRow("reduce --variant interleaved") << "divergence idle_items";
        QTest::newRow("reduce --variant strided-index") << "bank_conflict idle_items";
        QTest::newRow("reduce --variant sequential") << "idle_items loop_overhead";
        QTest::newRow("reduce --variant unrolled") << "idle_items";
        QTest::newRow("reduce --variant coarsened") << "";
        QTest::newRow("square --variant vector") << "";
        QTest::newRow("square --variant coalesced --group 8") << "partial_wave";
        QTest::newRow("scan --variant single-pass") << "";
        QTest::newRow("histogram --variant global") << "atomic_contention";
        QTest::newRow("histogram --variant local") << "";
    }

    void eachVariantShowsItsFlaw() {
        QFETCH(QString, flaws);
        QCOMPARE(lines(QString("--size 2^22 --case ") + QTest::currentDataTag()).status, 0);
        QCOMPARE(findings().mid(0, 2).join(' '), flaws);
    }

    // Pairing each lane's nth access would put all 32 lanes into one request.
    void lanesThatSkipARoundAreNotPairedWithLaterOnes() {
        simulate("for (int round = 0; round < 4 + b[0]; ++round) { if (lane / 8 == round) {\nb[1024 + round "
                 "* 8192 + i] = 1;\n} }");
        QCOMPARE(accessesOf(3), QStringList{"global store 800 x 1/1"});
        QCOMPARE(line(3)["active_share"].toDouble(), 0.25);
    }

    void accessesStayApartAndInTheirOwnFiles() {
        std::ignore = folder.write("own.h", "int at(global int* p, int index) {\nreturn p[index];\n}\n");
        simulate("b[i] = a[i] + a[8 * i + 8192];\nb[i + 8192] = at(a, 2 * i);\n", {}, "#include \"own.h\"\n");
        QCOMPARE(accessesOf(3),
                 (QStringList{"global load 200 x 4/4", "global load 200 x 32/4", "global store 200 x 4/4"}));
        QCOMPARE(accessesOf(2, "own.h"), QStringList{"global load 200 x 8/4"});
    }

    void wavesMayHave64Lanes() {
        simulate("b[i] = a[i];", "--wave 64");
        QCOMPARE(accessesOf(2), (QStringList{"global load 100 x 8/8", "global store 100 x 8/8"}));
        VERIFY_CONTAINS(simulate("", "--wave 16").errors, "32 or of 64");
    }

    void aLongLoopIsCountedInFullAndTheLinesAfterItToo() {
        simulate("int sum = 0; for (int k = 0; k < 300000 + b[0]; ++k) {\nsum += a[k];\n}\nb[i + 1] = sum;");
        QCOMPARE(accessesOf(3), QStringList{"global load 60000000 x 1/1"});
        QCOMPARE(accessesOf(5), QStringList{"global store 200 x 5/4"});
    }

    void aSampledLoopLeavesNothingForTheNextOne() {
        simulate("int sum = 0, k = 0; for (; k + 4 <= 4000 + b[0]; k += 4) {\nsum += a[k];\n} for (; k < "
                 "4001 + b[0]; ++k) {\nsum += a[k];\n} b[i + 1] = sum;");
        QCOMPARE(accessesOf(3), QStringList{"global load 200000 x 1/1"});
        QCOMPARE(accessesOf(5), QStringList{"global load 200 x 1/1"});
    }

    void theLateRoundsOfALoopAreSampledToo() {
        simulate("int sum = 0; for (int row = 0; row < 1000 + b[0]; ++row) { for (int k = 0; k < row; ++k) "
                 "{\nsum += a[k];\n} if (row > 500) {\nb[1 + 32 * i + row] = sum;\n} }");
        const double requests = line(3)["accesses"].toArray().at(0)["requests"].toDouble();
        QVERIFY2(std::abs(requests / (200.0 * 499500) - 1) < 0.15, qPrintable(QString::number(requests)));
        VERIFY_CONTAINS(accessesOf(5).value(0).toStdString(), "x 32/4");
        simulate("int sum = 0; for (int k = 0; k < 100 * lane; ++k) {\nsum += a[k];\n} b[i] = sum;");
        QVERIFY(std::abs(line(3)["active_share"].toDouble() - 0.5) < 0.03 &&
                findings() == QStringList{"divergence"});
    }

    void whatTheOptimiserMakesOfOrdinaryCodeRuns() {
        const Outcome outcome = simulate("const uint x = i + 1; const int d = lane - 16;\nb[(x << 31 | x >> "
                                         "1) % 2 + (d < 0 ? -d : d) * 8] = 1;");
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(accessesOf(3), QStringList{"global store 200 x 17/4"});
        QCOMPARE(simulate("int sum = 0; for (int k = 0; k < a[i]; ++k) { sum += k; }\nconst uint x = a[i], y "
                          "= i + 1; b[i] = sum + (x * y / y != x);")
                     .status,
                 0);
    }

    void aNarrowedSwitchTakesTheRightArms() {
        simulate("switch (i & 3) {\ncase 0: b[i] = 1; break;\ncase 1: a[i] = 2; break;\ncase 2: atomic_inc(b "
                 "+ i); break;\ncase 3: atomic_dec(a + i); break;\n}");
        for (int number = 3; number <= 6; ++number) {
            QCOMPARE(line(number)["active_share"].toDouble(), 0.25);
        }
        QCOMPARE(findings().value(0), "divergence");
    }

    void onlyTheUsedPartOfAVectorIsNeeded() {
        for (const std::string field : {"x", "y"}) {
            simulate("((global int4*)b)[i].x = ((global int4*)a)[i]." + field + ';');
            QCOMPARE(accessesOf(2), (QStringList{"global load 200 x 16/4", "global store 200 x 16/4"}));
        }
    }

    void whatCannotBeSimulatedGetsAClearAnswer() {
        const Outcome waiting =
            simulate("if (i % 64 == 0) { atomic_inc(b);\nwhile (atomic_add(b, 0) < get_num_groups(0)) {} }");
        QCOMPARE(waiting.status, 1);
        VERIFY_CONTAINS(waiting.errors, "k.cl: line 3: this line waits for another work-item or group");
        VERIFY_CONTAINS(simulate("b[i] = unknown(i);", "", "int unknown(int);\n").errors,
                        "a function or an instruction that it lacks");
        VERIFY_CONTAINS(simulate("for (uint x = 1; x != b[0]; x *= 3) {\na[i] = x; }").errors, "never ends");
        simulate("b[i] = a[i + 400000];");
        VERIFY_CONTAINS(report_["notes"].toArray().at(0).toString().toStdString(), "out of bounds");
    }

    void withoutAnNvidiaGpuTheSimulationIsOffered() {
        const Outcome outcome = simulate("b[i] = a[i];", "--counters");
        QVERIFY(outcome.status == 1 && outcome.output.empty());
        VERIFY_CONTAINS(outcome.errors, "need an NVIDIA GPU");
        VERIFY_CONTAINS(outcome.errors, "Without --counters");
    }
};

KERNELSCOPE_SUITE(LinesTest)
#include "lines_test.moc"
