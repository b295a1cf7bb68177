// The commands `exercise`, which prints an exercise's starter or hands it out, and `grade`, which judges the
// students' answers.

#include "commands.hpp"
#include "device_choice.hpp"
#include "exercises/class_grader.hpp"
#include "exercises/handout.hpp"
#include "formats/files.hpp"
#include "inspect/oclgrind_command.hpp"
#include "report/text_table.hpp"
#include "runs/sweep_builder.hpp"
#include "terminal.hpp"

#include <QEventLoop>

namespace kernelscope {
namespace {

struct GradeArguments {
    std::vector<std::string> paths;
    std::string exercise;
    std::string csv;
    RunOptions options{.timeout = "10"};
};

struct ExerciseArguments {
    std::string name;
    bool printsHints = false;
    std::string handoutFolder;
    RunOptions options{.timeout = "10"};
};

GradingOptions gradingOptionsOf(const RunOptions& options) {
    const double timeoutSeconds = timeoutSecondsOf(options.timeout);
    oclgrindCommand(); // Throws here if Oclgrind is missing, so that no answer is blamed for it.
    return {chooseDevices(options).front(), timeoutSeconds};
}

/// Prints or saves each grade as soon as those before it are known. It succeeds only if all answers pass.
ExitStatus gradeAll(const GradeArguments& arguments) {
    const std::vector<GradeRow> submissions = submissionsIn(arguments.paths);
    std::optional<Exercise> exercise;
    if (!arguments.exercise.empty()) {
        exercise = findExercise(arguments.exercise);
    }
    const bool printsCsv = arguments.csv == "-";
    const bool writesFile = !arguments.csv.empty() && !printsCsv;
    if (writesFile) {
        requireReplaceableGrades(arguments.csv);
    }
    const GradingOptions options = gradingOptionsOf(arguments.options);

    QEventLoop loop;
    ClassGrader grader;
    std::map<std::size_t, std::string> unprinted; // by row
    std::size_t printedCount = 0;
    std::optional<Diagnostic> writeError;
    QObject::connect(&grader, &ClassGrader::graded, [&](std::size_t index, const Grade& grade) {
        const GradeRow& row = grader.rows()[index];
        unprinted[index] = printsCsv ? formatGradeRow(row) : printable(row.file + ": " + describe(grade));
        for (; unprinted.contains(printedCount); ++printedCount) {
            fmt::print("{}", unprinted.extract(printedCount).mapped());
        }
        std::fflush(stdout);
        try {
            // The file is rewritten after each answer, so that a crash loses no grade.
            if (writesFile) {
                writeFileAtomically(arguments.csv, formatGrades(grader.rows()));
            }
        } catch (const InputError& error) {
            writeError = error.diagnostic();
            grader.cancel();
        }
    });
    QObject::connect(&grader, &ClassGrader::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    const InterruptWatch interrupts([&] { grader.cancel(); });
    if (printsCsv) {
        fmt::print("{}", gradesHeader());
    }
    grader.start(submissions, exercise, options);
    loop.exec();
    for (const auto& [index, text] : unprinted) {
        fmt::print("{}", text);
    }
    if (const auto failure = writeError ? writeError : grader.failure()) {
        throw InputError(*failure);
    }
    const auto countOf = [&](const std::string& verdict) {
        return std::ranges::count(grader.rows(), verdict, &GradeRow::verdict);
    };
    std::string summary = summaryOf(grader.rows());
    if (countOf("") > 0) {
        summary += fmt::format("; the interruption left {} ungraded", countOf(""));
    }
    std::fflush(stdout);
    fmt::print(stderr, "{}\n", summary);
    const auto passed = countOf(nameOf(Status::Passed));
    return exitStatusOf(passed > 0 && passed + countOf(verdicts::skipped) == std::ssize(submissions));
}

void handOut(const Exercise& exercise, const ExerciseArguments& arguments) {
    QEventLoop loop;
    Handout handout;
    std::optional<Diagnostic> failure;
    QObject::connect(&handout, &Handout::finished, [&](const std::optional<Diagnostic>& outcome) {
        failure = outcome;
        loop.quit();
    });
    const InterruptWatch interrupts([&] { handout.cancel(); });
    handout.start(exercise, arguments.handoutFolder, gradingOptionsOf(arguments.options));
    loop.exec();
    if (failure) {
        throw InputError(*failure);
    }
    fmt::print(stderr, "{}\n",
               printable(fmt::format("The students' copy is in {}.", arguments.handoutFolder)));
}

ExitStatus runExercise(const ExerciseArguments& arguments) {
    if (arguments.name.empty()) {
        for (const Exercise& exercise : builtInExercises()) {
            fmt::print("{:<14} {}\n", exercise.name, exercise.facts.title);
        }
        return Success;
    }
    const Exercise exercise = findExercise(arguments.name);
    if (!arguments.handoutFolder.empty()) {
        handOut(exercise, arguments);
    } else if (arguments.printsHints) {
        fmt::print("{}", printable(fmt::format("{}\n", fmt::join(exercise.facts.hints, "\n"))));
    } else {
        fmt::print("{}", exercise.starterWithTask());
    }
    return Success;
}

void addGradingFlags(CLI::App& command, RunOptions& options) {
    command
        .add_option("--timeout", options.timeout, "longest that a build or one launch may take (default: 10)")
        ->option_text("SECONDS");
    addDeviceFlags(command, options);
}

} // namespace

Command addExerciseCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "exercise", "Print an exercise's starter kernel, or hand it out",
                      "reduce > answer.cl\nreduce --hints\nmine.toml --hand-out students");
    const auto arguments = std::make_shared<ExerciseArguments>();
    CLI::Option* name = command.add_option("NAME", arguments->name,
                                           "an exercise's name or file; without one, they are listed");
    CLI::Option* hints =
        command.add_flag("--hints", arguments->printsHints, "print its hints instead")->needs(name);
    command
        .add_option("--hand-out", arguments->handoutFolder, "write the students' copy, without the solution")
        ->option_text("FOLDER")
        ->needs(name)
        ->excludes(hints);
    addGradingFlags(command, arguments->options);
    return {&command, [arguments] { return runExercise(*arguments); }};
}

Command addGradeCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(program, "grade", "Grade answers to the exercises",
                                      "answer.cl\nsubmissions/ --exercise mine.toml --csv grades.csv");
    const auto arguments = std::make_shared<GradeArguments>();
    command.add_option("PATH", arguments->paths, "answers, or folders that hold them")->required();
    command
        .add_option("--exercise", arguments->exercise,
                    "its name or file (default: the one that each answer names)")
        ->option_text("NAME");
    addGradingFlags(command, arguments->options);
    addOutputFile(command, "--csv", arguments->csv, "write a row for each file; - is standard output");
    return {&command, [arguments] { return gradeAll(*arguments); }};
}

} // namespace kernelscope
