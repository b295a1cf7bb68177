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

/// The job's second line has a hash of all that a user might edit, so that a later capture does not replace
/// edits.
std::string markOfFiles(const std::string& stem, std::string_view jobText) {
    std::set<QString> paths{QString::fromStdString(stem + openclC().ending)};
    for (QDirIterator included(QString::fromStdString(stem + "-include"), QDir::Files,
                               QDirIterator::Subdirectories);
         included.hasNext();) {
        paths.insert(included.next());
    }
    std::uint32_t hash = ksr::hashOf(jobText);
    for (const QString& path : paths) {
        hash =
            QFile::exists(path) ? ksr::hashOf(readTextFile(path.toStdString(), maxSourceBytes), hash) : hash;
    }
    return fmt::format("# As captured, its files had the hash {:08x}.\n", hash);
}

std::vector<LocatedText> textsOf(std::span<const std::uint64_t> numbers) {
    std::vector<LocatedText> texts;
    std::ranges::transform(numbers, std::back_inserter(texts),
                           [](std::uint64_t number) { return LocatedText{fmt::to_string(number)}; });
    return texts;
}

void writeInto(const std::string& path, std::string_view text) {
    QDir().mkpath(QFileInfo(QString::fromStdString(path)).path());
    writeFileAtomically(path, text);
}

QByteArray bytesIn(const std::string& path, const Layout& layout) {
    QFile file(QString::fromStdString(path));
    openForReading(file, UINT64_MAX);
    QByteArray bytes = file.readAll();
    // A kernel sees the channels in the same order either way.
    for (qsizetype pixel = 0; layout.swapsRedAndBlue && pixel + 3 < bytes.size(); pixel += 4) {
        std::swap(bytes[pixel], bytes[pixel + 2]);
    }
    return bytes.append(
        static_cast<qsizetype>(roundUp(static_cast<std::uint64_t>(bytes.size()), byteSize(layout.type))) -
            bytes.size(),
        '\0');
}

} // namespace

