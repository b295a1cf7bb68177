// Reads lesson files, which are TOML. A lesson has steps, and a step has runs and conclusions. Keys reads one
// table and refuses unknown keys. Its values are LocatedText, which keeps the line of the file, and onLine()
// adds that line to any error.

#include "classroom/lesson.hpp"

#include "base/includes.hpp"
#include "cases/catalogue.hpp"
#include "classroom/conclusions.hpp"
#include "exercises/exercise.hpp"
#include "formats/files.hpp"
#include "formats/results_csv.hpp"
#include "formats/toml_keys.hpp"
#include "model/pass.hpp"
#include "recording/recording_reader.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"

#include <QBuffer>
#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

namespace kernelscope {
namespace {

using namespace tomlKeys;

constexpr std::int64_t lessonSchema = 2;
constexpr std::uint64_t maxLessonBytes = 4 * MiB;

/// The options of the `run` command that a lesson may set. With the prefix cpu_, a key applies only to CPUs.
std::vector<std::string> optionKeys() {
    std::vector<std::string> keys{"case", "variant", "type", "size",  "data",
                                  "grid", "group",   "wave", "items", "cache"};
    for (const ParameterSpec& parameter : allParameters()) {
        keys.push_back(parameter.name);
    }
    return keys;
}

std::vector<std::string> listKeysOfRun() {
    std::vector<std::string> keys{"name", "label", "host",    "picture", "values", "transfers", "source",
                                  "job",  "set",   "cpu_set", "focus",   "lanes",  "program"};
    for (const char* prefix : {"", "cpu_"}) {
        for (const std::string& key : optionKeys()) {
            keys.push_back(prefix + key);
        }
    }
    return keys;
}

/// Copies the table's keys that start with `prefix` into `options`. A key that is not one of textOptions() is
/// a case's parameter, such as `bins`.
void setOptions(const Keys& keys, const std::string& prefix, RunOptions& options) {
    for (const std::string& key : optionKeys()) {
        const std::string value = joined(keys.list(prefix + key), ",");
        if (value.empty()) {
            continue;
        }
        const auto spec = std::ranges::find(textOptions(), "--" + key, &OptionSpec::flag);
        if (spec != textOptions().end()) {
            options.*spec->member = value;
        } else {
            options.parameters[key] = value;
        }
    }
}

/// The key's text, or `fallback` if the table does not have the key.
std::string textOr(const Keys& keys, const char* key, const std::string& fallback) {
    const LocatedText value = keys.one(key);
    if (!value.isGiven()) {
        return fallback;
    }
    return value.text;
}

/// Reads a .ksr file, the recording of a program that a timeline shows.
std::shared_ptr<const Recording> readProgram(const std::string& path) {
    QFile file(QString::fromStdString(path));
    openForReading(file, maxLessonBytes);
    QByteArray bytes = file.readAll();
    QBuffer contents(&bytes);
    contents.open(QIODevice::ReadOnly);
    return std::make_shared<Recording>(readRecording(contents));
}

/// Puts the texts of the job file and of its source into `options`, so that a slide can show and edit them.
void loadJobFileInto(const std::string& path, RunOptions& options) {
    options.jobFile = path;
    options.jobText = readTextFile(path, maxLessonBytes);
    const JobFile job = readJobFile({path, options.jobText}, {});
    const bool readsData = std::ranges::any_of(
        job.buffers, [](const JobBuffer& each) { return each.file.isGiven() || each.expect.isGiven(); });
    if (job.sources.size() != 1 || readsData || job.hasPythonReference() || job.verify.isGiven()) {
        throw InputError("a lesson's job must have one source, and no data files or Python");
    }
    // A `source` key of the run takes the place of the job file's own source.
    if (!options.sourceText) {
        options.source = pathBeside(path, job.sources.front().text);
        options.sourceText = readTextFile(options.source, maxLessonBytes);
    }
}

/// Adds the NAME=VALUES of a key, each in place of an earlier one for that name.
void addAssignments(const Keys& keys, const char* key, RunOptions& options) {
    for (const LocatedText& assignment : keys.list(key)) {
        std::erase_if(options.assignments, [&](const std::string& earlier) {
            return split(earlier, '=').front() == split(assignment.text, '=').front();
        });
        options.assignments.push_back(assignment.text);
    }
}

/// Reads a run's table on top of `run`, which may hold the step's `all` already. Apart from the name and the
/// label, fields that the table does not set keep their values.
void readRun(const toml::node& node, const std::string& lessonPath, LessonRun& run) {
    static const std::vector<std::string> knownKeys = listKeysOfRun();
    const std::vector<std::string_view> known(knownKeys.begin(), knownKeys.end());
    const Keys keys(node, "a run", known);
    run.name = keys.one("name").text;
    run.label = textOr(keys, "label", run.name);
    run.isHost = run.isHost || keys.flag("host");
    run.usesPicture = run.usesPicture || keys.flag("picture");
    run.countsTransfers = run.countsTransfers || keys.flag("transfers");
    if (const auto values = keys.list("values"); !values.empty()) {
        run.values = onLine(values.front().line, [&] { return parseTypedValues(joined(values, " ")); });
    }
    // A plain key applies to both kinds of device, and one with the prefix cpu_ then overrides it for CPUs.
    setOptions(keys, "", run.onGpu);
    setOptions(keys, "", run.onCpu);
    setOptions(keys, "cpu_", run.onCpu);
    if (const LocatedText source = keys.one("source"); source.isGiven()) {
        run.onGpu.source = run.onCpu.source = pathBeside(lessonPath, source.text);
        run.onGpu.sourceText = run.onCpu.sourceText =
            onLine(source.line, [&] { return readTextFile(run.onGpu.source, maxLessonBytes); });
    }
    run.focus = textOr(keys, "focus", run.focus);
    run.drawsLanes = run.drawsLanes || keys.flag("lanes");
    for (RunOptions* options : {&run.onGpu, &run.onCpu}) {
        addAssignments(keys, "set", *options);
        if (const LocatedText job = keys.one("job"); job.isGiven()) {
            onLine(job.line, [&] { loadJobFileInto(pathBeside(lessonPath, job.text), *options); });
        }
    }
    addAssignments(keys, "cpu_set", run.onCpu);
    if (const LocatedText program = keys.one("program"); program.isGiven()) {
        run.program = onLine(program.line, [&] { return readProgram(pathBeside(lessonPath, program.text)); });
    }
}

/// Throws InputError if the run cannot join the runs that the step has so far.
void validateRun(const LessonRun& run, const LessonStep& step) {
    static const QRegularExpression word("^[A-Za-z][A-Za-z0-9]*$");
    if (!QString::fromStdString(run.name).contains(word) ||
        std::ranges::count(step.runs, run.name, &LessonRun::name) > 0) {
        throw InputError("each run of a step needs a name of its own, of letters and digits");
    }
    if ((step.display == Display::Timeline) != (run.program != nullptr)) {
        throw InputError("a timeline, and only a timeline, needs runs with a program");
    }
    if (step.display == Display::Portrait) {
        throw InputError("a portrait takes no runs");
    }
    const bool isOnlyShown = step.display == Display::Slide && run.onGpu.sourceText && !run.isRunnable();
    if (run.program || isOnlyShown) {
        return;
    }
    const bool hasOneCase = !run.onGpu.cases.empty() && split(run.onGpu.cases, ',').size() == 1;
    if (run.onGpu.jobFile.empty() && !hasOneCase) {
        throw InputError("a run needs one case, or a job");
    }
    if ((step.display == Display::Frames || step.display == Display::Additions) && run.values.empty()) {
        throw InputError("{} need a run with values", nameOf(step.display));
    }
    if (step.display == Display::Frames && !run.onGpu.jobFile.empty()) {
        throw InputError("frames need a case, and not a job");
    }
    if (step.display == Display::WorkItem && (run.onGpu.jobFile.empty() || !parseNumber(run.focus))) {
        throw InputError("a work-item's view needs a job, and its global id as the focus");
    }
    for (RunOptions options : {run.onGpu, run.onCpu}) {
        if (step.display == Display::Requests) {
            // Here `wave` sets the simulator's wave and not the dispatch's, and lineJobsOf() validates it.
            options.waves.clear();
        }
        validateSweep(parseTypedOptions(options));
    }
}

/// Reads `answer`, which counts the step's choices from 1.
std::optional<std::size_t> answerIn(const Keys& keys, const LessonStep& step) {
    const toml::node* node = keys.find("answer");
    if (node == nullptr) {
        return std::nullopt;
    }
    const std::int64_t answer = node->value_exact<std::int64_t>().value_or(0);
    if (answer < 1 || std::cmp_greater(answer, step.choices.size())) {
        refuse(lineOf(*node), "answer is the number of the right choice, from 1, and the step has {}",
               counted(step.choices.size(), "choice"));
    }
    return static_cast<std::size_t>(answer - 1);
}

/// The exercise that the table names, as findExercise() takes it. Empty if it names none.
std::string exerciseNamedBy(const Keys& keys, const std::string& lessonPath) {
    const LocatedText name = keys.one("exercise");
    if (!name.isGiven()) {
        return "";
    }
    const bool isFile = lowerCase(name.text).ends_with(".toml");
    return onLine(name.line,
                  [&] { return findExercise(isFile ? pathBeside(lessonPath, name.text) : name.text).key(); });
}

std::vector<std::string> textsOf(const std::vector<LocatedText>& entries) {
    std::vector<std::string> texts;
    std::ranges::transform(entries, std::back_inserter(texts), &LocatedText::text);
    return texts;
}

LessonStep stepOf(const toml::node& node, const std::string& lessonPath) {
    constexpr std::size_t mostChoices = 6;
    const Keys keys(node, "a step",
                    {"title", "text", "points", "question", "choices", "answer", "exercise", "show", "time",
                     "flops", "measure", "memory", "findings", "all", "runs", "conclusions"});
    LessonStep step{.title = keys.one("title").text,
                    .text = keys.one("text").text,
                    .points = textsOf(keys.list("points")),
                    .question = keys.one("question").text,
                    .choices = textsOf(keys.list("choices", mostChoices)),
                    .exercise = exerciseNamedBy(keys, lessonPath),
                    .showsTime = keys.flag("time"),
                    .showsFlops = keys.flag("flops"),
                    .showsMemorySpeed = keys.flag("memory"),
                    .showsFindings = keys.flag("findings")};
    if (const LocatedText show = keys.one("show"); show.isGiven()) {
        step.display = onLine(show.line, [&] { return parseEnum<Display>(show.text); });
    } else if (keys.find("runs") == nullptr) {
        step.display = Display::Slide;
    }
    if (const LocatedText measure = keys.one("measure"); measure.isGiven()) {
        const std::optional<Measure> found = findEnum<Measure>(measure.text);
        if (!found) {
            refuse(measure.line, "measure is one of {}", fmt::join(EnumNames<Measure>::names, ", "));
        }
        step.measure = *found;
    }
    LessonRun shared; // What [steps.all] gives to every run.
    if (const toml::node* all = keys.find("all")) {
        readRun(*all, lessonPath, shared);
    }
    for (const toml::node* each : keys.tables("runs")) {
        LessonRun run = shared;
        readRun(*each, lessonPath, run);
        onLine(lineOf(*each), [&] { validateRun(run, step); });
        step.runs.push_back(std::move(run));
    }
    if (step.runs.empty() && step.display != Display::Slide && step.display != Display::Portrait) {
        refuse(lineOf(node), "the step has no runs");
    }
    const std::optional<std::size_t> usualAnswer = answerIn(keys, step);
    for (const toml::node* each : keys.tables("conclusions")) {
        const Keys conclusion(*each, "a conclusion", {"when", "text", "why", "effect", "answer"});
        const std::optional<std::size_t> answer = answerIn(conclusion, step);
        const bool showsEffect = conclusion.find("effect") == nullptr || conclusion.flag("effect");
        step.conclusions.push_back({conclusion.one("when"), conclusion.one("text"), conclusion.one("why"),
                                    showsEffect, answer || !showsEffect ? answer : usualAnswer});
    }
    // A question needs no conclusion of its own to have a right answer.
    if (step.conclusions.empty() && usualAnswer) {
        step.conclusions.push_back({.answer = usualAnswer});
    }
    requireKnownNames(step);
    return step;
}

Lesson readLesson(const std::string& path, const std::string& name, bool readsRecording) {
    const std::string text = readTextFile(path, maxLessonBytes);
    return inFile(path, [&] { return parseLesson(text, name, path, readsRecording); });
}

std::vector<Lesson> parseBuiltInLessons() {
    std::vector<Lesson> lessons;
    for (const QFileInfo& file :
         QDir(":/resources/classroom/lessons").entryInfoList({"*.toml"}, QDir::Files, QDir::Name)) {
        // The file is "NUMBER-NAME.toml". The number only sets the order.
        const std::string name = file.completeBaseName().section('-', 1).toStdString();
        lessons.push_back(readLesson(file.filePath().toStdString(), name, /*readsRecording=*/true));
        lessons.back().isBuiltIn = true;
    }
    return lessons;
}

} // namespace

Lesson parseLesson(std::string_view text, const std::string& name, const std::string& path,
                   bool readsRecording) {
    return readToml(text, lessonSchema, [&](const toml::table& root) {
        const Keys keys(root, "a lesson", {"schema", "title", "recording", "exercise", "steps"});
        Lesson lesson{name, textOr(keys, "title", name)};
        for (const toml::node* step : keys.tables("steps")) {
            lesson.steps.push_back(stepOf(*step, path));
            if (lesson.steps.back().exercise.empty()) {
                lesson.steps.back().exercise = exerciseNamedBy(keys, path);
            }
        }
        if (lesson.steps.empty()) {
            constexpr std::size_t firstLine = 1;
            refuse(firstLine, "the lesson has no [[steps]]");
        }
        if (const LocatedText recording = keys.one("recording"); recording.isGiven() && readsRecording) {
            lesson.recording = onLine(recording.line, [&] {
                return parseResultsCsv(readTextFile(pathBeside(path, recording.text), maxLessonBytes));
            });
        }
        return lesson;
    });
}

std::string LessonRun::sourceName() const {
    return QFileInfo(QString::fromStdString(onGpu.source)).fileName().toStdString();
}

std::string runTag(std::size_t step, const LessonRun& run) {
    return fmt::format("{}/{}", step + 1, run.name);
}

const std::vector<Lesson>& builtInLessons() {
    static const std::vector<Lesson> lessons = parseBuiltInLessons();
    return lessons;
}

Lesson openLesson(const std::string& nameOrPath, bool readsRecording) {
    std::vector<std::string> names;
    for (const Lesson& lesson : builtInLessons()) {
        if (lesson.name == lowerCase(trimmed(nameOrPath))) {
            return lesson;
        }
        names.push_back(lesson.name);
    }
    const QFileInfo file(QString::fromStdString(nameOrPath));
    if (!file.isFile()) {
        throw InputError("{} is no lesson file, and none of the lessons: {}", excerpt(nameOrPath),
                         fmt::join(names, ", "));
    }
    return readLesson(nameOrPath, file.completeBaseName().toStdString(), readsRecording);
}

std::vector<std::int32_t> parseTypedValues(std::string_view text) {
    constexpr std::size_t fewest = 8;
    constexpr int largest = 9999; // Sums must still fit in a cell on the screen.
    static const QRegularExpression separator(R"([\s,;]+)");
    std::vector<std::int32_t> values;
    for (const QString& word :
         QString::fromStdString(std::string(text)).split(separator, Qt::SkipEmptyParts)) {
        bool isWhole = false;
        values.push_back(word.toInt(&isWhole));
        if (!isWhole || values.back() > largest || values.back() < -largest) {
            throw InputError("{} is not a whole number from -{} to {}", excerpt(word.toStdString()), largest,
                             largest);
        }
    }
    if (values.size() < fewest || values.size() > mostTracedElements) {
        throw InputError("there are {} values; give {} to {}", values.size(), fewest, mostTracedElements);
    }
    return values;
}

} // namespace kernelscope
