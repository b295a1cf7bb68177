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

void requireOnlyJobOptions(const RunOptions& options) {
    const std::array applicable{&RunOptions::sizes,    &RunOptions::seed,   &RunOptions::source,
                                &RunOptions::comment,  &RunOptions::cache,  &RunOptions::samples,
                                &RunOptions::duration, &RunOptions::timeout};
    const auto refuse = [](const std::string& flag) {
        return InputError("{} does not go with a job file, which sets its own data and launch; change the "
                          "file, or use --set",
                          Option{flag});
    };
    for (const OptionSpec& spec : textOptions()) {
        if (!(options.*spec.member).empty() && std::ranges::count(applicable, spec.member) == 0) {
            throw refuse(spec.flag);
        }
    }
    if (!options.parameters.empty()) {
        throw refuse("--" + options.parameters.begin()->first);
    }
}

/// The -I folders, and the other options.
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

std::string pathInJob(const RunOptions& options, const std::string& path) {
    return pathBeside(options.jobFile, path);
}

JobFile jobFileOf(const RunOptions& options) {
    requireOnlyJobOptions(options);
    JobFile job =
        parseJobFile(options.jobText ? *options.jobText : readTextFile(options.jobFile, maxJobFileBytes),
                     QFileInfo(QString::fromStdString(options.jobFile)).fileName().toStdString());
    for (const std::string& setting : options.assignments) {
        const JobParameter given = inContext(Option{"--set"}, [&] { return parseJobParameter(setting); });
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

CustomSource readSourceOfJob(const RunOptions& options, const JobFile& job) {
    std::vector<std::string> folders = partedOptions(job).first;
    for (std::string& folder : folders) {
        folder = pathInJob(options, folder);
    }
    if (!options.source.empty()) {
        return readSource(options.source, options.sourceText, folders);
    }
    return inContext(job.place(job.source.line), [&] {
        return readSource(pathInJob(options, job.source.text), options.sourceText, folders);
    });
}

void loadJobFiles(const RunOptions& options, Sweep& sweep) {
    JobFile job = *sweep.jobFile;
    sweep.source = std::make_shared<CustomSource>(readSourceOfJob(options, job));
    job.options.text = driverOptionsOf(job);
    for (const JobArgument& argument : job.arguments) {
        for (const LocatedText& file : {argument.file, argument.expect}) {
            sweep.jobArrays.push_back(!file.isGiven() ? nullptr : inContext(job.place(file.line), [&] {
                const auto values =
                    std::make_shared<const HostArray>(readDataFile(pathInJob(options, file.text), ""));
                if (values->size() == 0) {
                    throw InputError("{} holds no values", file.text);
                }
                return converted(values, argument.type);
            }));
        }
    }
    sweep.jobFile = std::make_shared<JobFile>(std::move(job));
}

} // namespace kernelscope