QStringList takeIncludeFolders(QString& options, const QDir& base) {
    static const QRegularExpression folderOption(R"re((?:^|\s)-I\s*(?:"([^"]*)"|(\S+)))re");
    QStringList folders;
    for (const QRegularExpressionMatch& match : folderOption.globalMatch(options)) {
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
    const std::string text = exists(".toml") ? readTextFile(stem + ".toml", maxSourceBytes) : "";
    const std::size_t second = text.find('\n') + 1;
    const std::size_t third = text.find('\n', second) + 1;
    if (!text.starts_with(captureMark) || third <= second ||
        text.substr(second, third - second) != markOfFiles(stem, text.substr(third))) {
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
    writeInto(folder_ + job_.sources.front().text, withoutLineMarks(launch_.source));
    job_.options.text = copyIncludes();
    replace(job_);
}

// Returns the options, with the folders of the copies in place of the program's own.
std::string CapturedJob::copyIncludes() {
    QString options = QString::fromStdString(launch_.options);
    SourceSetting setting{.defines = launch_.options};
    for (const QString& included : takeIncludeFolders(options, QString::fromStdString(launch_.folder))) {
        setting.includeFolders.push_back(included.toStdString());
    }

    // The copies keep their places relative to each other, so that "../a.h" still works.
    std::set<std::string> folders;
    const std::string root = launch_.kernel + "-include";
    std::string allTexts = launch_.source;
    for (const auto& [name, text] : launch_.headers) {
        writeInto(
            fmt::format("{}{}/given{}", folder_, root,
                        QDir::cleanPath('/' + QString::fromStdString(name)).remove("/..").toStdString()),
            text);
        allTexts += '\n' + text;
    }
    std::string folderOptions = launch_.headers.empty() ? "" : fmt::format("-I {}/given ", root);
    const IncludeFiles includes =
        readSource(launch_.folder + "/captured" + openclC().ending, allTexts, setting).includes;
    const std::string copies = folder_ + root;
    for (const auto& [path, text] : includes.texts) {
        path.ends_with('/') ? void(QDir().mkpath(QString::fromStdString(copies + path)))
                            : writeInto(copies + path, text);
    }
    for (const std::string& searched : includes.folders) {
        if (QFileInfo(QString::fromStdString(copies + searched)).isDir() && folders.insert(searched).second) {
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
    launch.offset = std::ranges::count(launch_.offset, 0) < std::ssize(launch_.offset)
                        ? textsOf(launch_.offset)
                        : launch.offset;
    launch.comments["group"] = launch_.group.empty() ? "The program left the group to the driver." : "";
    for (std::size_t index = 0; index < launch_.arguments.size(); ++index) {
        const KernelSignature::Parameter& parameter = signature.parameters[index];
        launch.arguments.emplace_back(argumentOf(launch_.arguments[index], parameter)).comment =
            parameter.declaration();
        if (launch.arguments.back().kind == JobArgument::Kind::Buffer && !parameter.isConst) {
            if (const ParameterUse use =
                    readKernel(launch_.source, launch_.kernel, {parameter.name}).uses.front();
                use.isWritten || parameter.isImage) {
                writtenBuffers_[launch.arguments.back().text] = use;
            }
        }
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
        const JobBuffer& buffer = bufferOf(argument.numbers[0], parameter);
        const ElementType type = findEnum<ElementType>(buffer.type.text).value_or(ElementType::U8);
        if (parameter.isPointer() && parameter.type.element &&
            withoutSign(*parameter.type.element) != withoutSign(type)) {
            throw Unsupported("it gets one buffer as {} and as {}, and a job's buffer has one type",
                              buffer.type.text, nameOf(*parameter.type.element));
        }
        JobArgument use = JobArgument::ofText(Kind::Buffer, buffer.name);
        use.offset.text = argument.numbers[1] > 0 ? fmt::to_string(argument.numbers[1] / byteSize(type)) : "";
        return use;
    }
    if (parameter.space == AddressSpace::Local) {
        const std::uint64_t each = std::max<std::uint64_t>(parameter.type.bytes, 1);
        return JobArgument::ofValues(Kind::Local,
                                     {{fmt::to_string(roundUp(argument.numbers[0], each) / each)}});
    }
    if (parameter.isValue()) {
        return valueArgument(argument.bytes, parameter.type);
    }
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
    const bool hasFitName =
        isIdentifier(parameter.name) && parameter.name != mainSizeName && !parseNumber(parameter.name);
    JobBuffer& buffer = job_.buffers.emplace_back(
        JobBuffer{.name = hasFitName ? parameter.name : fmt::format("buffer_{}", memory + 1),
                  .type = LocatedText{layout.typeName},
                  .image = LocatedText{layout.channels}});
    const auto save = [&](const QByteArray& bytes, const char* suffix) {
        const std::string name = fmt::format("{}-{}{}.npy", launch_.kernel, buffer.name, suffix);
        const ArrayView values{layout.type, std::as_bytes(std::span(bytes))};
        NpyWriter(folder_ + name, layout.shape).append(values, values.size());
        dataBytes_ += values.bytes.size();
        return LocatedText{name};
    };
    const QByteArray before = bytesIn(launch_.memory[memory].beforePath, layout);
    buffer.file = save(before, "");
    buffer.shape =
        textsOf(std::span(layout.shape).first(layout.shape.size() - (layout.channels.size() > 1 ? 1 : 0)));
    if (const QByteArray after = bytesIn(launch_.memory[memory].afterPath, layout); after != before) {
        buffer.role = BufferRole::Output;
        buffer.expect = save(after, "-expected");
        if (parameter.isPointer() && !parameter.type.element && parameter.type.fields.empty()) {
            buffer.comments["expect"] = "Its members are not known, so it is compared byte by byte.";
        }
    }
    return buffer;
}

std::vector<JobFile> CapturedJob::waysToCheck(const std::string& name) const {
    JobFile job = job_;
    JobBuffer& buffer = job.buffers.at(job.findBuffer(name).value_or(0));
    if (buffer.role == BufferRole::Output) {
        return {};
    }
    buffer.role = BufferRole::Output;
    buffer.expect = buffer.file;
    std::vector<JobFile> ways{job};
    if (!writtenBuffers_.at(name).isRead) {
        buffer.file = {};
        ways.insert(ways.begin(), job);
    }
    return ways;
}

bool CapturedJob::stopExpecting(const std::string& output) {
    for (JobBuffer& buffer : job_.buffers) {
        if (buffer.expect.isGiven() && "buffer " + buffer.name == output) {
            buffer.comments["expect"] =
                fmt::format("The program got {}, but the unchanged kernel does not reproduce that.",
                            std::exchange(buffer.expect, {}).text);
            replace(job_);
            return true;
        }
    }
    return false;
}

void CapturedJob::replace(JobFile job) {
    job_ = std::move(job);
    const std::string device = QString::fromStdString(launch_.device).simplified().toStdString();
    const std::string text = formatJobFile(job_);
    writeFileAtomically(path_,
                        fmt::format("{} on {}. The .npy files hold that program's data.\n{}{}", captureMark,
                                    device, markOfFiles(folder_ + launch_.kernel, text), text));
}

} // namespace kernelscope
