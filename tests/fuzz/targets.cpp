#include "fuzz/targets.hpp"

#include "analysis/build_errors.hpp"
#include "analysis/changes.hpp"
#include "analysis/findings.hpp"
#include "analysis/sample_review.hpp"
#include "analysis/series.hpp"
#include "analysis/sweep_grid.hpp"
#include "classroom/conclusions.hpp"
#include "exercises/answer_rules.hpp"
#include "exercises/grades_file.hpp"
#include "exercises/starter.hpp"
#include "formats/data_file.hpp"
#include "formats/dispatch_file.hpp"
#include "formats/results_csv.hpp"
#include "formats/results_json.hpp"
#include "inspect/counters/ncu_tables.hpp"
#include "inspect/counters/ptx_for_cuda.hpp"
#include "inspect/lines/line_findings.hpp"
#include "inspect/oclgrind_log.hpp"
#include "jobs/cuda_words.hpp"
#include "jobs/data_flow.hpp"
#include "jobs/declared_variables.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/draft.hpp"
#include "jobs/file/frozen_copy.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/file/kernel_reading.hpp"
#include "jobs/file/t1_job.hpp"
#include "jobs/group_use.hpp"
#include "plan/kernel_source.hpp"
#include "recording/control/overrides.hpp"
#include "recording/exports.hpp"
#include "recording/recording_changes.hpp"
#include "recording/recording_reader.hpp"
#include "recording/tracks.hpp"
#include "runs/chrome_trace.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "search/search.hpp"
#include "search/tunings_file.hpp"
#include "support/support.hpp"

#include <QBuffer>

#include <QtEndian>
#include <numeric>

