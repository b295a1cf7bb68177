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

#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>

#include <set>

namespace kernelscope {
namespace {

/// Drivers split their options at spaces and do not agree on quotes, so what may hold a space is taken out.
struct PartedOptions {
    std::vector<std::string> folders;
    std::string defines; ///< As #define lines.
    QStringList others;
};

PartedOptions partedOptions(const std::string& options) {
    PartedOptions parts;
    for (QStringList words = QProcess::splitCommand(QString::fromStdString(options)); !words.empty();) {
        const QString word = words.takeFirst();
        if (!word.startsWith("-I") && !word.startsWith("-D")) {
            parts.others.append(word.contains(' ') ? '"' + word + '"' : word);
            continue;
        }
        QString value = word.size() == 2 && !words.empty() ? words.takeFirst() : word.mid(2);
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

CustomSource readSourceOfJob(const JobFile& job, const std::string& jobPath, const FileOrText& source,
                             const PartedOptions& options) {
    SourceSetting setting{.defines = job.options.text};
    for (const LocatedText& before : std::span(job.sources).first(job.sources.size() - 1)) {
        setting.pathsBefore.push_back(pathBeside(jobPath, before.text));
    }
    for (const std::string& folder : options.folders) {
        setting.includeFolders.push_back(pathBeside(jobPath, folder));
    }
    for (const JobAxis& parameter : job.parameters) {
        setting.defines += fmt::format(" {}", fmt::join(parameter.values, " "));
    }
    CustomSource read =
        !source.path.empty()
            ? readSource(source.path, source.text, setting)
            : inContext(job.place(job.sources.back().line), [&] {
                  return readSource(pathBeside(jobPath, job.sources.back().text), source.text, setting);
              });
    read.before.insert(read.before.begin(), options.defines.empty() ? 0 : 1, {"options", options.defines});
    return read;
}

/// Null unless `source` replaces the job's own, and that one has the reference kernel.
std::shared_ptr<const CustomSource> ownSourceOfReference(const JobFile& job, const std::string& jobPath,
                                                         const FileOrText& source,
                                                         const PartedOptions& options) {
    const QFileInfo own(QString::fromStdString(pathBeside(jobPath, job.sources.back().text)));
    if (!job.hasReferenceKernel() || source.path.empty() || !own.isFile() ||
        own == QFileInfo(QString::fromStdString(source.path))) {
        return nullptr;
    }
    auto read = std::make_shared<const CustomSource>(readSourceOfJob(job, jobPath, {}, options));
    return std::ranges::count(tokensOf(read->text), job.reference.text) > 0 ? read : nullptr;
}

/// "x.npz:member" and "x.csv:column" name a part of a file.
DataFile readBufferFile(const std::string& jobPath, const std::string& name, const JobBuffer& buffer) {
    const std::size_t colon = QFile::exists(QString::fromStdString(pathBeside(jobPath, name)))
                                  ? std::string::npos
                                  : name.rfind(':');
    ShapedArray array =
        readShapedDataFile(pathBeside(jobPath, name.substr(0, colon)),
                           colon == std::string::npos ? "" : name.substr(colon + 1), buffer.name);
    if (array.values.size() == 0) {
        throw InputError("{} holds no values", name);
    }
    DataFile file{std::make_shared<const HostArray>(std::move(array.values)), array.shape, array.compoundType,
                  array.isRawBytes};
    file.storedType = file.values->type();
    // Converting now frees the original. A type that is a parameter has to wait.
    if (const auto type = typeNamed(buffer.type.text)) {
        file.values = file.as(*type);
    }
    return file;
}

DataFile readValues(const JobFile& job, const std::string& jobPath, const JobBuffer& buffer,
                    const std::string& text, ValuesFrom kind) {
    if (kind == ValuesFrom::DataFile) {
        return readBufferFile(jobPath, text, buffer);
    }
    const ElementType type = typeNamed(buffer.type.text).value_or(ElementType::U8);
    const auto values = std::make_shared<const HostArray>(kind == ValuesFrom::RawFile
                                                              ? readRawValues(pathBeside(jobPath, text), type)
                                                              : computeValues(text, type, buffer, job));
    if (values->size() == 0) {
        throw InputError("{} holds no values", text);
    }
    return {.values = values, .shape = {values->size()}, .storedType = type};
}

/// Hashes a Python file, and the files beside it that it may import.
void addPython(const std::string& path, std::set<std::string>& seen, Digest& digest) {
    static const QRegularExpression importLine(R"(^\s*(?:from|import)\s.*$)",
                                               QRegularExpression::MultilineOption);
    static const QRegularExpression module(R"([\w.]+)");
    const std::string text = readTextFile(path, maxSourceBytes);
    digest.add(text);
    for (const auto& line : importLine.globalMatch(QString::fromStdString(text))) {
        for (const auto& word : module.globalMatch(line.captured())) {
            for (const char* ending : {".py", "/__init__.py"}) {
                const std::string imported =
                    pathBeside(path, "./" + word.captured().replace('.', '/').toStdString() + ending);
                if (QFileInfo(QString::fromStdString(imported)).isFile() && seen.insert(imported).second) {
                    addPython(imported, seen, digest);
                }
            }
        }
    }
}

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
    inContext(job.place(entry.line), [&] { addPython(pathBeside(jobPath, function.file), seen, digest); });
    return function;
}

} // namespace

std::shared_ptr<const HostArray> DataFile::as(ElementType type) const {
    if (!values || values->type() == type || !isRawBytes) {
        return values ? converted(values, type) : nullptr;
    }
    const std::uint64_t recordBytes = values->view().bytes.size() / productOf(shape);
    if (recordBytes % byteSize(type) != 0) {
        throw InputError("its records of {} bytes do not divide into {}; leave the type out", recordBytes,
                         nameOf(type));
    }
    return std::make_shared<const HostArray>(ArrayView{type, values->view().bytes});
}

JobFile readJobFile(const FileOrText& file, const std::vector<std::string>& assignments) {
    const QFileInfo named(QString::fromStdString(file.path));
    if (hasSourceEnding(file.path) || hasCudaEnding(file.path)) {
        throw InputError("{} is a source, and not a job file; `kernelscope-cli job` drafts one for it",
                         file.path);
    }
    if (!file.text && isResultsJson(file.path) && !isT1File(file.path)) {
        throw InputError(
            "{} holds results, and not a job; open it in the window, or give it to `kernelscope-cli compare`",
            file.path);
    }
    JobFile job = parseJobFile(file.text ? *file.text : readTextFile(file.path, maxJobFileBytes),
                               named.fileName().toStdString());
    for (const std::string& assignment : assignments) {
        inContext(Option{"--set"}, [&] { assignValues(job, assignment); });
    }
    return job;
}

JobInputs readInputsOfJob(const JobFile& job, const std::string& jobPath, const FileOrText& source) {
    const PartedOptions options = partedOptions(job.options.text);
    JobInputs inputs{readSourceOfJob(job, jobPath, source, options), options.others.join(' ').toStdString()};
    Digest digest;
    digest.add(inputs.driverOptions, inputs.source.text, fmt::join(options.folders, "\n"));
    std::ranges::for_each(inputs.source.before, [&](const SourceFile& file) { digest.add(file.text); });
    for (const auto& [path, text] : inputs.source.includes.texts) {
        digest.add(text);
    }
    for (const JobBuffer& buffer : job.buffers) {
        const auto read = [&](const LocatedText& name, ValuesFrom kind) {
            DataFile file;
            try {
                file = name.isGiven() ? readValues(job, jobPath, buffer, name.text, kind) : file;
            } catch (const InputError& error) {
                throw InputError(error.diagnostic()
                                     .withOptionsNamed({{"--column", "FILE:NAME"}})
                                     .within(job.place(name.line)));
            }
            digest.addBytes(file.values ? file.values->view().bytes : std::span<const std::byte>());
            return file;
        };
        BufferFiles& files = inputs.files.emplace_back();
        files.values = read(buffer.file, buffer.fileHolds);
        files.expected = read(buffer.expect, buffer.expectHolds);
    }
    inputs.pythonReference = readPython(job, jobPath, job.reference, digest);
    digest.add("verify");
    inputs.pythonCheck = readPython(job, jobPath, job.verify, digest);
    inputs.referenceSource = ownSourceOfReference(job, jobPath, source, options);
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
         readSourceOfJob(job, jobPath, source, partedOptions(job.options.text)).includes.texts) {
        paths.push_back(path);
    }
    for (const LocatedText& before : std::span(job.sources).first(job.sources.size() - 1)) {
        paths.push_back(pathBeside(jobPath, before.text));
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
        inputs.files, [](const BufferFiles& files) { return files.model().values != nullptr; });
    if (job.hasDefaultSize && first != inputs.files.end()) {
        job.sizes.front() = mainSizeOf(std::array{productOf(first->model().shape)});
    }
}

} // namespace kernelscope
