#include "jobs/file/job_loader.hpp"

#include "base/includes.hpp"
#include "formats/data_file.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"
#include "jobs/file/job_toml.hpp"

#include <QFileInfo>
#include <QProcess>

namespace kernelscope {
namespace {

/// Splits the build options into the -I folders and the rest.
std::pair<std::vector<std::string>, QStringList> partedOptions(const JobFile& job) {
    std::vector<std::string> folders;
    QStringList others;
    for (QStringList words = QProcess::splitCommand(QString::fromStdString(job.options.text));
         !words.empty();) {
        if (const QString word = words.takeFirst(); !word.startsWith("-I")) {
            others.append(word.contains(' ') ? '"' + word + '"' : word);
        } else {
            folders.push_back(
                (word == "-I" && !words.empty() ? words.takeFirst() : word.mid(2)).toStdString());
        }
    }
    return {folders, others};
}

} // namespace

JobFile readJobFile(const FileOrText& file, const std::vector<std::string>& assignments) {
    JobFile job = parseJobFile(file.text ? *file.text : readTextFile(file.path, maxJobFileBytes),
                               QFileInfo(QString::fromStdString(file.path)).fileName().toStdString());
    for (const std::string& assignment : assignments) {
        const JobParameter given = inContext(Option{"--set"}, [&] { return parseJobParameter(assignment); });
        const auto known = std::ranges::find(job.parameters, given.name, &JobParameter::name);
        if (known == job.parameters.end()) {
            throw InputError(Option{"--set"}, "{} has no parameter {}", job.name, given.name);
        }
        known->values = given.values;
    }
    return job;
}

std::string driverOptionsOf(const JobFile& job) {
    return partedOptions(job).second.join(' ').toStdString();
}

CustomSource readSourceOfJob(const JobFile& job, const std::string& jobPath, const FileOrText& source) {
    std::vector<std::string> folders = partedOptions(job).first;
    for (std::string& folder : folders) {
        folder = pathBeside(jobPath, folder);
    }
    if (!source.path.empty()) {
        return readSource(source.path, source.text, folders);
    }
    return inContext(job.place(job.source.line),
                     [&] { return readSource(pathBeside(jobPath, job.source.text), source.text, folders); });
}

std::vector<ArgumentArrays> readArraysOfJob(const JobFile& job, const std::string& jobPath) {
    const auto read = [&](const LocatedText& file, ElementType type) {
        return !file.isGiven() ? nullptr : inContext(job.place(file.line), [&] {
            const auto values =
                std::make_shared<const HostArray>(readDataFile(pathBeside(jobPath, file.text), ""));
            if (values->size() == 0) {
                throw InputError("{} holds no values", file.text);
            }
            return converted(values, type);
        });
    };
    std::vector<ArgumentArrays> arrays;
    arrays.reserve(job.arguments.size());
    for (const JobArgument& argument : job.arguments) {
        arrays.push_back({read(argument.file, argument.type), read(argument.expect, argument.type)});
    }
    return arrays;
}

} // namespace kernelscope
