// Capturing a program's launches as jobs, and putting changes back into the program.

#include "support/recording_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class CaptureTest : public RecordingFixture {
    Q_OBJECT

    [[nodiscard]] Outcome apply(const std::string& entry, const QString& habit) const {
        std::ignore = folder.write("o.toml", "schema = 1\n[[kernels]]\n" + entry);
        return under("apply o.toml", habit);
    }

    /// Tunes a program whose one launch has groups of 1, and offers it groups of 64. Only the program gets
    /// the `faults` of fakes/faulty_layer.cpp, which decide how long each group takes. The shell runs
    /// `firstLine` before the program.
    [[nodiscard]] Outcome tuneWith(const std::string& faults, const std::string& firstLine = "") const {
        // The first layer in the list is the nearest to the driver, so the recorder sees its timestamps.
        const std::string script = fmt::format("{}\n"
                                               "export OPENCL_LAYERS=\"{}:$OPENCL_LAYERS\"\n"
                                               "export KERNELSCOPE_FAULTS='{}'\n"
                                               "exec \"{}\" narrow-add\n",
                                               firstLine, FAULTY_LAYER, faults, sample().toStdString());
        std::ignore = folder.write("paced.sh", script);
        return run("tune --overrides tuned.toml --group 64 -- sh paced.sh");
    }

    [[nodiscard]] bool hasTunedOverride() const {
        return folder.read("tuned.toml").find("[[kernels]]") != std::string::npos;
    }

