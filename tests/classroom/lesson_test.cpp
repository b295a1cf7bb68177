#include "cases/catalogue.hpp"
#include "classroom/step_code.hpp"
#include "classroom/step_player.hpp"
#include "model/device_selection.hpp"
#include "support/support.hpp"
#include "workers/device_lister.hpp"

#include <QSignalSpy>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

using Values = std::vector<std::optional<double>>;

constexpr auto own = "[[steps]]\nall = { case = 'square', size = '1M', cpu_size = '1K' }\nruns = [{ name = "
                     "'a' }, { name = 'b' }]\n"
                     "[[steps.conclusions]]\nwhen = 'a_us > 2 * b_us'\ntext = '{a_us / b_us} times'\n"
                     "[[steps.conclusions]]\ntext = 'no effect: {a_us / b_us}'\n";

} // namespace

class LessonTest : public QObject {
    Q_OBJECT

    Folder folder_;
    DeviceInfo cpu_;

    Lesson read(const std::string& text) { return openLesson(folder_.write("mine.toml", text)); }

    StepOutcome trace(const char* caseName, const char* variant,
                      const std::optional<std::string>& source = {}) {
        LessonRun run{.name = "a", .values = {3, 1, 4, 1, 5, 9, 2, 6}};
        run.onCpu = {.cases = caseName,
                     .variants = variant,
                     .parameters = {{"bins", "10"}, {"range", "0:10"}, {"limit", "5"}},
                     .groups = "8",
                     .source = source ? "my.cl" : "",
                     .sourceText = source};
        run.onGpu = run.onCpu;
        StepPlayer player;
        QSignalSpy finished(&player, &StepPlayer::finished);
        player.play({.display = Display::Frames, .runs = {run}}, 0, cpu_, {});
        return finished.wait(patienceMs) ? player.outcome() : StepOutcome();
    }

private slots:
    void initTestCase() { cpu_ = selectDevices(listDevices().devices, "BESTCPU").front(); }

    void everyLessonHasARecordingThatConcludes() {
        QCOMPARE(builtInLessons().size(), 14U);
        for (const Lesson& lesson : builtInLessons()) {
            for (std::size_t index = 0; index < lesson.steps.size(); ++index) {
                const LessonStep& step = lesson.steps[index];
                const StepOutcome recorded = recordedOutcome(lesson, index);
                const StepAnswer answer = answerOf(step, /*live=*/nullptr, recorded);
                QVERIFY2(step.display == Display::Slide || step.choices.size() > 1, step.title.c_str());
                QVERIFY2(!recorded.isOfOtherCode, step.title.c_str());
                if (step.isTimed()) {
                    QVERIFY2(answer.rightChoice &&
                                 conclusionOf(step, recorded).value_or(StepConclusion()).showsEffect,
                             step.title.c_str());
                    VERIFY_CONTAINS(answer.headline, "Recorded on the NVIDIA H100: ");
                }
                for (const StepCode& code : codesOf(step, {})) {
                    QVERIFY2(step.display == Display::Timeline || code.text.find('#') == std::string::npos,
                             code.fileName.c_str());
                }
            }
        }
    }

    void theIdeasComeFromRealAccesses_data() {
        QTest::addColumn<QString>("lesson");
        QTest::addColumn<int>("step");
        QTest::addColumn<QString>("expected");
        QTest::newRow("sectors") << "coalescing" << 0
                                 << "32 sectors if the lanes lie apart, and 4 side by side";
        QTest::newRow("tree") << "reduction" << 0 << "4 rounds and 15 additions";
        QTest::newRow("banks") << "reduction" << 3 << "up to 8 passes, where the fold takes 1";
        QTest::newRow("shallow scan") << "scan" << 0 << "49 additions in 4 rounds";
        QTest::newRow("frugal scan") << "scan" << 1 << "30 additions in 8 rounds";
        QTest::newRow("padding") << "transpose" << 2 << "takes 1 pass and no finding is left";
        QTest::newRow("waits") << "waits" << 2 << "14.5 µs in place of 23.9";
    }

    void theIdeasComeFromRealAccesses() {
        SKIP_WITHOUT_SIMULATOR();
        QFETCH(QString, lesson);
        QFETCH(int, step);
        QFETCH(QString, expected);
        const LessonStep chosen = openLesson(lesson.toStdString()).steps.at(static_cast<std::size_t>(step));
        StepPlayer player;
        player.play(chosen, 0, {}, {});
        QTRY_VERIFY_WITH_TIMEOUT(!player.isPlaying(), patienceMs);
        VERIFY_CONTAINS(conclusionOrCause(chosen, player.outcome()).text, expected.toStdString());
    }

    void aLessonsJobRunsNoPython() {
        const std::string step =
            "[[steps]]\nruns = [{ name = 'a', job = '" RESOURCES "/examples/heat.toml' }]\n";
        VERIFY_CONTAINS(thrownBy([&] { read(step); }), "no data files or Python");
    }

    void theConclusionFollowsTheNumbers() {
        const LessonStep step = read(own).steps.at(0);
        QVERIFY(step.runs.at(1).onGpu.sizes == "1M" && step.runs.at(1).onCpu.sizes == "1K");
        const auto conclusion = [&](double a, Status statusOfB) {
            StepOutcome outcome;
            outcome.add(step, 0, {.medianUs = a, .status = Status::Passed, .comment = "1/a"});
            outcome.add(step, 0,
                        {.medianUs = isMeasured(statusOfB) ? std::optional(3.0) : std::nullopt,
                         .status = statusOfB,
                         .message = "why",
                         .comment = "1/b"});
            return conclusionOrCause(step, outcome).whole();
        };
        QCOMPARE(conclusion(10, Status::Passed), "3.33 times");
        QCOMPARE(conclusion(3, Status::Passed), "no effect: 1");
        VERIFY_CONTAINS(conclusion(3, Status::Crashed), "crashed: why");
    }

