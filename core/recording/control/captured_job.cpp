#include "recording/control/captured_job.hpp"

#include "base/tokens.hpp"
#include "formats/npy.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/file/kernel_reading.hpp"
#include "recording/control/capture_folder.hpp"
#include "recording/control/captured_code.hpp"
#include "recording/control/captured_values.hpp"

#include <QDir>

namespace kernelscope {
namespace {

/// A JobFile holds its numbers as texts, since each may be an expression.
std::vector<LocatedText> textsOf(std::span<const std::uint64_t> numbers) {
    std::vector<LocatedText> texts;
    for (const std::uint64_t number : numbers) {
        texts.push_back({fmt::to_string(number)});
    }
    return texts;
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

Extent extentOf(std::vector<std::uint64_t> axes) {
    axes.resize(3, 1);
    return {axes[0], axes[1], axes[2]};
}

/// `inJob` is what the argument has become in the job.
JobOrigin::Argument originOf(const CapturedLaunch::Argument& argument, const JobArgument& inJob,
                             const KernelSignature::Parameter& parameter) {
    JobOrigin::Argument origin{parameter.name};
    if (inJob.kind == JobArgument::Kind::Buffer) {
        origin.buffer = inJob.text;
        origin.offsetBytes = argument.numbers[1];
    } else if (inJob.kind == JobArgument::Kind::Local) {
        origin.localBytes = argument.numbers[0];
    } else if (parameter.isValue()) {
        origin.bytes = QByteArray::fromStdString(argument.bytes).toHex().toStdString();
    }
    return origin;
}

} // namespace

CapturedJob::CapturedJob(CapturedLaunch launch, const std::string& folder, const std::string& command)
    : launch_(std::move(launch)), folder_(folder), stem_(captureStemOf(launch_.kernel)),
      job_{.name = stem_ + ".toml"} {
    const CapturedCode code = writeCapturedCode(launch_, folder_, stem_);
    source_ = code.source;
    job_.sources = {code.path};
    job_.options = code.options;
    job_.linked = code.linked;
    JobOrigin origin{.kernel = launch_.kernel,
                     .program = launch_.program,
                     .headerHashes = code.headerHashes,
                     .device = launch_.device,
                     .grid = extentOf(launch_.grid),
                     .command = command,
                     .folder = QDir::currentPath().toStdString()};
    if (!launch_.group.empty()) {
        origin.group = extentOf(launch_.group);
    }
    std::ranges::copy(launch_.offset, origin.offset.begin());
    job_.origin = origin;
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
    std::vector<JobOrigin::Argument> origins;
    for (std::size_t index = 0; index < launch_.arguments.size(); ++index) {
        const KernelSignature::Parameter& parameter = signature.parameters[index];
        JobArgument argument = argumentOf(launch_.arguments[index], parameter);
        argument.comment = trimmed(parameter.declaration());
        if (argument.kind == JobArgument::Kind::Buffer) {
            noteUse(argument.text, parameter);
        }
        origins.push_back(originOf(launch_.arguments[index], argument, parameter));
        launch.arguments.push_back(std::move(argument));
    }
    job_.launches = {launch};
    if (job_.origin) {
        job_.origin->arguments = std::move(origins);
    }
    replace(job_);
}

void CapturedJob::noteUse(const std::string& buffer, const KernelSignature::Parameter& parameter) {
    // `isConst` also covers constant memory and a read_only image.
    if (parameter.isConst) {
        return;
    }
    const ParameterUse use = readKernel(source_, launch_.kernel, {parameter.name}).uses.front();
    const bool hasChanged = job_.buffers.at(job_.findBuffer(buffer).value_or(0)).role == BufferRole::Output;
    if (use.isWritten || parameter.isImage || hasChanged) {
        writtenBuffers_[buffer] = use;
    }
}

std::string CapturedJob::dataFileOf(const std::string& buffer, std::string_view suffix) const {
    return fmt::format("{}-{}{}.npy", stem_, captureStemOf(buffer), suffix);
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
        const std::string name = dataFileOf(buffer.name, suffix);
        const ArrayView values{layout.type, std::as_bytes(std::span(bytes))};
        NpyWriter(folder_ + '/' + name, layout.shape).append(values, values.size());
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
    writeFileAtomically(path(), formatJobFile(job_));
}

std::uint64_t CapturedJob::finish() {
    const std::string text = formatJobFile(job_);
    std::uint64_t dataBytes = 0;
    for (const QFileInfo& file : QDir(QString::fromStdString(folder_)).entryInfoList({"*.npy"})) {
        if (text.find(file.fileName().toStdString()) == std::string::npos) {
            QFile::remove(file.filePath());
        } else {
            dataBytes += static_cast<std::uint64_t>(file.size());
        }
    }
    writeCapturedJobFile(folder_, stem_, launch_.device, text);
    return dataBytes;
}

} // namespace kernelscope
