#include "base/language.hpp"
#include "classroom/grader.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"
#include "runs/sweep_builder.hpp"
#include "terminal.hpp"
#include "text_table.hpp"

#include <QDirIterator>
#include <QEventLoop>

namespace kernelscope {
namespace {

constexpr std::string_view header = "schema,file,exercise,verdict,share_percent,median_us,best_us,best_"
                                    "variant,device,seed,source,message\r\n";

struct GradeArguments {
    std::vector<std::string> paths;
    std::string exercise;
    std::string csv;
    RunOptions options{.timeout = "10"};
};

std::vector<std::string> answersIn(const std::vector<std::string>& paths) {
    const QString pattern = QString::fromStdString(openclC().filePattern());
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        const QFileInfo given(QString::fromStdString(path));
        QStringList found = given.isFile() ? QStringList(given.filePath()) : QStringList();
        for (QDirIterator each(given.filePath(), {pattern}, QDir::Files, QDirIterator::Subdirectories);
             each.hasNext();) {
            found.append(each.next());
        }
        if (found.empty()) {
            throw InputError("{} is neither a file nor a folder with {} files", path, openclC().ending);
        }
        found.sort();
        std::ranges::transform(found, std::back_inserter(files), &QString::toStdString);
    }
    return files;
}

std::string csvRowOf(const std::string& path, const std::string& exercise, const Grade& grade,
                     const DeviceInfo& device) {
    const auto number = [](const std::optional<double>& value) { return value ? formatRounded(*value) : ""; };
    return formatCsvRow(Row{"1", guardedText(path), exercise, grade.verdict, number(grade.sharePercent()),
                            number(grade.medianUs), number(grade.bestUs), grade.bestVariant,
                            guardedText(device.name), grade.rows.empty() ? "" : fmt::to_string(grade.seed),
                            grade.rows.empty() ? "" : guardedText(grade.rows.front().source),
                            guardedText(grade.message.substr(0, 2000))});
}

ExitStatus gradeAll(const GradeArguments& arguments) {
    const std::vector<std::string> files = answersIn(arguments.paths);
    const double timeoutSeconds = parseTypedOptions(arguments.options).method.timeoutSeconds;
    const std::string given = arguments.exercise.empty() ? "" : findExercise(arguments.exercise).caseName;
    const bool writesFile = !arguments.csv.empty() && arguments.csv != "-";
    if (writesFile) {
        requireReplaceable(arguments.csv, "a file of grades",
                           [](QFile& old) { return old.readLine(KiB).contains("share_percent"); });
    }
    oclgrindPath(); // Throws here if Oclgrind is missing, so that no answer is blamed for it.
    const DeviceInfo device = chooseDevices(arguments.options).front();

    QEventLoop loop;
    Grader grader;
    QObject::connect(&grader, &Grader::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    const InterruptWatch interrupts([&] { grader.cancel(); });
    std::string csv(header);
    fmt::print("{}", arguments.csv == "-" ? header : "");
    std::size_t passed = 0;
    std::size_t graded = 0;
    for (const std::string& path : files) {
        std::string exercise = given;
        Grade grade;
        try {
            const CustomSource answer = readSource(path);
            exercise = given.empty() ? exerciseNamedIn(answer.text) : given;
            if (exercise.empty()) {
                throw InputError("its \"// Exercise:\" line is gone; name the exercise with --exercise");
            }
            grader.start(findExercise(exercise), answer, device, timeoutSeconds);
            loop.exec();
            grade = grader.grade();
        } catch (const InputError& error) {
            grade = {.verdict = "unreadable", .message = error.what()};
        }
        passed += grade.hasPassed() ? 1 : 0;
        const std::string row = csvRowOf(path, exercise, grade, device);
        fmt::print("{}", arguments.csv == "-"
                             ? row
                             : printable(fmt::format("{}: {}\n", path, grade.describe().substr(0, 500))));
        std::fflush(stdout);
        if (arguments.csv == "-" && grade.isUnsteady) {
            fmt::print(stderr, "{}: {}\n", printable(path), Grade::unsteadyWarning);
        }
        if (writesFile) {
            writeFileAtomically(arguments.csv, csv += row);
        }
        if (grade.wasCancelled()) {
            break;
        }
        ++graded;
    }
    fmt::print(stderr, "{} of {} passed{}\n", passed, graded,
               graded < files.size()
                   ? fmt::format("; the interruption left {} ungraded", files.size() - graded)
                   : "");
    return passed == files.size() ? Success : JobFailed;
}

} // namespace

Command addExerciseCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "exercise", "Print an exercise's starter kernel, with its task",
                      "reduce > answer.cl\nreduce --hints");
    const CLI::Option* name =
        command.add_option("CASE", "square, reduce, scan, compact or histogram")->required();
    const CLI::Option* hints = command.add_flag("--hints")->description("print its hints instead");
    return {&command, [=] {
                const Exercise exercise = findExercise(name->as<std::string>());
                fmt::print("{}", hints->count() > 0 ? fmt::format("{}\n", fmt::join(exercise.hints, "\n"))
                                                    : exercise.starter);
                return Success;
            }};
}

Command addGradeCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(program, "grade", "Grade answers to the exercises",
                                      "answer.cl\nsubmissions/ --csv grades.csv");
    const auto arguments = std::make_shared<GradeArguments>();
    command.add_option("PATH", arguments->paths, ".cl files, or folders to search for them")->required();
    command.add_option("--exercise", arguments->exercise, "for all files, whatever they say themselves")
        ->option_text("CASE");
    command
        .add_option("--timeout", arguments->options.timeout,
                    "longest that a build or one launch may take (default: 10)")
        ->option_text("SECONDS");
    addDeviceFlags(command, arguments->options);
    addOutputFile(command, "--csv", arguments->csv, "write a row for each file; - is standard output");
    return {&command, [arguments] { return gradeAll(*arguments); }};
}

} // namespace kernelscope
