#include "exercises/authoring.hpp"

#include "base/includes.hpp"
#include "base/tokens.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"
#include "jobs/file/job_toml.hpp"

#include <QDir>
#include <QRegularExpression>

namespace kernelscope {
namespace {

/// The files of the exercise at `path`. Empty if there is none.
std::vector<std::string> filesOfExerciseAt(const std::string& path) {
    try {
        const Exercise old = readExercise({path});
        return {path, old.starterPath(), old.solutionPath()};
    } catch (const InputError&) {
        return {};
    }
}

/// The source with a mark that names the exercise, in place of any other.
std::string withMark(const std::string& source, const std::string& name) {
    static const QRegularExpression oldMark(R"(^\h*//\h*Exercise:.*\n)",
                                            QRegularExpression::MultilineOption |
                                                QRegularExpression::CaseInsensitiveOption);
    const std::string code = QString::fromStdString(source).remove(oldMark).toStdString();
    return fmt::format("{}\n\n{}\n", exerciseMarkFor(name), trimmed(code));
}

} // namespace

std::vector<std::string> suggestedSizesOf(const JobFile& job) {
    // A size that appears in more than one axis of a buffer, or beside another, is the side of a matrix.
    const bool hasMatrix =
        std::ranges::any_of(job.buffers, [](const JobBuffer& each) { return each.shape.size() > 1; });
    const bool readsFiles = std::ranges::any_of(
        job.buffers, [](const JobBuffer& each) { return each.file.isGiven() || each.expect.isGiven(); });
    std::vector<std::string> candidates{"1", "5", "67", "1031", "8192"};
    if (readsFiles || job.sizes.size() > 2) {
        candidates.clear();
    } else if (hasMatrix || job.sizes.size() == 2) {
        candidates = {"3", "19", "64", "67", "300"}; // The last two leave a rest beyond the usual groups.
    }
    std::vector<std::string> assignments;
    for (const JobAxis& size : job.sizes) {
        // Larger jobs only make grading slow, and the students' copy large.
        const std::uint64_t largest = hasMatrix || job.sizes.size() > 1 ? KiB : MiB;
        std::uint64_t own = parseCount(size.values.back());
        if (!candidates.empty()) {
            own = std::min(own, largest);
        }
        std::vector<std::string> values;
        std::ranges::copy_if(candidates, std::back_inserter(values),
                             [&](const std::string& each) { return parseCount(each) < own; });
        values.push_back(fmt::to_string(own));
        assignments.push_back(fmt::format("{}={}", size.name, fmt::join(values, ",")));
    }
    return assignments;
}

Exercise writeExercise(const ExerciseDraft& draft, const std::string& path) {
    const QFileInfo file(QString::fromStdString(path));
    static const QRegularExpression notInName(R"([^\w-]+)", QRegularExpression::UseUnicodePropertiesOption);
    const std::string name = file.completeBaseName().replace(notInName, "-").toLower().toStdString();
    // Its answers must not be taken for those to a built-in exercise, nor its mark for a student's heading.
    const bool isTaken =
        std::ranges::count(builtInExercises(), name, &Exercise::name) > 0 || parseNumber(name);
    const std::string markedName = isTaken ? "own-" + name : name;
    const std::string starterName = name + ".cl";
    const std::string solutionName = name + "-solution.cl";

    JobFile job = readJobFile(draft.job, draft.assignments);
    job.hasDefaultSize = false;
    job.comments.clear();
    job.origin.reset();
    for (JobAxis& parameter : job.parameters) {
        parameter.values.resize(1);
    }
    for (JobBuffer& buffer : job.buffers) {
        buffer.comments.clear();
    }
    const CustomSource solution = readSource(draft.source.path, draft.source.text);
    const bool requiresGroup = std::ranges::count(tokensOf(solution.text), "reqd_work_group_size") > 0;
    for (JobLaunch& launch : job.launches) {
        launch.comments.clear();
        // An automatic group differs between devices, and so would the grades.
        if (launch.group.empty() && !requiresGroup) {
            const std::array<std::vector<LocatedText>, 3> usualGroups{
                {{{"256"}}, {{"16"}, {"16"}}, {{"8"}, {"8"}, {"4"}}}};
            launch.group = usualGroups.at(launch.grid.size() - 1);
        }
        for (JobArgument& argument : launch.arguments) {
            argument.comment.clear();
        }
    }
    // The files that the job names stay where they are.
    const QDir from = QFileInfo(QString::fromStdString(draft.job.path)).absoluteDir();
    const auto fromNewFolder = [&](const std::string& old) {
        return file.absoluteDir()
            .relativeFilePath(from.absoluteFilePath(QString::fromStdString(old)))
            .toStdString();
    };
    job = parseJobFile(withPathsMoved(formatJobFile(job), fromNewFolder), file.fileName().toStdString());
    job.sources.back() = {starterName};
    // The reference kernel moves with the source. Without any check, the solution is the reference.
    if (job.hasReferenceKernel() && job.referenceFile().empty()) {
        job.reference.text = fmt::format("{}:{}", solutionName, job.reference.text);
    }
    makeSolutionTheReference(job, solutionName);
    if (!job.validatesOutput()) {
        throw InputError(
            "a job of several launches needs a reference in Python, to tell right answers from wrong");
    }
    job.exercise = {
        .title = draft.title, .task = draft.task, .hints = draft.hints, .solution = {solutionName}};

    FileContents files = includesToCopy(solution, draft.source.path, file.absolutePath().toStdString());
    files[pathBeside(path, starterName)] = withMark(draft.starter, markedName);
    files[pathBeside(path, solutionName)] = withMark(solution.text, markedName);
    files[path] = formatJobFile(job);
    parseJobFile(files[path], job.name); // A mistake must show before anything is written.
    const std::vector<std::string> replaceable = filesOfExerciseAt(path);
    for (const auto& [each, text] : files) {
        if (QFile::exists(QString::fromStdString(each)) && std::ranges::count(replaceable, each) == 0) {
            throw InputError("the exercise would replace {}; choose another name or folder", each);
        }
    }
    writeFiles(files);
    return readExercise({path});
}

} // namespace kernelscope
