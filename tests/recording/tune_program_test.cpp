// Tuning the groups of a program, and timing it with and without overrides.

#include "support/recording_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class TuneProgramTest : public RecordingFixture {
    Q_OBJECT

    /// Tunes a program whose one launch has groups of 1, and offers it groups of 64. The faults decide how
    /// long each group takes.
    [[nodiscard]] Outcome tuneWith(const std::string& faults, const std::string& firstLine = "") const {
        return underFaults("tune --overrides tuned.toml --group 64", "narrow-add", faults, firstLine);
    }

    [[nodiscard]] bool hasTunedOverride() const {
        return folder.read("tuned.toml").find("[[kernels]]") != std::string::npos;
    }

private slots:
    void tuningLeavesAGroupThatDecidesTheResult() {
        const Outcome outcome = under("tune --overrides tuned.toml --group 32", "positions");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "no other group gives its outputs");
        QVERIFY(!hasTunedOverride());
    }

    void aCaptureIsTriedWithOtherGroupsButNoLargerOnesForLocalMemory() {
        writeKernel("1.cl", "spare[get_local_id(0)] = 1; y[i] = spare[get_local_id(0)];");
        VERIFY_CONTAINS(under("tune --overrides tuned.toml", "files").output,
                        "No other group could be tried");

        QCOMPARE(under("capture add --into job", "narrow-add").status, 0);
        const std::string output = run("tune job/add.toml --samples 1 --budget 3").output;
        VERIFY_CONTAINS(output, "To put it back: kernelscope-cli apply job/add.toml --group");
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

    void aChangedExitStatusCountsEvenIfTheOutputVaries() {
        // The process's number differs in each run. The last line fails only under the recorder.
        std::ignore = folder.write("varies.sh", "echo $$\n\"$1\" add\ntest -z \"$KERNELSCOPE_RECORDER\"");
        std::ignore = folder.write("o.toml", "[[kernels]]\nname = 'add'\ngroup = 32");
        const Outcome outcome = run("apply o.toml --compare -- sh varies.sh \"" + sample() + '"');
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.output, "exit status changes");
    }
};

KERNELSCOPE_SUITE(TuneProgramTest)
#include "tune_program_test.moc"
