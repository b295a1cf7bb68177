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

/// The options of the `run` command that a lesson may set, followed by the same keys prefixed with cpu_.
const std::vector<std::string>& optionKeys() {
    static const auto keys = [] {
        std::vector<std::string> all{"case", "variant", "type", "size",  "data",
                                     "grid", "group",   "wave", "items", "cache"};
        std::ranges::transform(allParameters(), std::back_inserter(all), &ParameterSpec::name);
        for (std::size_t index = 0, count = all.size(); index < count; ++index) {
            all.push_back("cpu_" + all[index]);
        }
        return all;
    }();
    return keys;
}

void setOptions(const Keys& keys, std::string_view prefix, RunOptions& options) {
    for (const std::string& key : std::span(optionKeys()).first(optionKeys().size() / 2)) {
        if (const std::string value = joined(keys.list(std::string(prefix) + key), ","); !value.empty()) {
            const auto spec = std::ranges::find(textOptions(), "--" + key, &OptionSpec::flag);
            (spec != textOptions().end() ? options.*spec->member : options.parameters[key]) = value;
        }
    }
}

/// The job and its source are read at once, since a built-in lesson's files are not on disk.
void takeJobFile(const std::string& name, const Neighbours& neighbours, RunOptions& options) {
    options.jobFile = name;
    options.jobText = neighbours(name);
    const JobFile job = readJobFile({name, options.jobText}, {});
    const bool readsData = std::ranges::any_of(
        job.buffers, [](const JobBuffer& each) { return each.file.isGiven() || each.expect.isGiven(); });
    if (job.sources.size() != 1 || readsData || job.hasPythonReference() || job.verify.isGiven()) {
        throw InputError("a lesson's job must have one source, and no data files or Python");
    }
    if (!options.sourceText) {
        options.source = job.sources.front().text;
        options.sourceText = neighbours(pathBeside(name, options.source));
    }
}

/// Overwrites only the fields of `run` that the TOML table sets.
void readRun(const toml::node& node, const Neighbours& neighbours, LessonRun& run) {
    std::vector<std::string_view> known{"name",   "label", "host", "picture", "values", "transfers",
                                        "source", "job",   "set",  "focus",   "lanes",  "program"};
    known.insert(known.end(), optionKeys().begin(), optionKeys().end());
    const Keys keys(node, "a run", known);
    run.name = keys.one("name").text;
    run.label = keys.one("label").isGiven() ? keys.one("label").text : run.name;
    run.isHost = run.isHost || keys.flag("host");
    run.usesPicture = run.usesPicture || keys.flag("picture");
    run.countsTransfers = run.countsTransfers || keys.flag("transfers");
    if (const auto values = keys.list("values"); !values.empty()) {
        run.values = onLine(values.front().line, [&] { return parseTypedValues(joined(values, " ")); });
    }
    setOptions(keys, "", run.onGpu);
    setOptions(keys, "", run.onCpu);
    setOptions(keys, "cpu_", run.onCpu);
    if (const LocatedText source = keys.one("source"); source.isGiven()) {
        run.onGpu.source = run.onCpu.source = source.text;
        run.onGpu.sourceText = run.onCpu.sourceText =
            onLine(source.line, [&] { return neighbours(source.text); });
    }
    run.focus = keys.one("focus").isGiven() ? keys.one("focus").text : run.focus;
    run.drawsLanes = run.drawsLanes || keys.flag("lanes");
    for (RunOptions* options : {&run.onGpu, &run.onCpu}) {
        std::ranges::transform(keys.list("set"), std::back_inserter(options->assignments),
                               &LocatedText::text);
        if (const LocatedText job = keys.one("job"); job.isGiven()) {
            onLine(job.line, [&] { takeJobFile(job.text, neighbours, *options); });
        }
    }
    if (const LocatedText program = keys.one("program"); program.isGiven()) {
        run.program = onLine(program.line, [&] {
            QByteArray bytes = QByteArray::fromStdString(neighbours(program.text));
            QBuffer file(&bytes);
            file.open(QIODevice::ReadOnly);
            return std::make_shared<Recording>(readRecording(file));
        });
    }
}

