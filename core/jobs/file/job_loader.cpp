// pathBeside(jobPath, name) resolves a name against the job file's folder. inContext() adds a line of the job
// file, or an option, to any InputError. T1 is the JSON format of the tuners Kernel Tuner and KTT, which is
// read as a job file too.
#include "jobs/file/job_loader.hpp"

#include "base/digest.hpp"
#include "base/includes.hpp"
#include "base/language.hpp"
#include "base/tokens.hpp"
#include "formats/data_file.hpp"
#include "formats/files.hpp"
#include "formats/job_names.hpp"
#include "formats/results_json.hpp"
#include "formats/source_file.hpp"
#include "jobs/cuda_words.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/file/plain_values.hpp"
#include "jobs/file/scope.hpp"
#include "jobs/file/t1_job.hpp"

#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>

#include <set>

namespace kernelscope {
namespace {

/// A job's build options, sorted by how they reach the compiler. Drivers split their options at spaces and do
/// not agree on quotes. So no include folder is passed to the driver, and a -D whose value has a space
/// becomes a #define line.
struct SplitOptions {
    std::vector<std::string> folders; ///< Of all -I options.
    std::string defines;              ///< The -D options with a space, as #define lines.
    QStringList others;               ///< The options for the driver.
};

SplitOptions splitOptions(const std::string& options) {
    SplitOptions parts;
    QStringList words = QProcess::splitCommand(QString::fromStdString(options));
    while (!words.empty()) {
        const QString word = words.takeFirst();
        if (!word.startsWith("-I") && !word.startsWith("-D")) {
            if (word.contains(' ')) {
                parts.others.append('"' + word + '"');
            } else {
                parts.others.append(word);
            }
            continue;
        }
        // The value may be the next word, and goes on until the next option.
        QString value = word.mid(2);
        if (value.isEmpty() && !words.empty()) {
            value = words.takeFirst();
        }
        while (!words.empty() && !words.front().startsWith('-')) {
            value += ' ' + words.takeFirst();
        }
        if (word.startsWith("-I")) {
            parts.folders.push_back(value.toStdString());
        } else if (value.contains(' ')) {
            parts.defines += fmt::format("#define {} {}\n", value.section('=', 0, 0).toStdString(),
                                         value.section('=', 1).toStdString());
        } else {
            parts.others.append("-D" + value);
        }
    }
    return parts;
}

/// Reads the job's last source, or `source` in its place if that has a path, together with the sources before
/// it and all files that they include.
CustomSource readSourceOfJob(const JobFile& job, const std::string& jobPath, const FileOrText& source,
                             const SplitOptions& options) {
    // An `#include MACRO` may get its file name from an option or from a parameter. `defines` is only
    // searched for such names, so it takes the options and all values of the parameters as they are.
    IncludeContext context{.defines = job.options.text};
    for (const LocatedText& before : std::span(job.sources).first(job.sources.size() - 1)) {
        context.pathsBefore.push_back(pathBeside(jobPath, before.text));
    }
    for (const std::string& folder : options.folders) {
        context.includeFolders.push_back(pathBeside(jobPath, folder));
    }
    for (const JobAxis& parameter : job.parameters) {
        context.defines += fmt::format(" {}", fmt::join(parameter.values, " "));
    }
    std::vector<LinkedUnit> linked;
    for (const JobUnit& unit : job.linked) {
        const SplitOptions own = splitOptions(unit.options.text);
        const std::string text = inContext(job.place(unit.source.line), [&] {
            return readTextFile(pathBeside(jobPath, unit.source.text), maxSourceBytes);
        });
        linked.push_back({own.defines + lineMark({unit.source.text, 1}) + text + '\n',
                          own.others.join(' ').toStdString()});
        context.linkedTexts.push_back(text);
        context.defines += ' ' + unit.options.text;
        for (const std::string& folder : own.folders) {
            context.includeFolders.push_back(pathBeside(jobPath, folder));
        }
    }
    CustomSource read;
    if (source.path.empty()) {
        const LocatedText& own = job.sources.back();
        read = inContext(job.place(own.line),
                         [&] { return readSource(pathBeside(jobPath, own.text), source.text, context); });
    } else {
        read = readSource(source.path, source.text, context);
    }
    read.includes.linked = std::move(linked);
    if (!options.defines.empty()) {
        // The #define lines are compiled first, as if they were a file with the name "options".
        read.before.insert(read.before.begin(), {"options", options.defines});
    }
    return read;
}

/// The source of the reference kernel, or null if that is the one that is compiled anyway. It is the file
/// that `reference` names, or else the job's own source if `source` replaces that.
std::shared_ptr<const CustomSource> readReferenceSource(const JobFile& job, const std::string& jobPath,
                                                        const FileOrText& source,
                                                        const SplitOptions& options) {
    if (!job.hasReferenceKernel()) {
        return nullptr;
    }
    if (!job.referenceFile().empty()) {
        JobFile ofReference = job;
        ofReference.sources = {{job.referenceFile(), job.reference.line}};
        return std::make_shared<const CustomSource>(readSourceOfJob(ofReference, jobPath, {}, options));
    }
    const QFileInfo own(QString::fromStdString(pathBeside(jobPath, job.sources.back().text)));
    // An answer to an exercise must not bring its own reference, even under the starter's name.
    const bool isReplaced =
        !source.path.empty() && (job.exercise || own != QFileInfo(QString::fromStdString(source.path)));
    if (!isReplaced || !own.isFile()) {
        return nullptr;
    }
    auto read = std::make_shared<const CustomSource>(readSourceOfJob(job, jobPath, {}, options));
    if (std::ranges::count(tokensOf(read->text), job.reference.text) == 0) {
        return nullptr;
    }
    return read;
}

/// Reads the data file that a buffer names. "x.npz:member" and "x.csv:column" name a part of a file.
DataFile readBufferFile(const std::string& jobPath, const std::string& name, const JobBuffer& buffer) {
    std::string path = pathBeside(jobPath, name);
    std::string part;
    if (const std::size_t colon = name.rfind(':');
        colon != std::string::npos && !QFile::exists(QString::fromStdString(path))) {
        path = pathBeside(jobPath, name.substr(0, colon));
        part = name.substr(colon + 1);
    }
    ShapedArray array = readShapedDataFile(path, part, buffer.name);
    if (array.values.size() == 0) {
        throw InputError("{} holds no values", name);
    }
    DataFile file{std::make_shared<const HostArray>(std::move(array.values)), array.shape, array.compoundType,
                  array.isRawBytes};
    file.storedType = file.values->type();
    // If the job names the buffer's type, converting now frees the original values. If a parameter gives the
    // type, it differs between jobs, and JobResolver converts the values for each.
    if (const auto type = typeNamed(buffer.type.text)) {
        file.values = file.as(*type);
    }
    return file;
}

/// Reads a buffer's `file` or `expect`. `text` is a path or a formula, as `kind` says.
DataFile readValues(const JobFile& job, const std::string& jobPath, const JobBuffer& buffer,
                    const std::string& text, ValuesFrom kind) {
    if (kind == ValuesFrom::DataFile) {
        return readBufferFile(jobPath, text, buffer);
    }
    const ElementType type = typeNamed(buffer.type.text).value_or(ElementType::U8);
    std::shared_ptr<const HostArray> values;
    if (kind == ValuesFrom::RawFile) {
        values = std::make_shared<const HostArray>(readRawValues(pathBeside(jobPath, text), type));
    } else {
        values = std::make_shared<const HostArray>(computeValues(text, type, buffer, job));
    }
    if (values->size() == 0) {
        throw InputError("{} holds no values", text);
    }
    return {.values = values, .shape = {values->size()}, .storedType = type};
}

/// Hashes a Python file, and the files beside it that it may import. `seen` holds the imported files that
/// have been hashed, so that a cycle of imports ends.
void hashPythonFile(const std::string& path, std::set<std::string>& seen, Digest& digest) {
    static const QRegularExpression importLine(R"(^\s*(?:from|import)\s.*$)",
                                               QRegularExpression::MultilineOption);
    static const QRegularExpression module(R"([\w.]+)");
    const std::string text = readTextFile(path, maxSourceBytes);
    digest.add(text);
    for (const auto& line : importLine.globalMatch(QString::fromStdString(text))) {
        for (const auto& word : module.globalMatch(line.captured())) {
            for (const char* ending : {".py", "/__init__.py"}) {
                // The "./" keeps a relative import such as `.helper` from becoming an absolute path.
                const std::string imported =
                    pathBeside(path, "./" + word.captured().replace('.', '/').toStdString() + ending);
                if (QFileInfo(QString::fromStdString(imported)).isFile() && seen.insert(imported).second) {
                    hashPythonFile(imported, seen, digest);
                }
            }
        }
    }
}

/// Empty unless `entry` has the form FILE.py:FUNCTION. Adds the function's name and files to `digest`.
std::optional<PythonFunction> readPython(const JobFile& job, const std::string& jobPath,
                                         const LocatedText& entry, Digest& digest) {
    const std::size_t colon = entry.text.rfind(':');
    if (colon == std::string::npos) {
        return std::nullopt;
    }
    PythonFunction function{QFileInfo(QString::fromStdString(jobPath)).absolutePath().toStdString(),
                            entry.text.substr(0, colon), entry.text.substr(colon + 1), entry.line};
    digest.add(function.name);
    std::set<std::string> seen;
    inContext(job.place(entry.line),
              [&] { hashPythonFile(pathBeside(jobPath, function.file), seen, digest); });
    return function;
}

} // namespace

std::shared_ptr<const HostArray> DataFile::as(ElementType type) const {
    if (!values) {
        return nullptr;
    }
    if (values->type() == type || !isRawBytes) {
        return converted(values, type);
    }
    const std::uint64_t recordBytes = values->view().bytes.size() / productOf(shape);
    if (recordBytes % byteSize(type) != 0) {
        throw InputError("its records of {} bytes do not divide into {}; leave the type out", recordBytes,
                         nameOf(type));
    }
    return std::make_shared<const HostArray>(ArrayView{type, values->view().bytes});
}

JobFile parseJobFileAt(std::string_view text, const std::string& path) {
    JobFile job = parseJobFile(text, QFileInfo(QString::fromStdString(path)).fileName().toStdString());
    const auto exists = [&](const std::string& name) {
        return QFile::exists(QString::fromStdString(pathBeside(path, name)));
    };
    std::string& source = job.sources.back().text;
    if (isT1Text(text) && !exists(source) && exists("../" + source)) {
        source = "../" + source;
    }
    return job;
}

JobFile readJobFile(const FileOrText& file, const std::vector<std::string>& assignments) {
    if (hasSourceEnding(file.path) || hasCudaEnding(file.path)) {
        throw InputError("{} is a source, and not a job file; `kernelscope-cli job` drafts one for it",
                         file.path);
    }
    if (!file.text && isResultsJson(file.path) && !isT1File(file.path)) {
        throw InputError(
            "{} holds results, and not a job; open it in the window, or give it to `kernelscope-cli compare`",
            file.path);
    }
    std::string text;
    if (file.text) {
        text = *file.text;
    } else {
        text = readTextFile(file.path, maxJobFileBytes);
    }
    JobFile job = parseJobFileAt(text, file.path);
    for (const std::string& assignment : assignments) {
        inContext(Option{"--set"}, [&] { assignValues(job, assignment); });
    }
    return job;
}

JobInputs readInputsOfJob(const JobFile& job, const std::string& jobPath, const FileOrText& source) {
    const SplitOptions options = splitOptions(job.options.text);
    JobInputs inputs{readSourceOfJob(job, jobPath, source, options), options.others.join(' ').toStdString()};
    // All that is read is also hashed, so that a change in any file gives the job a new identity.
    Digest digest;
    digest.add(inputs.driverOptions, inputs.source.text, fmt::join(options.folders, "\n"));
    for (const SourceFile& file : inputs.source.before) {
        digest.add(file.text);
    }
    for (const auto& [path, text] : inputs.source.includes.texts) {
        digest.add(text);
    }
    for (const LinkedUnit& unit : inputs.source.includes.linked) {
        digest.add(unit.text, unit.options);
    }
    for (const JobBuffer& buffer : job.buffers) {
        // Reads and hashes the buffer's `file` or `expect`. `name` is a path or, in a T1 file, perhaps a
        // formula for the elements.
        const auto readAndHash = [&](const LocatedText& name, ValuesFrom kind) {
            DataFile file;
            if (!name.isGiven()) {
                digest.addBytes({});
                return file;
            }
            try {
                file = readValues(job, jobPath, buffer, name.text, kind);
            } catch (const InputError& error) {
                // A job file has no --column, and picks a column by writing FILE:NAME.
                throw InputError(error.diagnostic()
                                     .withOptionsNamed({{"--column", "FILE:NAME"}})
                                     .within(job.place(name.line)));
            }
            digest.addBytes(file.values->view().bytes);
            return file;
        };
        BufferFiles& files = inputs.files.emplace_back();
        files.values = readAndHash(buffer.file, buffer.fileHolds);
        files.expected = readAndHash(buffer.expect, buffer.expectHolds);
    }
    if (job.hasPythonReference()) {
        inputs.pythonReference = readPython(job, jobPath, job.reference, digest);
    }
    digest.add("verify"); // So a function hashes differently as a reference and as a verify function.
    inputs.verifyFunction = readPython(job, jobPath, job.verify, digest);
    inputs.referenceSource = readReferenceSource(job, jobPath, source, options);
    if (inputs.referenceSource) {
        digest.add(inputs.referenceSource->label());
    }
    inputs.digest = digest.text();
    return inputs;
}

std::vector<std::string> codeFilesOf(const JobFile& job, const std::string& jobPath,
                                     const FileOrText& source) {
    std::vector<std::string> paths;
    for (const auto& [path, text] :
         readSourceOfJob(job, jobPath, source, splitOptions(job.options.text)).includes.texts) {
        paths.push_back(path);
    }
    for (const LocatedText& before : std::span(job.sources).first(job.sources.size() - 1)) {
        paths.push_back(pathBeside(jobPath, before.text));
    }
    for (const JobUnit& unit : job.linked) {
        paths.push_back(pathBeside(jobPath, unit.source.text));
    }
    for (const std::string& function : {job.reference.text, job.verify.text}) {
        if (const std::size_t colon = function.rfind(':'); colon != std::string::npos) {
            paths.push_back(pathBeside(jobPath, function.substr(0, colon)));
        }
    }
    return paths;
}

void takeSizeFromData(JobFile& job, const JobInputs& inputs) {
    const auto first = std::ranges::find_if(
        inputs.files, [](const BufferFiles& files) { return files.shapeSource().values != nullptr; });
    if (job.hasDefaultSize && first != inputs.files.end()) {
        job.sizes.front() = mainSizeOf(std::array{productOf(first->shapeSource().shape)});
    }
}

} // namespace kernelscope