    void theRecordingLeadsIfTheDeviceDoesNotShowTheEffect() {
        const Lesson lesson = openLesson("coalescing");
        const LessonStep& step = lesson.steps.at(1);
        const auto answerFor = [&](double ownUs, bool isOfGpu) {
            StepOutcome live{.isOfGpu = isOfGpu};
            live.add(step, 1,
                     {.device = "mine", .medianUs = ownUs, .status = Status::Passed, .comment = "2/own"});
            live.add(step, 1,
                     {.device = "mine", .medianUs = 10, .status = Status::Passed, .comment = "2/side"});
            return answerOf(step, &live, recordedOutcome(lesson, 1));
        };
        QVERIFY(answerFor(2, false).headline.starts_with("Recorded on the NVIDIA H100: Side by side is"));
        VERIFY_CONTAINS(answerFor(2, false).smallPrint.at(1),
                        "Live: On this device, an own run is 5 times as fast");
        // A CPU has no waves, so the stated cause would not be the true one.
        QVERIFY(answerFor(30, false).headline.starts_with("Recorded"));
        QCOMPARE(answerFor(30, true).headline, "Side by side is 3 times as fast.");
    }

    void aRecordingOfEarlierCodeSaysSo() {
        Lesson lesson = openLesson("coalescing");
        LessonStep& step = lesson.steps.at(1);
        const auto smallPrint = [&] {
            return answerOf(step, /*live=*/nullptr, recordedOutcome(lesson, 1)).smallPrint;
        };
        QCOMPARE(smallPrint().size(), 1U);
        editSource(step, "own-run.cl", "// changed\n" + step.runs.front().onGpu.sourceText.value_or(""));
        step.isEdited = false;
        VERIFY_CONTAINS(smallPrint().back(), "earlier version of this code");
    }

    void aMistakeIsNamedWithItsLine() {
        const auto complaintAbout = [&](const char* from, const char* to) {
            return thrownBy([&] { read(QString(own).replace(from, to).toStdString()); });
        };
        VERIFY_CONTAINS(complaintAbout("cpu_size", "cpu_sise"), "line 2: \"cpu_sise\" is not a key");
        VERIFY_CONTAINS(complaintAbout("square", "cube"), "line 3: --case");
        VERIFY_CONTAINS(complaintAbout("no effect: {a_us", "{c_us"), "line 8");
        VERIFY_CONTAINS(complaintAbout("[[steps]]", "schema = 3\n[[steps]]"), "newer");
        VERIFY_CONTAINS(complaintAbout("all =", "choices = ['x']\nanswer = 2\nall ="), "line 3: answer");
        VERIFY_CONTAINS(thrownBy([] { parseTypedValues("1 2 3"); }), "give 8 to 64");
    }

    void framesShowEachBarrierOfTheRealKernel() {
        const std::vector<Frame> frames = trace("reduce", "sequential").frames;
        const Frame::Group& folded = frames.at(2).groups.at(0);
        QVERIFY(folded.local.now.values == (Values{8, 10, 6, 7, 5, 9, 2, 6}));
        QVERIFY(folded.active == (std::vector{true, true, true, true, false, false, false, false}) &&
                folded.local.changed == folded.active);
        QVERIFY(frames.front().global.back().now.values == Values(1) &&
                frames.back().global.back().now.values == Values{31});
    }

    void anEditedKernelAnimatesAsEdited() {
        const StepOutcome outcome = trace("reduce", "sequential",
                                          "#include \"reduce/tree.cl\"\nvoid add_up(local Sum* tree) {"
                                          "if (local_id() == 6) { tree[0] = 42; TRACE_ACTIVE(); } "
                                          "barrier(CLK_LOCAL_MEM_FENCE); TRACE(tree, GROUP_SIZE); }");
        const Frame::Group& group = outcome.frames.at(2).groups.at(0);
        QVERIFY(group.local.now.values.at(0) == 42 && group.active.at(6) &&
                outcome.frames.at(2).activeCount() == 1);
        VERIFY_STATUS(*outcome.firstRow(), Status::Mismatch);
    }

    void everyCaseEndsInItsAnswer() {
        const std::vector<std::tuple<const char*, const char*, Values>> answers{
            {"square", "coalesced", {9, 1, 16, 1, 25, 81, 4, 36}},
            {"scan", "blelloch", {0, 3, 4, 8, 9, 14, 23, 25}},
            {"compact", "flag-scan-scatter", {3, 1, 4, 1, 2, {}, {}, {}}},
            {"histogram", "local", {0, 2, 1, 1, 1, 1, 1, 0, 0, 1}}};
        for (const auto& [caseName, variant, answer] : answers) {
            const StepOutcome outcome = trace(caseName, variant);
            VERIFY_STATUS(*outcome.firstRow(), Status::Passed);
            QVERIFY2(std::ranges::count(outcome.frames.back().global, answer,
                                        [](const Frame::Array& array) { return array.now.values; }) == 1,
                     caseName);
            QVERIFY(outcome.frames.back().activeCount() > 0);
        }
    }
};

KERNELSCOPE_SUITE(LessonTest)
#include "lesson_test.moc"