private slots:
    void aCapturedLaunchReplaysAndCatchesAWrongEdit() {
        const Outcome outcome = under("capture add:3 --into job", "add 5");
        QVERIFY(outcome.status == 0 && outcome.output == alone("add 5").output);
        VERIFY_CONTAINS(outcome.errors, "128 KiB of the program's data");
        const std::string third = folder.read("job/add-x-expected.npy");
        QCOMPARE(third.substr(third.size() - 4), std::string("\3\0\0\0", 4));
        VERIFY_CONTAINS(run("run job/add.toml --samples 1").output, "passed");

        std::ignore = folder.write(
            "job/add.cl",
            QString::fromStdString(folder.read("job/add.cl")).replace("+= step", "= step").toStdString());
        VERIFY_CONTAINS(run("run job/add.toml --samples 1").output, "mismatch");
        VERIFY_CONTAINS(under("capture add --into job", "add").errors, "has been edited");
    }

    void everyKindOfArgumentAndBuildReplays_data() {
        QTest::addColumn<QString>("habit");
        QTest::addColumn<QString>("excerpt");
        QTest::newRow("mixed") << "arguments" << R"({ buffer = "in", offset = 512 })";
        QTest::newRow("linked") << "link" << "linked-include";
        // This launch changes nothing, so its output must start as garbage.
        QTest::newRow("fill:2") << "fill 2" << R"(expect = "fill-x.npy")";
        QTest::newRow("pair:2") << "pair 2" << R"(expect = "pair-y.npy")";
    }

    void everyKindOfArgumentAndBuildReplays() {
        QFETCH(const QString, habit);
        QFETCH(const QString, excerpt);
        const QString launch = QTest::currentDataTag();
        VERIFY_CONTAINS(under("capture --into job " + launch, habit).errors,
                        "with the program's own outputs");
        VERIFY_CONTAINS(folder.read("job/" + launch.section(':', 0, 0).toStdString() + ".toml"),
                        excerpt.toStdString());
    }

    void anOriginalThatDoesNotReproduceBlamesNoEdit() {
        VERIFY_CONTAINS(under("capture address --into job", "address").errors, "does not reproduce");
        VERIFY_CONTAINS(run("run job/address.toml --samples 1").output, "unchecked");
        QCOMPARE(under("capture address --into job", "address").status, 0);
        std::ignore = folder.write("job/address.toml", folder.read("job/address.toml") + "# mine");
        VERIFY_CONTAINS(under("capture address --into job", "address").errors, "has been edited");
    }

    void whatCannotBeCapturedIsNamed() {
        VERIFY_CONTAINS(under("capture fill --into other", "shared").errors, "shared virtual memory");
        VERIFY_CONTAINS(under("capture add:9 --into other", "add 2").errors, "add (2)");
        VERIFY_CONTAINS(under("capture fill --into other", "gated").errors, "user event");
        QCOMPARE(alone("cache").status, 0);
        VERIFY_CONTAINS(under("capture add --into other", "cache").errors, "cache of binaries");
        QVERIFY(QFile::remove(QString::fromStdString(folder.path("cache"))));
    }

    void aGroupIsChangedOnlyWhereItFits() {
        const std::string usual = alone("positions").output;
        QCOMPARE(apply("name = 'positions'\ngroup = [2]", "positions").output, "8192\n");
        for (const auto& [entry, reason] : {std::pair("group = 2\ngrid = 99", "no launch matched"),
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
        QCOMPARE(apply("name = 'linked'\nsource = 'edited/linked.cl'", "link").output, "16384\n");
    }

    void anEditedSourceNeverGetsIntoTheProgramsCache() {
        std::ignore = folder.write("factor.h", "#define FACTOR 10");
        std::ignore = folder.write("edit.cl", "#include \"factor.h\"\nkernel void add(global int* x, int "
                                              "step) { x[get_global_id(0)] += FACTOR * step; }");
        for (int cached = 0; cached < 2; ++cached) {
            QCOMPARE(apply("name = 'add'\nsource = 'edit.cl'", "cache").output, "163840\n");
        }
        QCOMPARE(alone("cache").output, "16384\n");

        std::ignore = folder.write("edit.cl", "kernel void add(global int* x, int step) { oops; }");
        const Outcome outcome = apply("name = 'add'\nsource = 'edit.cl'", "add");
        QCOMPARE(outcome.output, "16384\n");
        VERIFY_CONTAINS(outcome.errors, "oops");
    }

    void tuningLeavesAGroupThatTheKernelCanSee() {
        const Outcome outcome = under("tune --overrides tuned.toml", "positions");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "may depend on that");
        QVERIFY(!hasTunedOverride());
        VERIFY_CONTAINS(under("tune --overrides tuned.toml --group 32", "positions").output,
                        "no other group gives its outputs");
    }

    void tuningSavesAGroupThatIsFasterInTheProgram() {
        // The sleep makes the program as a whole slower without the override, by far more than any noise.
        const Outcome outcome = tuneWith("time1=4000000|time64=1000000|sleep1=150");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "the best group is 64, where the program has 1");
        VERIFY_CONTAINS(outcome.output, "takes 1.00 ms instead of 4.00 ms");
        VERIFY_CONTAINS(outcome.output, "4.00 times as fast");
        VERIFY_CONTAINS(folder.read("tuned.toml"), "name = \"add\"");
        VERIFY_CONTAINS(folder.read("tuned.toml"), "group = [64]");
        QCOMPARE(under("apply tuned.toml", "narrow-add").output, alone("narrow-add").output);
    }

    void tuningDropsAGroupThatGainsTooLittleInTheProgram() {
        const Outcome outcome = tuneWith("time1=1020000|time64=1000000");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "takes 1.00 ms instead of 1.02 ms");
        VERIFY_CONTAINS(outcome.output, "no clear gain");
        QVERIFY(!hasTunedOverride());
    }

    void tuningDropsAFasterGroupIfTheProgramsOutputChanges() {
        // Overrides come with the recorder, so only the runs with them print this word.
        const Outcome outcome =
            tuneWith("time1=4000000|time64=1000000", "test -z \"$KERNELSCOPE_RECORDER\" || echo changed");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "4.00 times as fast");
        VERIFY_CONTAINS(outcome.output, "changes with the overrides");
        QVERIFY(!hasTunedOverride());
    }
};

KERNELSCOPE_SUITE(CaptureTest)
#include "capture_test.moc"