void requireSound(const LessonRun& run, const LessonStep& step) {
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
    if (run.onGpu.jobFile.empty() && (split(run.onGpu.cases, ',').size() != 1 || run.onGpu.cases.empty())) {
        throw InputError("a run needs one case, or a job");
    }
    if ((step.display == Display::Frames || step.display == Display::Additions) && run.values.empty()) {
        throw InputError("{} need a run with values", nameOf(step.display));
    }
    for (RunOptions options : {run.onGpu, run.onCpu}) {
        options.waves =
            step.display == Display::Requests ? "" : options.waves; // The simulator checks its own.
        validateSweep(parseTypedOptions(options));
    }
}

LessonStep stepOf(const toml::node& node, const Neighbours& neighbours) {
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
    LessonRun shared;
    if (const toml::node* all = keys.find("all")) {
        readRun(*all, neighbours, shared);
    }
    for (const toml::node* each : keys.tables("runs")) {
        LessonRun run = shared;
        readRun(*each, neighbours, run);
        onLine(lineOf(*each), [&] { requireSound(run, step); });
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

/// The recorded programs and the examples are in Qt's resources, which can hold any bytes.
std::string readBuiltInNeighbour(const std::string& name) {
    const auto text = classroomFiles().find("lessons/" + name);
    return text != classroomFiles().end() ? std::string(text->second)
                                          : readBytesOf(pathBeside(":/resources/classroom/lessons/", name));
}

} // namespace

Lesson parseLesson(std::string_view text, const std::string& name, const Neighbours& neighbours,
                   bool readsRecording) {
    return readToml(text, lessonSchema, [&](const toml::table& root) {
        const Keys keys(root, "a lesson", {"schema", "title", "recording", "steps"});
        Lesson lesson{name, keys.one("title").isGiven() ? keys.one("title").text : name};
        for (const toml::node* step : keys.tables("steps")) {
            lesson.steps.push_back(stepOf(*step, neighbours));
        }
        if (lesson.steps.empty()) {
            refuse(1, "the lesson has no [[steps]]");
        }
        if (const LocatedText recording = keys.one("recording"); recording.isGiven() && readsRecording) {
            lesson.recording =
                onLine(recording.line, [&] { return parseResultsCsv(neighbours(recording.text)); });
        }
        return lesson;
    });
}

std::string runTag(std::size_t step, const LessonRun& run) {
    return fmt::format("{}/{}", step + 1, run.name);
}

const std::vector<Lesson>& builtInLessons() {
    static const std::vector<Lesson> lessons = [] {
        std::vector<Lesson> parsed;
        for (const auto& [path, text] : classroomFiles()) {
            if (path.starts_with("lessons/") && path.ends_with(".toml")) {
                // The number in front of a file's name only sets the order.
                const std::string name(path.substr(path.find('-') + 1, path.size() - path.find('-') - 6));
                parsed.push_back(parseLesson(text, name, readBuiltInNeighbour));
                parsed.back().isBuiltIn = true;
            }
        }
        return parsed;
    }();
    return lessons;
}

Lesson openLesson(const std::string& nameOrPath, bool readsRecording) {
    std::vector<std::string> names;
    for (const Lesson& lesson : builtInLessons()) {
        if (names.emplace_back(lesson.name) == lowerCase(trimmed(nameOrPath))) {
            return lesson;
        }
    }
    const QFileInfo file(QString::fromStdString(nameOrPath));
    if (!file.isFile()) {
        throw InputError("{} is no lesson file, and none of the lessons: {}", excerpt(nameOrPath),
                         fmt::join(names, ", "));
    }
    const std::string text = readTextFile(nameOrPath, maxLessonBytes);
    return inFile(nameOrPath, [&] {
        return parseLesson(
            text, file.completeBaseName().toStdString(),
            [&](const std::string& name) {
                const std::string path = pathBeside(nameOrPath, name);
                return lowerCase(name).ends_with(".ksr") ? readBytesOf(path)
                                                         : readTextFile(path, maxLessonBytes);
            },
            readsRecording);
    });
}

std::vector<std::int32_t> parseTypedValues(std::string_view text) {
    constexpr std::size_t fewest = 8;
    constexpr int largest = 9999; // so that sums still fit in a cell on screen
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
