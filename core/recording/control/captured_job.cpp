// A capture of the kernel K consists of the job K.toml, the source K.cl, copies of its headers in the folder
// K-include, and .npy files with its buffers. The job's first two lines are comments: a mark that says it is
// a capture, and a hash by which a later capture notices edits.

#include "recording/control/captured_job.hpp"

#include "base/includes.hpp"
#include "base/language.hpp"
#include "base/tokens.hpp"
#include "formats/npy.hpp"
#include "formats/source_file.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/file/kernel_reading.hpp"
#include "recording/control/captured_values.hpp"

#include <QDir>
#include <QDirIterator>
#include <QRegularExpression>

#include <set>

namespace kernelscope {
namespace {

constexpr auto captureMark = "# Captured from a program";

/// Returns the second line of a captured job. It holds a hash of all that a user might edit (the job's text,
/// its source and its headers), so that a later capture does not replace edits. `stem` is the job's path
/// without ".toml".
std::string hashLineOf(const std::string& stem, std::string_view jobText) {
    std::set<QString> paths{QString::fromStdString(stem + openclC().ending)};
    for (QDirIterator included(QString::fromStdString(stem + "-include"), QDir::Files,
                               QDirIterator::Subdirectories);
         included.hasNext();) {
        paths.insert(included.next());
    }
    std::uint32_t hash = ksr::hashOf(jobText);
    for (const QString& path : paths) {
        if (QFile::exists(path)) {
            hash = ksr::hashOf(readTextFile(path.toStdString(), maxSourceBytes), hash);
        }
    }
    return fmt::format("# As captured, its files had the hash {:08x}.\n", hash);
}

/// Whether STEM.toml is from a capture, and neither it nor its sources have been edited since.
bool isAsCaptured(const std::string& stem) {
    const std::string text = readTextFile(stem + ".toml", maxSourceBytes);
    // These are the positions at which the lines start, or 0 if there is no such line.
    const std::size_t secondLine = text.find('\n') + 1;
    const std::size_t thirdLine = text.find('\n', secondLine) + 1;
    if (!text.starts_with(captureMark) || thirdLine <= secondLine) {
        return false;
    }
    return text.substr(secondLine, thirdLine - secondLine) == hashLineOf(stem, text.substr(thirdLine));
}

/// A JobFile holds its numbers as texts, since each may be an expression.
std::vector<LocatedText> textsOf(std::span<const std::uint64_t> numbers) {
    std::vector<LocatedText> texts;
    for (const std::uint64_t number : numbers) {
        texts.push_back({fmt::to_string(number)});
    }
    return texts;
}

/// Writes a file, and first makes its folder if that is missing.
void writeWithFolders(const std::string& path, std::string_view text) {
    QDir().mkpath(QFileInfo(QString::fromStdString(path)).path());
    writeFileAtomically(path, text);
}

/// Reads a captured memory object, and pads it with zeros to a whole number of elements.
QByteArray bytesIn(const std::string& path, const Layout& layout) {
    QFile file(QString::fromStdString(path));
    openForReading(file, UINT64_MAX);
    QByteArray bytes = file.readAll();
    if (layout.swapsRedAndBlue) {
        // A job has no BGRA images. A kernel sees the same channels in an RGBA one whose bytes are swapped.
        for (qsizetype pixel = 0; pixel + 3 < bytes.size(); pixel += 4) {
            std::swap(bytes[pixel], bytes[pixel + 2]);
        }
    }
    const std::uint64_t paddedSize = roundUp(static_cast<std::uint64_t>(bytes.size()), byteSize(layout.type));
    bytes.append(static_cast<qsizetype>(paddedSize) - bytes.size(), '\0');
    return bytes;
}

/// The parameter's name, unless a job file would take that for something else, as it would `n` or `inf`.
/// The buffer is then named after `memory`, its index among the captured memory objects.
std::string bufferNameOf(const KernelSignature::Parameter& parameter, std::size_t memory) {
    if (isIdentifier(parameter.name) && parameter.name != mainSizeName && !parseNumber(parameter.name)) {
        return parameter.name;
    }
    return fmt::format("buffer_{}", memory + 1);
}

} // namespace

QStringList takeIncludeFolders(QString& options, const QDir& base) {
    static const QRegularExpression folderOption(R"re((?:^|\s)-I\s*(?:"([^"]*)"|(\S+)))re");
    QStringList folders;
    for (const QRegularExpressionMatch& match : folderOption.globalMatch(options)) {
        // Only one of the two groups has matched: the quoted folder, or the bare one.
        folders.append(QDir::cleanPath(base.absoluteFilePath(match.captured(1) + match.captured(2))));
    }
    options.remove(folderOption);
    return folders;
}

void requireRoomForCapture(const std::string& folder, const std::string& kernel) {
    const std::string stem = folder + '/' + kernel;
    if (!QDir().mkpath(nameForWriting(folder))) {
        throw InputError("the folder {} cannot be made", folder);
    }
    const auto exists = [&](const std::string& ending) {
        return QFile::exists(QString::fromStdString(stem + ending));
    };
    if (!exists(".toml") && !exists(openclC().ending) && !exists("-include")) {
        return;
    }
    if (!exists(".toml") || !isAsCaptured(stem)) {
        throw InputError("{}.toml or its source is your own work, or has been edited since it was captured; "
                         "choose another folder",
                         stem);
    }
}

CapturedJob::CapturedJob(CapturedLaunch launch, const std::string& folder)
    : launch_(std::move(launch)), folder_(folder + '/'), path_(folder_ + launch_.kernel + ".toml"),
      job_{.name = launch_.kernel + ".toml"} {
    job_.sources = {{launch_.kernel + openclC().ending}};
    // The compiler's messages must name the lines of this copy.
    writeWithFolders(folder_ + job_.sources.front().text, withoutLineMarks(launch_.source));
    job_.options.text = copyIncludes();
    replace(job_);
}

std::string CapturedJob::copyIncludes() {
    QString options = QString::fromStdString(launch_.options);
    // The program's own -I options only say where to look for the headers. They do not go into the job.
    IncludeContext includeContext{.defines = launch_.options};
    for (const QString& included : takeIncludeFolders(options, QString::fromStdString(launch_.folder))) {
        includeContext.includeFolders.push_back(included.toStdString());
    }

    // The copies keep their places relative to each other, so that "../a.h" still works. Headers that the
    // program passed to clCompileProgram have no place on disk, and go into the folder "given".
    const std::string root = launch_.kernel + "-include";
    std::string allTexts = launch_.source;
    for (const auto& [name, text] : launch_.headers) {
        // The name comes from the program, and must not lead out of the folder.
        const QString safeName = QDir::cleanPath('/' + QString::fromStdString(name)).remove("/..");
        writeWithFolders(fmt::format("{}{}/given{}", folder_, root, safeName.toStdString()), text);
        allTexts += '\n' + text;
    }
    std::string folderOptions;
    if (!launch_.headers.empty()) {
        folderOptions = fmt::format("-I {}/given ", root);
    }
    // Find the files on disk that the source or the given headers include. The source itself has no file, so
    // a made-up path stands for one in the program's working folder.
    const IncludeFiles includes =
        readSource(launch_.folder + "/captured" + openclC().ending, allTexts, includeContext).includes;
    // The paths in `includes` are absolute, so each file is copied to `root` followed by its whole path.
    const std::string copies = folder_ + root;
    for (const auto& [path, text] : includes.texts) {
        // A path that ends with a slash stands for a folder.
        if (path.ends_with('/')) {
            QDir().mkpath(QString::fromStdString(copies + path));
        } else {
            writeWithFolders(copies + path, text);
        }
    }
    // Each searched folder that got a copy becomes an -I. The first is the program's working folder.
    std::set<std::string> namedFolders;
    for (const std::string& searched : includes.folders) {
        if (QFileInfo(QString::fromStdString(copies + searched)).isDir() &&
            !namedFolders.contains(searched)) {
            namedFolders.insert(searched);
            folderOptions += fmt::format("-I \"{}{}\" ", root, searched);
        }
    }
    return std::string(trimmed(folderOptions + options.trimmed().toStdString()));
}

void CapturedJob::complete(const KernelSignature& signature) {
    if (signature.parameters.size() != launch_.arguments.size()) {
        throw Unsupported("the captured source gives it {} arguments, and the program {}",
                          signature.parameters.size(), launch_.arguments.size());
    }
    JobLaunch launch{.kernel = LocatedText{launch_.kernel},
                     .grid = textsOf(launch_.grid),
                     .group = textsOf(launch_.group)};
    if (std::ranges::any_of(launch_.offset, [](std::uint64_t offset) { return offset != 0; })) {
        launch.offset = textsOf(launch_.offset);
    }
    if (launch_.group.empty()) {
        launch.comments["group"] = "The program left the group to the driver.";
    }
    for (std::size_t index = 0; index < launch_.arguments.size(); ++index) {
        const KernelSignature::Parameter& parameter = signature.parameters[index];
        JobArgument argument = argumentOf(launch_.arguments[index], parameter);
        argument.comment = parameter.declaration();
        // Note the buffers that the kernel may write, judged by its source. `isConst` also covers constant
        // memory and a read_only image.
        if (argument.kind == JobArgument::Kind::Buffer && !parameter.isConst) {
            const ParameterUse use =
                readKernel(launch_.source, launch_.kernel, {parameter.name}).uses.front();
            if (use.isWritten || parameter.isImage) {
                writtenBuffers_[argument.text] = use;
            }
        }
        launch.arguments.push_back(std::move(argument));
    }
    job_.launches = {launch};
    replace(job_);
}

JobArgument CapturedJob::argumentOf(const CapturedLaunch::Argument& argument,
                                    const KernelSignature::Parameter& parameter) {
    using Kind = JobArgument::Kind;
    if (argument.kind == ksr::ArgumentKind::Sampler) {
        return samplerArgument(argument);
    }
    if (argument.kind == ksr::ArgumentKind::Memory) {
        // The numbers are the memory object's index, and the offset in bytes of a sub-buffer.
        const JobBuffer& buffer = bufferOf(argument.numbers[0], parameter);
        // A normalised image's type, such as "unorm8", is no ElementType. It does not matter then, since an
        // image is no pointer and has no offset.
        const ElementType type = findEnum<ElementType>(buffer.type.text).value_or(ElementType::U8);
        if (parameter.isPointer() && parameter.type.element &&
            withoutSign(*parameter.type.element) != withoutSign(type)) {
            throw Unsupported("it gets one buffer as {} and as {}, and a job's buffer has one type",
                              buffer.type.text, nameOf(*parameter.type.element));
        }
        JobArgument use = JobArgument::ofText(Kind::Buffer, buffer.name);
        if (const std::uint64_t offsetBytes = argument.numbers[1]; offsetBytes > 0) {
            use.offset.text = fmt::to_string(offsetBytes / byteSize(type));
        }
        return use;
    }
    if (parameter.space == AddressSpace::Local) {
        // The program gave the size in bytes, and a job gives it in elements.
        const std::uint64_t elementBytes = std::max<std::uint64_t>(parameter.type.bytes, 1);
        return JobArgument::ofValues(
            Kind::Local, {{fmt::to_string(roundUp(argument.numbers[0], elementBytes) / elementBytes)}});
    }
    if (parameter.isValue()) {
        return valueArgument(argument.bytes, parameter.type);
    }
    // What is left is a parameter that takes a handle, and an argument that is no object known to the
    // recorder. Only a null handle can go into a job.
    if (argument.bytes.find_first_not_of('\0') != std::string::npos) {
        throw Unsupported("{} was made by an extension, which the recorder cannot see", parameter.name);
    }
    return JobArgument::ofText(Kind::Null, "");
}

const JobBuffer& CapturedJob::bufferOf(std::size_t memory, const KernelSignature::Parameter& parameter) {
    const auto [entry, isNew] = buffersByMemory_.try_emplace(memory, job_.buffers.size());
    if (!isNew) {
        return job_.buffers[entry->second];
    }
    const Layout layout = layoutOf(launch_.memory.at(memory), parameter);
    JobBuffer& buffer = job_.buffers.emplace_back(JobBuffer{.name = bufferNameOf(parameter, memory),
                                                            .type = LocatedText{layout.typeName},
                                                            .image = LocatedText{layout.channels}});
    // Writes a .npy file, and returns its name for the job.
    const auto saveArray = [&](const QByteArray& bytes, const char* suffix) {
        const std::string name = fmt::format("{}-{}{}.npy", launch_.kernel, buffer.name, suffix);
        const ArrayView values{layout.type, std::as_bytes(std::span(bytes))};
        NpyWriter(folder_ + name, layout.shape).append(values, values.size());
        dataBytes_ += values.bytes.size();
        return LocatedText{name};
    };
    const QByteArray before = bytesIn(launch_.memory[memory].beforePath, layout);
    buffer.file = saveArray(before, "");
    buffer.shape = textsOf(layout.shape);
    if (layout.channels.size() > 1) {
        buffer.shape.pop_back(); // A job gives an image's shape without the channels.
    }
    if (const QByteArray after = bytesIn(launch_.memory[memory].afterPath, layout); after != before) {
        buffer.role = BufferRole::Output;
        buffer.expect = saveArray(after, "-expected");
        // It points to a type that is no number, and whose fields the compiler has not reported.
        if (parameter.isPointer() && !parameter.type.element && parameter.type.fields.empty()) {
            buffer.comments["expect"] = "Its members are not known, so it is compared byte by byte.";
        }
    }
    return buffer;
}

std::vector<JobFile> CapturedJob::jobsThatValidate(const std::string& name) const {
    JobFile job = job_;
    JobBuffer& buffer = job.buffers.at(job.findBuffer(name).value_or(0));
    if (buffer.role == BufferRole::Output) {
        return {};
    }
    // The launch left the buffer unchanged, so the file with its first values is also the expected result.
    buffer.role = BufferRole::Output;
    buffer.expect = buffer.file;
    std::vector<JobFile> jobs{job};
    // Without a file, an output starts as garbage.
    if (!writtenBuffers_.at(name).isRead) {
        buffer.file = {};
        jobs.insert(jobs.begin(), job);
    }
    return jobs;
}

bool CapturedJob::stopExpecting(const std::string& output) {
    for (JobBuffer& buffer : job_.buffers) {
        if (buffer.expect.isGiven() && "buffer " + buffer.name == output) {
            buffer.comments["expect"] = fmt::format(
                "The program got {}, but the unchanged kernel does not reproduce that.", buffer.expect.text);
            buffer.expect = {};
            replace(job_);
            return true;
        }
    }
    return false;
}

void CapturedJob::replace(JobFile job) {
    job_ = std::move(job);
    // The device's name must stay on one line, since isAsCaptured() looks for the hash on the second.
    const std::string device = QString::fromStdString(launch_.device).simplified().toStdString();
    const std::string text = formatJobFile(job_);
    writeFileAtomically(path_,
                        fmt::format("{} on {}. The .npy files hold that program's data.\n{}{}", captureMark,
                                    device, hashLineOf(folder_ + launch_.kernel, text), text));
}

} // namespace kernelscope
