#include "classroom/step_player.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/json_writer.hpp"
#include "model/device_selection.hpp"
#include "text_table.hpp"

#include <QElapsedTimer>
#include <QEventLoop>

namespace kernelscope {
namespace {

struct LessonArguments {
    std::string name;
    RunOptions options;
    std::string csv;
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

ExitStatus rehearse(const LessonArguments& arguments) {
    // With --csv this run writes the recording, which may not exist yet, so it is not read.
    const Lesson lesson = openLesson(arguments.name, arguments.csv.empty());
    const std::vector<DeviceInfo> devices = findDevices(arguments.options);
    const DeviceInfo device = selectDevices(devices, arguments.options.devices).front();
    const auto recording =
        arguments.csv.empty() ? nullptr : std::make_unique<ResultsCsvStream>(arguments.csv);
    std::vector<Result> rows;
    QEventLoop loop;
    StepPlayer player;
    QObject::connect(&player, &StepPlayer::measured, [&](const Result& row) { rows.push_back(row); });
    QObject::connect(&player, &StepPlayer::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);

    fmt::print("{}\n", printable(lesson.title + ", on " + device.name));
    bool concludesAll = true;
    for (std::size_t index = 0; index < lesson.steps.size(); ++index) {
        const LessonStep& step = lesson.steps[index];
        QElapsedTimer clock;
        clock.start();
        player.play(step, index, device, baselineBeside(devices, device));
        loop.exec();
        fmt::print("{}",
                   printable(fmt::format("\n{}. {} ({:.1f} s)\n{}\nQuestion: {}\nConclusion: {}\n", index + 1,
                                         step.title, static_cast<double>(clock.elapsed()) / 1000, step.text,
                                         step.question, conclusionOrCause(step, player.outcome()).whole())));
        concludesAll = concludesAll && (step.conclusions.empty() || conclusionOf(step, player.outcome()));
        for (const Result& row : recording ? std::exchange(rows, {}) : std::vector<Result>()) {
            recording->append(row);
        }
    }
    return concludesAll ? Success : JobFailed;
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
    return {&command, [arguments] { return rehearse(*arguments); }};
}

} // namespace kernelscope
