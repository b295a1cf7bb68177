// The commands `lessons` and `lesson`. A lesson is a series of steps. Each step runs some kernels, and then
// shows the first of its prepared conclusions that fits the results.

#include "classroom/step_player.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/json_writer.hpp"
#include "model/device_selection.hpp"
#include "report/text_table.hpp"

#include <QElapsedTimer>
#include <QEventLoop>

namespace kernelscope {
namespace {

struct LessonArguments {
    std::string name;
    RunOptions options;
    std::string csv;
    bool prefersRecordings = false;
};

void listLessons(bool asJson) {
    const std::vector<Lesson>& lessons = builtInLessons();
    if (asJson) {
        JsonWriter json;
        json.beginList();
        for (const Lesson& lesson : lessons) {
            json.beginObject();
            json.member("name", lesson.name);
            json.member("title", lesson.title);
            json.member("steps", lesson.steps.size());
            json.endObject();
        }
        json.endList();
        fmt::print("{}", json.takeText());
        return;
    }
    for (const Lesson& lesson : lessons) {
        fmt::print("{:<12} {}\n", lesson.name, lesson.title);
    }
}

std::string textOf(const LessonStep& step, const StepAnswer& answer) {
    std::string text = step.text + '\n';
    for (const std::string& point : step.points) {
        text += fmt::format("- {}\n", point);
    }
    if (!step.question.empty()) {
        text += fmt::format("Question: {}\n", step.question);
    }
    for (std::size_t choice = 0; choice < step.choices.size(); ++choice) {
        text += fmt::format("  {}  {}{}\n", static_cast<char>('A' + choice), step.choices[choice],
                            answer.rightChoice == choice ? " (right)" : "");
    }
    if (!answer.headline.empty()) {
        text += fmt::format("Conclusion: {}\n", answer.headline);
    }
    for (const std::string& paragraph : answer.smallPrint) {
        text += paragraph + '\n';
    }
    return text;
}

/// Runs each step, and prints its conclusion. The command fails if a step has prepared conclusions, but none
/// of them fits the results.
ExitStatus runLesson(const LessonArguments& arguments) {
    // A lesson's recording is a CSV file with the rows of an earlier run. With --csv this run writes it, and
    // it may not exist yet, so it is not read.
    const Lesson lesson = openLesson(arguments.name, /*readsRecording=*/arguments.csv.empty());
    const std::vector<DeviceInfo> devices = findDevices(arguments.options);
    const DeviceInfo device = selectDevices(devices, arguments.options.devices).front();
    std::unique_ptr<ResultsCsvStream> recording;
    if (!arguments.csv.empty()) {
        recording = std::make_unique<ResultsCsvStream>(arguments.csv);
    }
    std::vector<Result> rowsOfStep;
    QEventLoop loop;
    StepPlayer player;
    QObject::connect(&player, &StepPlayer::measured, [&](const Result& row) { rowsOfStep.push_back(row); });
    QObject::connect(&player, &StepPlayer::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);

    fmt::print("{}\n", printable(lesson.title + ", on " + device.name));
    bool concludesAll = true;
    for (std::size_t index = 0; index < lesson.steps.size(); ++index) {
        const LessonStep& step = lesson.steps[index];
        QElapsedTimer clock;
        clock.start();
        const bool isLive = runsLive(lesson, index, /*hasDevice=*/true, arguments.prefersRecordings);
        if (isLive) {
            // baselineBeside() gives the host baseline, which is plain C++, on the device's machine.
            player.play(step, index, device, baselineBeside(devices, device));
            loop.exec();
        }
        const StepAnswer answer =
            answerOf(step, isLive ? &player.outcome() : nullptr, recordedOutcome(lesson, index));
        fmt::print("{}",
                   printable(fmt::format("\n{}. {} ({:.1f} s)\n{}", index + 1, step.title,
                                         static_cast<double>(clock.elapsed()) / 1000, textOf(step, answer))));
        if (isLive && !step.conclusions.empty() && !conclusionOf(step, player.outcome())) {
            concludesAll = false;
        }
        if (recording) {
            for (const Result& row : rowsOfStep) {
                recording->append(row);
            }
        }
        rowsOfStep.clear();
    }
    return exitStatusOf(concludesAll);
}

} // namespace

Command addLessonsCommand(CLI::App& program) {
    return addListing(addSubcommand(program, "lessons", "List the lessons", "--json"), listLessons);
}

Command addLessonCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(program, "lesson", "Run a lesson's steps, and print their conclusions",
                                      "coalescing\nmine.toml --csv mine.csv");
    const auto arguments = std::make_shared<LessonArguments>();
    command.add_option("NAME", arguments->name, "a lesson's name, or a lesson file")->required();
    addDeviceFlags(command, arguments->options);
    addOutputFile(command, "--csv", arguments->csv,
                  "write the rows, which a lesson file can name as its recording");
    command
        .add_flag("--recordings-only", arguments->prefersRecordings,
                  "time nothing that the lesson has a recording of")
        ->excludes("--csv");
    return {&command, [arguments] { return runLesson(*arguments); }};
}

} // namespace kernelscope