namespace kernelscope::test {
namespace {

/// More would only slow the search down.
constexpr std::uint64_t mostJobsPlanned = 8;

void requireSame(bool isSame) {
    if (!isSame) {
        throw std::logic_error("what was written reads back as something else");
    }
}

/// Whatever KernelScope wrote must be accepted.
template <typename Read>
auto readBack(const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw std::logic_error(std::string("what was written is refused: ") + error.what());
    }
}

/// As readTextFile() hands it over.
std::string asText(const std::string& bytes) {
    return QString::fromStdString(bytes).replace('\r', '\n').toStdString();
}

std::unique_ptr<QIODevice> asFile(const std::string& bytes) {
    auto file = std::make_unique<QBuffer>();
    file->setData(QByteArray::fromStdString(bytes));
    file->open(QIODevice::ReadOnly);
    return file;
}

void planJobs(const Sweep& sweep) {
    const std::array devices{describedGpu()};
    if (countJobs(sweep, devices) > mostJobsPlanned) {
        return;
    }
    for (const std::vector<Batch> batches = expandSweep(sweep, devices);
         const Job& job : batches.front().jobs) {
        planJob(job, devices.front());
    }
}

void analyse(const std::deque<Result>& rows) {
    SeriesSet series;
    std::vector<const Result*> pointers;
    std::vector<std::size_t> indices;
    for (const Result& row : rows) {
        series.add(row, indices.emplace_back(pointers.size()));
        pointers.push_back(&row);
        findingsOf(row);
        toCommandLine(optionsOf(row));
        std::ignore = row.timing ? reviewSamples(row.timing->samplesUs).remarks().size() : 0;
    }
    for (const Change& change : compareRuns(pointers, pointers, defaultThresholdPercent)) {
        std::ignore = change.cells();
    }
    findSweep(rows, indices);
    formatChromeTrace(rows);
}

void dispatchFile(const std::string& bytes) {
    const DispatchFile file = parseDispatchFile(asText(bytes));
    requireSame(readBack([&] { return parseDispatchFile(formatDispatchFile(file)); }).dispatch ==
                file.dispatch);
    dispatchWarnings(DispatchSettings::of(file.dispatch), nullptr);
    Job job = quickJob("reduce", "auto", ElementType::I32, 1000);
    job.builtIn().dispatch = DispatchSettings::of(file.dispatch);
    planJob(job, describedGpu());
}

/// Lines of "NAME VALUE".
void typedOptions(const std::string& bytes) {
    RunOptions options{.launchers = {bytes}};
    requireSame(splitWords(shellWord(bytes)) == std::vector{bytes});
    for (const std::string& line : split(bytes, '\n')) {
        const std::string name = split(line, ' ').front();
        const auto spec = std::ranges::find(textOptions(), "--" + name, &OptionSpec::flag);
        (spec != textOptions().end() ? options.*spec->member : options.parameters[name]) =
            line.substr(name.size());
    }
    planJobs(parseTypedOptions(options));
}

void dataFile(const std::string& bytes) {
    const char* column = "";
    if (bytes.starts_with("id")) {
        column = "value";
    } else if (bytes.starts_with('0')) {
        column = "2";
    }
    converted(std::make_shared<HostArray>(readData(*asFile(bytes), column)), ElementType::F32);
}

void resultsCsv(const std::string& bytes) {
    const std::vector<Result> rows = parseResultsCsv(asText(bytes));
    for (const Result& row : rows) {
        const std::vector<Result> back =
            readBack([&] { return parseResultsCsv(resultsCsvHeader() + resultsCsvRow(row)); });
        requireSame(back.size() == 1 && resultsCsvRow(back.front()) == resultsCsvRow(row));
    }
    analyse({rows.begin(), rows.end()});
}

void jsonFile(const std::string& bytes) {
    if (bytes.find("kernelscope-tunings") != std::string::npos) {
        readTunings(*asFile(bytes));
        return;
    }
    ResultsFile file;
    ResultsJsonReader().read(*asFile(bytes), file);
    std::string written;
    ResultsJsonWriter().write(file, JsonLayout::OneLine, [&](std::string_view text) { written += text; });
    ResultsFile back;
    readBack([&] { ResultsJsonReader().read(*asFile(written), back); });
    requireSame(back.rows.size() == file.rows.size());
    analyse(file.rows);
}

Sweep sweepOfJob(const std::string& name, const std::string& bytes) {
    Sweep sweep = parseTypedOptions({.jobFile = name, .jobText = asText(bytes)});
    JobInputs inputs{*sourceOf("job.cl", "")};
    const DataFile file{randomValues(ElementType::U8, 16, 1), {4, 4}};
    for (const JobBuffer& buffer : sweep.jobFile->buffers) {
        inputs.files.push_back(
            {buffer.file.isGiven() ? file : DataFile(), buffer.expect.isGiven() ? file : DataFile()});
    }
    sweep.jobInputs = std::make_shared<JobInputs>(inputs);
    return sweep;
}

void t1File(const std::string& bytes) {
    planJobs(sweepOfJob("job.json", bytes));
}

void jobFile(const std::string& bytes) {
    if (isT1Text(asText(bytes))) {
        t1File(bytes);
        return;
    }
    const Sweep sweep = sweepOfJob("job.toml", bytes);
    // The writer has no key for this, which only a job that was converted from schema 1 has.
    if (!sweep.jobFile->showsTypeOfFirstBuffer) {
        readBack([&] { parseJobFile(formatJobFile(*sweep.jobFile), "job.toml"); });
    }
    withPathsMoved(asText(bytes), [](const std::string& path) { return "../" + path; });
    planJobs(sweep);
}

void budget(const std::string& bytes) {
    const Budget parsed = Budget::parse(bytes);
    requireSame(parsed.candidates.has_value() != parsed.time.has_value());
}

void expression(const std::string& bytes) {
    std::ignore = Expression(bytes).evaluate({{"n", 1024}, {"TILE", 16}});
    // A parameter's value is plain after one parse, so a second changes nothing.
    const JobAxis once =
        parseJobParameter("P=" + std::string(bytes.find('n') == std::string::npos ? bytes : "1"));
    requireSame(parseJobParameter(fmt::format("P={}", fmt::join(once.values, ","))).values == once.values);
}

void kernelText(const std::string& bytes) {
    const KernelSignature::Parameter pointer{"out", "float*", AddressSpace::Global};
    std::ignore = adviceOnCuda(bytes);
    mayObserveItsGroup({"k.cl", bytes}, "", "k");
    declaresGlobalVariable(bytes, /*isGlobalByDefault=*/true);
    const std::vector<KernelCall> calls{{"k", {0}}, {"k", {0, 1}}, {"k", {0, 1, std::nullopt}}};
    for (const KernelCall& call : calls) {
        requireSame(influenceOfBuffers({&bytes, 1}, {&call, 1}, 2).size() == 2);
    }
    namesUsedBy({&bytes, 1}, "k");
    frozenCopy(bytes, "k", "_copy");
    const JobFile draft = draftJob({"k", {pointer}}, {"k.cl", bytes}, {});
    requireSame(draft.buffers.size() == 1 && draft.buffers[0].role == BufferRole::Output);
}

void lessonFile(const std::string& bytes) {
    const Lesson lesson = parseLesson(asText(bytes), "lesson", ":/resources/classroom/lessons/lesson.toml");
    for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
        const StepOutcome recorded = recordedOutcome(lesson, step);
        answerOf(lesson.steps[step], &recorded, recorded);
    }
}

void gradesFile(const std::string& bytes) {
    const std::string written = formatGrades(parseGrades(asText(bytes)));
    requireSame(formatGrades(readBack([&] { return parseGrades(written); })) == written);
}

/// What compilers, simulators and kernels print, and the directives in a source.
void toolOutput(const std::string& bytes) {
    std::vector<Fault> faults;
    addFaults(bytes, faults);
    for (const Fault& fault : faults) {
        std::ignore = fault.describe();
    }
    countOperations(bytes);
    compilerErrorsIn(withOriginalLines(bytes, "<kernel>", bytes));
    FrameRecorder recorder;
    recorder.addPrinted(bytes);
    recorder.addPass({"pass", 2, 4, {}});
    variantNamedIn(bytes);
    inclusionsOf(bytes);
    starterOf(bytes, std::array{std::string("k")});
    compilerInputOf({"a.cl", bytes});
}

