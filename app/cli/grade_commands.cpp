// The commands `exercise`, which prints a kernel for a student to complete, and `grade`, which judges the
// completed kernels. Such a kernel is called an answer.

#include "base/language.hpp"
#include "classroom/grader.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"
#include "inspect/oclgrind_command.hpp"
#include "report/text_table.hpp"
#include "runs/sweep_builder.hpp"
#include "terminal.hpp"

#include <QDirIterator>
#include <QEventLoop>

namespace kernelscope {
namespace {

constexpr std::string_view gradesHeader = "schema,file,exercise,verdict,share_percent,median_us,best_us,best_"
                                          "variant,device,seed,source,message\r\n";

struct GradeArguments {
    std::vector<std::string> paths;
    std::string exercise;
    std::string csv;
    RunOptions options{.timeout = "10"};
};

/// The files among `paths`, and the kernel files at any depth in the folders among them. Throws InputError.
std::vector<std::string> answersIn(const std::vector<std::string>& paths) {
    const QString pattern = QString::fromStdString(openclC().filePattern());
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        const QFileInfo given(QString::fromStdString(path));
        QStringList found;
        if (given.isFile()) {
            found.append(given.filePath());
        }
        QDirIterator each(given.filePath(), {pattern}, QDir::Files, QDirIterator::Subdirectories);
        while (each.hasNext()) {
            found.append(each.next());
        }
        if (found.empty()) {
            throw InputError("{} is neither a file nor a folder with {} files", path, openclC().ending);
        }
        found.sort();
        for (const QString& file : found) {
            files.push_back(file.toStdString());
        }
    }
    return files;
}

std::string figureCell(const std::optional<double>& figure) {
    if (!figure) {
        return "";
    }
    return formatRounded(*figure);
}

/// One line of CSV, with the columns of gradesHeader. Text from a student or a driver passes through
/// guardedText(), so that a spreadsheet does not take it for a formula.
std::string csvRowOf(const std::string& path, const std::string& exercise, const Grade& grade,
                     const DeviceInfo& device) {
    std::string seed;
    std::string source;
    if (!grade.rows.empty()) {
        // The seed of the inputs is drawn anew for each answer. `source` is not the kernel's text, but a name
        // that ends in a digest of it.
        seed = fmt::to_string(grade.seed);
        source = guardedText(grade.rows.front().source);
    }
    constexpr auto schemaVersion = "1";
    constexpr std::size_t longestMessage = 2000;
    return formatCsvRow(Row{schemaVersion, guardedText(path), exercise, grade.verdict,
                            figureCell(grade.sharePercent()), figureCell(grade.medianUs),
                            figureCell(grade.bestUs), grade.bestVariant, guardedText(device.name), seed,
                            source, guardedText(grade.message.substr(0, longestMessage))});
}

/// Grades the answers one after another, and prints or saves each grade as soon as it is known. It succeeds
/// only if all answers pass. Mistakes in the options are found before the first answer is run.
ExitStatus gradeAll(const GradeArguments& arguments) {
    const std::vector<std::string> files = answersIn(arguments.paths);
    const double timeoutSeconds = parseTypedOptions(arguments.options).method.timeoutSeconds;
    std::string givenExercise;
    if (!arguments.exercise.empty()) {
        givenExercise = findExercise(arguments.exercise).caseName;
    }
    const bool printsCsv = arguments.csv == "-";
    const bool writesFile = !arguments.csv.empty() && !printsCsv;
    if (writesFile) {
        // An existing file is overwritten only if its first line looks like gradesHeader.
        requireReplaceable(arguments.csv, "a file of grades",
                           [](QFile& old) { return old.readLine(KiB).contains("share_percent"); });
    }
    oclgrindCommand(); // Throws here if Oclgrind is missing, so that no answer is blamed for it.
    const DeviceInfo device = chooseDevices(arguments.options).front();

    QEventLoop loop;
    Grader grader;
    QObject::connect(&grader, &Grader::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    const InterruptWatch interrupts([&] { grader.cancel(); });
    std::string csv(gradesHeader);
    if (printsCsv) {
        fmt::print("{}", gradesHeader);
    }
    std::size_t passed = 0;
    std::size_t graded = 0;
    for (const std::string& path : files) {
        std::string exercise = givenExercise;
        Grade grade;
        try {
            // Without --exercise, the exercise is the one that a comment in the answer names.
            const CustomSource answer = readSource(path);
            if (exercise.empty()) {
                exercise = exerciseNamedIn(answer.text);
            }
            if (exercise.empty()) {
                throw InputError("its \"// Exercise:\" line is gone; name the exercise with --exercise");
            }
            grader.start(findExercise(exercise), answer, device, timeoutSeconds);
            loop.exec();
            grade = grader.grade();
        } catch (const InputError& error) {
            grade = {.verdict = "unreadable", .message = error.what()};
        }
        if (grade.hasPassed()) {
            ++passed;
        }
        const std::string row = csvRowOf(path, exercise, grade, device);
        if (printsCsv) {
            fmt::print("{}", row);
        } else {
            constexpr std::size_t longestDescription = 500;
            fmt::print("{}", printable(fmt::format("{}: {}\n", path,
                                                   grade.describe().substr(0, longestDescription))));
        }
        std::fflush(stdout);
        // The CSV has no column for this warning, and standard output must hold only the CSV.
        if (printsCsv && grade.isUnsteady) {
            fmt::print(stderr, "{}: {}\n", printable(path), Grade::unsteadyWarning);
        }
        if (writesFile) {
            // The file is rewritten after each answer, so that an interruption loses no grade.
            csv += row;
            writeFileAtomically(arguments.csv, csv);
        }
        if (grade.wasCancelled()) {
            break;
        }
        ++graded;
    }
    std::string summary = fmt::format("{} of {} passed", passed, graded);
    if (graded < files.size()) {
        summary += fmt::format("; the interruption left {} ungraded", files.size() - graded);
    }
    fmt::print(stderr, "{}\n", summary);
    return exitStatusOf(passed == files.size());
}

ExitStatus printExercise(const std::string& name, bool printsHints) {
    const Exercise exercise = findExercise(name);
    if (printsHints) {
        fmt::print("{}\n", fmt::join(exercise.hints, "\n"));
    } else {
        fmt::print("{}", exercise.starter);
    }
    return Success;
}

} // namespace

Command addExerciseCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "exercise", "Print an exercise's starter kernel, with its task",
                      "reduce > answer.cl\nreduce --hints");
    const CLI::Option* name =
        command.add_option("CASE", "square, reduce, scan, compact or histogram")->required();
    const CLI::Option* hints = command.add_flag("--hints")->description("print its hints instead");
    return {&command, [=] { return printExercise(name->as<std::string>(), hints->count() > 0); }};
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
