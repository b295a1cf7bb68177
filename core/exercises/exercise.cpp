#include "exercises/exercise.hpp"

#include "base/includes.hpp"
#include "exercises/answer_rules.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"

#include <QDir>
#include <QRegularExpression>

namespace kernelscope {
namespace {

constexpr auto builtInFolder = ":/resources/classroom/exercises";

/// The text as comment lines that fit a narrow editor.
std::string asComment(const std::string& text) {
    constexpr std::size_t width = 76;
    std::string comment;
    for (const std::string& paragraph : split(text, '\n')) {
        std::string line = "//";
        for (const std::string& word : split(paragraph, ' ')) {
            if (line.size() + word.size() >= width) {
                comment += std::exchange(line, "//") + '\n';
            }
            line += ' ' + word;
        }
        // A backslash at the end would make the next line of code part of the comment.
        comment += std::string(trimmed(line)) + (line.ends_with('\\') ? " .\n" : "\n");
    }
    return comment;
}

} // namespace

std::string Exercise::key() const {
    if (isBuiltIn()) {
        return name;
    }
    return QFileInfo(QString::fromStdString(path)).absoluteFilePath().toStdString();
}

std::string Exercise::starterPath() const {
    return pathBeside(path, job.sources.back().text);
}

std::string Exercise::solutionPath() const {
    if (!facts.solution.isGiven()) {
        return "";
    }
    return pathBeside(path, facts.solution.text);
}

std::string Exercise::starterWithTask() const {
    const std::string mark = exerciseMarkFor(name) + '\n';
    std::string_view code = starter;
    if (code.starts_with(mark)) {
        code.remove_prefix(mark.size());
    }
    return fmt::format("{}//\n{}\n{}\n", mark, asComment(facts.task), trimmed(code));
}

Exercise readExercise(const FileOrText& file) {
    Exercise exercise{.path = file.path, .job = readJobFile(file, /*assignments=*/{})};
    const std::optional<JobExercise>& facts = exercise.job.exercise;
    if (!facts) {
        throw InputError("{} is a job, and has no table [exercise]", file.path);
    }
    exercise.facts = *facts;
    if (facts->solution.isGiven()) {
        makeSolutionTheReference(exercise.job, facts->solution.text);
    }
    exercise.starter = inContext(exercise.job.place(exercise.job.sources.back().line),
                                 [&] { return readTextFile(exercise.starterPath(), maxSourceBytes); });
    exercise.name = exerciseNamedIn(exercise.starter);
    if (exercise.name.empty()) {
        exercise.name = QFileInfo(QString::fromStdString(file.path)).completeBaseName().toStdString();
    }
    if (exercise.facts.title.empty()) {
        exercise.facts.title = exercise.name;
    }
    return exercise;
}

const std::vector<Exercise>& builtInExercises() {
    static const std::vector<Exercise> all = [] {
        std::vector<Exercise> exercises;
        // A number at the start of each file's name sets the order.
        for (const QFileInfo& file : QDir(builtInFolder).entryInfoList({"*.toml"}, QDir::Files, QDir::Name)) {
            exercises.push_back(readExercise({file.filePath().toStdString()}));
        }
        return exercises;
    }();
    return all;
}

Exercise findExercise(const std::string& nameOrPath) {
    std::vector<std::string> names;
    for (const Exercise& exercise : builtInExercises()) {
        if (exercise.name == lowerCase(trimmed(nameOrPath))) {
            return exercise;
        }
        names.push_back(exercise.name);
    }
    if (!QFileInfo(QString::fromStdString(nameOrPath)).isFile()) {
        throw InputError("{} is no file, and none of the exercises: {}", excerpt(nameOrPath),
                         fmt::join(names, ", "));
    }
    return readExercise({nameOrPath});
}

std::string exerciseMarkFor(const std::string& name) {
    return fmt::format("// Exercise: {}.", name);
}

std::vector<std::string> exercisesNamedIn(std::string_view text) {
    static const QRegularExpression mark(R"(^\h*//\h*Exercise:\h*([\w-]+)(\.|\h*$))",
                                         QRegularExpression::MultilineOption |
                                             QRegularExpression::CaseInsensitiveOption |
                                             QRegularExpression::UseUnicodePropertiesOption);
    std::vector<std::string> names;
    for (const QRegularExpressionMatch& match : mark.globalMatch(QString::fromStdString(std::string(text)))) {
        // "Exercise: 3" is a student's own heading.
        if (const std::string name = match.captured(1).toLower().toStdString(); !parseNumber(name)) {
            names.push_back(name);
        }
    }
    return names;
}

std::string exerciseNamedIn(std::string_view text) {
    const std::vector<std::string> names = exercisesNamedIn(text);
    return names.empty() ? "" : names.front();
}

std::optional<Exercise> builtInExerciseOf(std::string_view answer) {
    for (const std::string& name : exercisesNamedIn(answer)) {
        const auto found = std::ranges::find(builtInExercises(), name, &Exercise::name);
        if (found != builtInExercises().end()) {
            return editionFor(*found, answer);
        }
    }
    return std::nullopt;
}

Exercise editionFor(const Exercise& exercise, std::string_view answer) {
    const std::string path = fmt::format("{}/first-edition/{}.toml", builtInFolder, exercise.name);
    if (!exercise.isBuiltIn() || !QFile::exists(QString::fromStdString(path))) {
        return exercise;
    }
    Exercise first = readExercise({path});
    for (const Inclusion& inclusion : inclusionsOf(answer)) {
        if (std::ranges::count(inclusionsOf(first.starter), inclusion.file, &Inclusion::file) > 0) {
            return first;
        }
    }
    return exercise;
}

void makeSolutionTheReference(JobFile& job, const std::string& solutionName) {
    if (!job.validatesOutput() && job.launches.size() == 1 && job.loops.empty()) {
        job.reference.text = fmt::format("{}:{}", solutionName, job.launches.front().kernel.text);
    }
}

} // namespace kernelscope