/// After > comes the body of a request, and after < that of a reply. Anything else is a worker's raw output.
void protocol(const std::string& bytes) {
    QByteArray stream = QByteArray::fromStdString(bytes);
    if (bytes.starts_with('>') || bytes.starts_with('<')) {
        stream.replace(0, 1, QByteArray(4, '\0'));
        qToBigEndian(static_cast<std::uint32_t>(bytes.size() - 1), stream.data());
    }
    const auto readAll = [&](auto next) {
        FrameReader reader;
        reader.feed(stream);
        while (const auto message = (reader.*next)()) {
            FrameReader again;
            again.feed(encodeFrame(*message));
            const auto back = readBack([&] { return (again.*next)(); });
            requireSame(back && encodeFrame(*back) == encodeFrame(*message));
        }
    };
    bytes.starts_with('>') ? readAll(&FrameReader::nextQuery) : readAll(&FrameReader::nextReply);
}

/// A fuzzer cannot guess a record's hash. So after R comes a list of records without one, each as its kind, a
/// count, and that many numbers of two bytes: a value and a shift.
std::string withSoundRecords(std::string_view bytes) {
    const ksr::FileHeader header;
    const ksr::ChunkHeader chunk{1, ~1U};
    std::string file(reinterpret_cast<const char*>(&header), sizeof header);
    file.resize(ksr::chunkBytes);
    file.append(reinterpret_cast<const char*>(&chunk), sizeof chunk);
    std::size_t at = 1;
    const auto next = [&]() -> std::uint64_t {
        return at < bytes.size() ? static_cast<unsigned char>(bytes[at++]) : 0;
    };
    while (at < bytes.size()) {
        ksr::Record record{static_cast<ksr::Kind>(next() % 24), {}, "text"};
        std::generate_n(record.numbers.begin(), next() % 13, [&] {
            const std::uint64_t value = next();
            return value << (next() % 64);
        });
        file += record.encoded();
    }
    return file;
}

void recordingFile(const std::string& bytes) {
    const Recording recording =
        readRecording(*asFile(bytes.starts_with('R') ? withSoundRecords(bytes) : bytes));
    const TimeUse use = timeUseOf(recording);
    formatReportJson(recording, use);
    formatReportCsv(use);
    compareRecordings(recording, recording, defaultThresholdPercent);
    for (const Track& track : tracksOf(recording)) {
        const double share = track.busyShare(recording, use.range);
        requireSame(share >= 0 && share <= 1);
    }
}

void ncuPage(const std::string& bytes) {
    LineCosts costs{.source = CostSource::Hardware, .launches = {{.groups = 1, .groupSize = 32}}};
    for (const LaunchLines& launch : readNcuSourcePage(bytes)) {
        costs.add(launch.lines, 1);
    }
    findingsOf(costs);
    if (costs.lines.empty()) {
        readNcuRawPage(bytes);
    }
}

void ptxText(const std::string& bytes) {
    withFilesRenamed(ptxForCuda(bytes, "k", {1, 2, 3}, 16), [](const std::string& name) { return name; });
}

void overridesFile(const std::string& bytes) {
    const std::vector<Override> overrides = parseOverrides(asText(bytes));
    requireSame(readBack([&] { return parseOverrides(formatOverrides(overrides)); }) == overrides);
}

std::function<bool(const std::string&)> acceptance(void (*use)(const std::string&)) {
    return [use](const std::string& bytes) {
        try {
            use(bytes);
            return true;
        } catch (const Error&) {
            return false;
        }
    };
}

} // namespace

const std::map<std::string, std::function<bool(const std::string&)>>& fuzzTargets() {
    static const std::map<std::string, std::function<bool(const std::string&)>> targets{
        {"dispatch", acceptance(dispatchFile)},
        {"options", acceptance(typedOptions)},
        {"data", acceptance(dataFile)},
        {"csv", acceptance(resultsCsv)},
        {"json", acceptance(jsonFile)},
        {"job", acceptance(jobFile)},
        {"t1", acceptance(t1File)},
        {"lesson", acceptance(lessonFile)},
        {"grades", acceptance(gradesFile)},
        {"logs", acceptance(toolOutput)},
        {"protocol", acceptance(protocol)},
        {"expression", acceptance(expression)},
        {"budget", acceptance(budget)},
        {"kernel", acceptance(kernelText)},
        {"recording", acceptance(recordingFile)},
        {"overrides", acceptance(overridesFile)},
        {"ncu", acceptance(ncuPage)},
        {"ptx", acceptance(ptxText)}};
    return targets;
}

} // namespace kernelscope::test
