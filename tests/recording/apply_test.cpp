// Putting changes back into a program.

#include "support/recording_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class ApplyTest : public RecordingFixture {
    Q_OBJECT

    [[nodiscard]] Outcome apply(const std::string& entry, const QString& habit) const {
        std::ignore = folder.write("o.toml", "schema = 1\n[[kernels]]\n" + entry);
        return under("apply o.toml", habit);
    }

    /// Expects the program to print what it does alone, and `apply` to say `message`.
    void verifyUnharmed(const Outcome& outcome, const QString& habit, const std::string& message) const {
        QCOMPARE(outcome.output, alone(habit).output);
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.errors, message);
    }

private slots:
    void cleanup() {
        QDir(folder.path("job").c_str()).removeRecursively();
        for (const char* name : {"2.cl", "options", "cache"}) {
            QFile::remove(folder.path(name).c_str());
        }
    }

    void aJobBringsItsGridGroupParametersAndArguments() {
        writeKernel(
            "1.cl",
            "if (i < length) { spare[get_local_id(0)] = x[i]; y[i] = 2 * spare[get_local_id(0)] + 1; }");
        QCOMPARE(under("capture k:2 --into job", "files 3").status, 0);
        // The edit takes four elements at a time, counts its length in those, and needs more local memory.
        writeKernel("job/k.cl", "if (i < length) { spare[get_local_id(0)] = ODD; vstore4(2 * vload4(i, x) + "
                                "spare[get_local_id(0)], i, y); }");
        edit("job/k.toml", "grid = 16384", "grid = 4096");
        edit("job/k.toml", "group = 16", "group = 128");
        edit("job/k.toml", "    16384,", "    4096,");
        edit("job/k.toml", "{ local = 16 }", "{ local = 128 }");
        edit("job/k.toml", "[buffers.x]", "[parameters]\nODD = [1, 3]\n[buffers.x]");

        VERIFY_CONTAINS(under("apply job/k.toml", "files 3").errors, "choose one value");
        verifyUnharmed(under("apply job/k.toml --set ODD=1", "files 3"), "files 3",
                       "changed 3 launches of k");
        const Outcome wrong = under("apply job/k.toml --set ODD=3", "files 3");
        QVERIFY(wrong.status == 1 && wrong.output.empty());
        VERIFY_CONTAINS(wrong.errors, "the program was not run");
        QCOMPARE(std::stoi(under("apply job/k.toml --set ODD=3 --unchecked", "files 3").output),
                 std::stoi(alone("files 3").output) + (2 * 16384));

        // An entry that names the capture's source stands for the job too.
        edit("job/k.toml", "ODD = [1, 3]", "ODD = 1");
        std::ignore = folder.write("o.toml", "[[kernels]]\nname = 'k'\nsource = 'job/k.cl'");
        QCOMPARE(under("record -o a.ksr --overrides o.toml", "files 3").status, 0);
        QCOMPARE(entryOf(report()["kernels"], "name", "k")["dispatches"][0], "grid 4096, group 128");
    }

    void aJobActsOnlyOnTheProgramThatItCameFrom() {
        std::ignore = folder.write("gain.h", "#define GAIN 2");
        writeKernel("1.cl", "y[i] = GAIN * x[i] + 1;", "#include \"gain.h\"");
        writeKernel("2.cl", "y[i] = x[i] + 100;");
        std::ignore = folder.write("options", "-I .");
        QCOMPARE(under("capture k:2 --into job", "files 2").status, 0);
        // Without the check, only knowing the program keeps the job away from the other kernel.
        const QString unchecked = "apply job/k.toml --unchecked";
        verifyUnharmed(under(unchecked, "files 2"), "files 2", "changed 2 launches of k");

        std::ignore = folder.write("gain.h", "#define GAIN 5");
        verifyUnharmed(under(unchecked, "files 2"), "files 2", "gain.h has changed");
        std::ignore = folder.write("gain.h", "#define GAIN 2");
        std::ignore = folder.write("options", "-I . -DOTHER");
        verifyUnharmed(under(unchecked, "files 2"), "files 2", "other options");

        QCOMPARE(record("files 2").status, 0);
        VERIFY_CONTAINS(run("report a.ksr").output, "k #2");
    }

    void editedHeadersAreTheOnesThatAreBuilt_data() {
        QTest::addColumn<QString>("above");
        QTest::addColumn<QString>("options");
        QTest::newRow("in the working folder") << "#include \"one.h\"" << "-I .";
        QTest::newRow("named by a macro") << "#define HEADER \"one.h\"\n#include HEADER" << "-I .";
        QTest::newRow("in a folder from a macro")
            << "#define TEXT(x) #x\n#define PATH(x) TEXT(x)\n#include PATH(FOLDER/one.h)" << "-D FOLDER=HERE";
    }

    void editedHeadersAreTheOnesThatAreBuilt() {
        QFETCH(const QString, above);
        QFETCH(QString, options);
        const QString here = QDir(folder.path("").c_str()).canonicalPath();
        std::ignore = folder.write("one.h", "#define ONE 1");
        std::ignore = folder.write("options", options.replace("HERE", here).toStdString());
        writeKernel("1.cl", "y[i] = ONE;", above.toStdString());
        QCOMPARE(under("capture k --into job", "files").status, 0);
        edit("job/k-include" + here.toStdString() + "/one.h", "1", "2");
        VERIFY_CONTAINS(under("apply job/k.toml", "files").errors, "mismatch");
        QCOMPARE(under("apply job/k.toml --unchecked", "files").output, "32768\n");
    }

    void anEntryIsCheckedOnTheProgramsOwnData_data() {
        QTest::addColumn<QString>("original");
        QTest::addColumn<QString>("edited");
        QTest::addColumn<QString>("message");
        QTest::newRow("right") << "y[i] += 2 * x[i];" << "y[i] += x[i] + x[i];" << "changed 3 launches of k";
        QTest::newRow("wrong") << "y[i] = x[i] + 1;" << "y[i] = x[i];" << "changed 0 launches of k";
        QTest::newRow("right only for zeros")
            << "y[i] = abs(x[i]);" << "y[i] = x[i];" << "That is in launch 2";
        QTest::newRow("past the end") << "y[i] = 1;" << "y[i] = 1; y[length] = 1;" << "writes past the end";
        QTest::newRow("printing") << R"(if (i == 0) { printf("once\n"); })"
                                  << R"(if (i == 1) { printf("once\n"); })"
                                  << "changed 3 launches of k";
    }

    void anEntryIsCheckedOnTheProgramsOwnData() {
        QFETCH(const QString, original);
        QFETCH(const QString, edited);
        QFETCH(const QString, message);
        writeKernel("1.cl", original.toStdString());
        writeKernel("mine.cl", edited.toStdString());
        verifyUnharmed(apply("name = 'k'\nsource = 'mine.cl'", "files 3"), "files 3", message.toStdString());
    }

    void integersBehindAPointerToFloatsAreComparedExactly() {
        const std::string head =
            "kernel void k(global const int* x, global float* y, int length, local int* spare) ";
        std::ignore =
            folder.write("1.cl", head + "{ y[get_global_id(0)] = as_float(1000 + x[get_global_id(0)]); }");
        std::ignore =
            folder.write("mine.cl", head + "{ y[get_global_id(0)] = as_float(999 + x[get_global_id(0)]); }");
        verifyUnharmed(apply("name = 'k'\nsource = 'mine.cl'", "files"), "files", "gives other results");
        QCOMPARE(under("capture k --into job", "files").status, 0);
        edit("job/k.cl", "1000", "999");
        VERIFY_CONTAINS(under("apply job/k.toml", "files").errors, "mismatch");
    }

    void aLaunchThatCannotBeCheckedRunsUnchanged() {
        verifyUnharmed(apply("name = 'fill'\ngroup = 8", "shared"), "shared", "shared virtual memory");
        verifyUnharmed(apply("name = 'add'\ngroup = 8", "callback"), "callback", "in a callback");
        writeKernel("1.cl", "if (i == 0) { y[0] = total += 7; }", "global int total = 0;");
        std::ignore = folder.write("options", "-cl-std=CL2.0");
        if (alone("files").status == 0) { // Not every version of PoCL has global variables.
            verifyUnharmed(apply("name = 'k'\ngroup = 8", "files 3"), "files 3", "global variables");
        }
    }

    void subBuffersImagesAndSamplersAreChecked() {
        QCOMPARE(under("capture mixed --into job", "arguments").status, 0);
        edit("job/mixed.cl", "in[i] * map.scale + map.shift + pair.y",
             "pair.y + in[i] * map.scale + map.shift");
        VERIFY_CONTAINS(under("apply job/mixed.toml", "arguments").errors,
                        "changed 1 launch of mixed (1 check");
    }

    void aGroupIsChangedOnlyWhereItFits() {
        const std::string usual = alone("positions").output;
        QCOMPARE(apply("name = 'positions'\ngroup = [2]\nunchecked = true", "positions").output, "8192\n");
        for (const auto& [entry, reason] : {std::pair("group = 2\ngrid = 99", "no launch matched"),
                                            {"group = 2", "gives other results"},
                                            {"group = 2\ndevice = 'other'", "no launch matched"},
                                            {"group = 2\nprogram = '00000001-00000001'", "no launch matched"},
                                            {"group = 3", "does not divide"},
                                            {"group = 16384", "refused"}}) {
            const Outcome outcome = apply(std::string("name = 'positions'\n") + entry, "positions");
            QCOMPARE(outcome.output, usual);
            VERIFY_CONTAINS(outcome.errors, reason);
        }
        VERIFY_CONTAINS(apply("name = 'positions'\ngroop = 2", "positions").errors, "o.toml: line 4");
    }

    void anEditedHeaderOfACaptureReachesTheProgram() {
        QCOMPARE(under("capture linked --into edited", "link").status, 0);
        std::ignore = folder.write("edited/linked-include/given/lib/twice.h",
                                   "#undef FACTOR\n#define FACTOR 1\nint twice(int x);");
        QCOMPARE(apply("name = 'linked'\nsource = 'edited/linked.cl'\nunchecked = true", "link").output,
                 "16384\n");
    }

    void anEditedSourceNeverGetsIntoTheProgramsCache() {
        std::ignore = folder.write("factor.h", "#define FACTOR 10");
        std::ignore = folder.write("edit.cl", "#include \"factor.h\"\nkernel void add(global int* x, int "
                                              "step) { x[get_global_id(0)] += FACTOR * step; }");
        const std::string entry = "name = 'add'\nsource = 'edit.cl'\nunchecked = true";
        QCOMPARE(apply(entry, "cache").output, "163840\n");
        verifyUnharmed(apply(entry, "cache"), "cache", "loads it as a binary");
        QCOMPARE(alone("cache").output, "16384\n");
        // A binary may come from any source, so an entry that names its program does not act on one.
        VERIFY_CONTAINS(apply("name = 'add'\ngroup = 32\nprogram = '00000001-811c9dc5'", "cache").errors,
                        "loads it as a binary");

        std::ignore = folder.write("edit.cl", "kernel void add(global int* x, int step) { oops; }");
        const Outcome outcome = apply("name = 'add'\nsource = 'edit.cl'", "add");
        QCOMPARE(outcome.output, "16384\n");
        VERIFY_CONTAINS(outcome.errors, "oops");
    }
};

KERNELSCOPE_SUITE(ApplyTest)
#include "apply_test.moc"
