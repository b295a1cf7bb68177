// Reads lesson files, which are TOML. A lesson has steps, and a step has runs and conclusions. Keys reads one
// table and refuses unknown keys. Its values are LocatedText, which keeps the line of the file, and onLine()
// adds that line to any error.

#include "classroom/lesson.hpp"

#include "base/includes.hpp"
#include "cases/catalogue.hpp"
#include "classroom/conclusions.hpp"
#include "classroom/material.hpp"
#include "formats/files.hpp"
#include "formats/results_csv.hpp"
#include "formats/toml_keys.hpp"
#include "model/pass.hpp"
#include "recording/recording_reader.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"

#include <QBuffer>
#include <QFileInfo>
#include <QRegularExpression>

namespace kernelscope {
namespace {

using namespace tomlKeys;

constexpr std::int64_t lessonSchema = 1;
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
    std::vector<std::string> keys{"name",   "label", "host", "picture", "values", "transfers",
                                  "source", "job",   "set",  "focus",   "lanes",  "program"};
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

/// Parses the contents of a .ksr file, the recording of a program that a timeline shows.
std::shared_ptr<const Recording> recordingFromBytes(const std::string& text) {
    QByteArray bytes = QByteArray::fromStdString(text);
    QBuffer file(&bytes);
    file.open(QIODevice::ReadOnly);
    return std::make_shared<Recording>(readRecording(file));
}

/// Puts the texts of the job file and of its source into `options`. They cannot be left as paths to read
/// later, since a built-in lesson's files are not on disk.
void loadJobFileInto(const std::string& name, const LessonFileReader& readFile, RunOptions& options) {
    options.jobFile = name;
    options.jobText = readFile(name);
    const JobFile job = readJobFile({name, options.jobText}, {});
    const bool readsData = std::ranges::any_of(
        job.buffers, [](const JobBuffer& each) { return each.file.isGiven() || each.expect.isGiven(); });
    if (job.sources.size() != 1 || readsData || job.hasPythonReference() || job.verify.isGiven()) {
        throw InputError("a lesson's job must have one source, and no data files or Python");
    }
    // A `source` key of the run takes the place of the job file's own source.
    if (!options.sourceText) {
        options.source = job.sources.front().text;
        options.sourceText = readFile(pathBeside(name, options.source));
    }
}

/// Reads a run's table on top of `run`, which may hold the step's `all` already. Apart from the name and the
/// label, fields that the table does not set keep their values.
void readRun(const toml::node& node, const LessonFileReader& readFile, LessonRun& run) {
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
        run.onGpu.source = run.onCpu.source = source.text;
        run.onGpu.sourceText = run.onCpu.sourceText =
            onLine(source.line, [&] { return readFile(source.text); });
    }
    run.focus = textOr(keys, "focus", run.focus);
    run.drawsLanes = run.drawsLanes || keys.flag("lanes");
    for (RunOptions* options : {&run.onGpu, &run.onCpu}) {
        for (const LocatedText& assignment : keys.list("set")) {
            options->assignments.push_back(assignment.text);
        }
        if (const LocatedText job = keys.one("job"); job.isGiven()) {
            onLine(job.line, [&] { loadJobFileInto(job.text, readFile, *options); });
        }
    }
    if (const LocatedText program = keys.one("program"); program.isGiven()) {
        run.program = onLine(program.line, [&] { return recordingFromBytes(readFile(program.text)); });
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
    if (run.program) {
        return;
    }
    const bool hasOneCase = !run.onGpu.cases.empty() && split(run.onGpu.cases, ',').size() == 1;
    if (run.onGpu.jobFile.empty() && !hasOneCase) {
        throw InputError("a run needs one case, or a job");
    }
    if ((step.display == Display::Frames || step.display == Display::Additions) && run.values.empty()) {
        throw InputError("{} need a run with values", nameOf(step.display));
    }
    for (RunOptions options : {run.onGpu, run.onCpu}) {
        if (step.display == Display::Requests) {
            // Here `wave` sets the simulator's wave and not the dispatch's, and lineJobsOf() validates it.
            options.waves.clear();
        }
        validateSweep(parseTypedOptions(options));
    }
}

LessonStep stepOf(const toml::node& node, const LessonFileReader& readFile) {
    const Keys keys(
        node, "a step",
        {"title", "text", "question", "show", "time", "memory", "findings", "all", "runs", "conclusions"});
    LessonStep step{.title = keys.one("title").text,
                    .text = keys.one("text").text,
                    .question = keys.one("question").text,
                    .showsTime = keys.flag("time"),
                    .showsMemorySpeed = keys.flag("memory"),
                    .showsFindings = keys.flag("findings")};
    if (const LocatedText show = keys.one("show"); show.isGiven()) {
        step.display = onLine(show.line, [&] { return parseEnum<Display>(show.text); });
    }
    LessonRun shared; // What [steps.all] gives to every run.
    if (const toml::node* all = keys.find("all")) {
        readRun(*all, readFile, shared);
    }
    for (const toml::node* each : keys.tables("runs")) {
        LessonRun run = shared;
        readRun(*each, readFile, run);
        onLine(lineOf(*each), [&] { validateRun(run, step); });
        step.runs.push_back(std::move(run));
    }
    if (step.runs.empty()) {
        refuse(lineOf(node), "the step has no runs");
    }
    for (const toml::node* each : keys.tables("conclusions")) {
        const Keys conclusion(*each, "a conclusion", {"when", "text", "why"});
        step.conclusions.push_back({conclusion.one("when"), conclusion.one("text"), conclusion.one("why")});
    }
    requireKnownNames(step);
    return step;
}

std::string readBytesOf(const std::string& path) {
    QFile file(QString::fromStdString(path));
    openForReading(file, maxLessonBytes);
    return file.readAll().toStdString();
}

/// A built-in lesson's texts are in classroomFiles(). Its recorded programs and examples are in Qt's
/// resources, which can also hold bytes that are not text.
std::string readBuiltInLessonFile(const std::string& name) {
    const auto text = classroomFiles().find("lessons/" + name);
    if (text != classroomFiles().end()) {
        return std::string(text->second);
    }
    return readBytesOf(pathBeside(":/resources/classroom/lessons/", name));
}

std::vector<Lesson> parseBuiltInLessons() {
    constexpr std::string_view ending = ".toml";
    std::vector<Lesson> lessons;
    for (const auto& [path, text] : classroomFiles()) {
        if (!path.starts_with("lessons/") || !path.ends_with(ending)) {
            continue;
        }
        // The path is "lessons/NUMBER-NAME.toml". The number only sets the order.
        std::string_view name = path.substr(path.find('-') + 1);
        name.remove_suffix(ending.size());
        lessons.push_back(parseLesson(text, std::string(name), readBuiltInLessonFile));
        lessons.back().isBuiltIn = true;
    }
    return lessons;
}

} // namespace

Lesson parseLesson(std::string_view text, const std::string& name, const LessonFileReader& readFile,
                   bool readsRecording) {
    return readToml(text, lessonSchema, [&](const toml::table& root) {
        const Keys keys(root, "a lesson", {"schema", "title", "recording", "steps"});
        Lesson lesson{name, textOr(keys, "title", name)};
        for (const toml::node* step : keys.tables("steps")) {
            lesson.steps.push_back(stepOf(*step, readFile));
        }
        if (lesson.steps.empty()) {
            constexpr std::size_t firstLine = 1;
            refuse(firstLine, "the lesson has no [[steps]]");
        }
        if (const LocatedText recording = keys.one("recording"); recording.isGiven() && readsRecording) {
            lesson.recording =
                onLine(recording.line, [&] { return parseResultsCsv(readFile(recording.text)); });
        }
        return lesson;
    });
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
    const std::string text = readTextFile(nameOrPath, maxLessonBytes);
    const LessonFileReader readBesideLesson = [&](const std::string& name) {
        const std::string path = pathBeside(nameOrPath, name);
        if (lowerCase(name).ends_with(".ksr")) {
            return readBytesOf(path);
        }
        return readTextFile(path, maxLessonBytes);
    };
    return inFile(nameOrPath, [&] {
        return parseLesson(text, file.completeBaseName().toStdString(), readBesideLesson, readsRecording);
    });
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
