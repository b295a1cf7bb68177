#include "runs/input_files.hpp"

#include "base/includes.hpp"
#include "jobs/file/job_loader.hpp"

#include <QDir>

#include <filesystem>

namespace kernelscope {
namespace {

/// The path of the file that a buffer's `file` or `expect` key names, in the job file at `jobPath`.
/// "x.npz:member" gives x.npz, unless a file has that whole name. Empty if `name` is empty, or if `kind` says
/// that it is a formula and no file's name.
std::string dataFileOf(const std::string& jobPath, const std::string& name, ValuesFrom kind) {
    if (name.empty() || kind == ValuesFrom::Formula) {
        return "";
    }
    std::string whole = pathBeside(jobPath, name);
    std::error_code missing;
    if (std::filesystem::exists(whole, missing)) {
        return whole;
    }
    return pathBeside(jobPath, name.substr(0, name.rfind(':')));
}

/// The paths of the data, source, job and Python files that the run reads. Some entries may be empty.
std::vector<std::string> inputFilesOf(const RunOptions& options, const Sweep& sweep) {
    std::vector<std::string> paths{options.input, options.source, options.jobFile};
    // Only a job file or --source can name further files, and either gives the sweep a source.
    if (!sweep.source) {
        return paths;
    }
    for (const auto& [path, text] : sweep.source->includes.texts) {
        paths.push_back(path);
    }
    if (const auto& job = sweep.jobFile) {
        for (const std::string& path :
             codeFilesOf(*job, options.jobFile, {options.source, sweep.source->text})) {
            paths.push_back(path);
        }
        // codeFilesOf() leaves out the job's last source, which is the one that --source may replace.
        paths.push_back(pathBeside(options.jobFile, job->sources.back().text));
        for (const JobBuffer& buffer : job->buffers) {
            paths.push_back(dataFileOf(options.jobFile, buffer.file.text, buffer.fileHolds));
            paths.push_back(dataFileOf(options.jobFile, buffer.expect.text, buffer.expectHolds));
        }
    }
    return paths;
}

} // namespace

std::vector<OutputPath> outputPathsOf(const OutputOptions& outputs) {
    std::vector<OutputPath> paths;
    if (!outputs.isCsvOnStandardOutput()) {
        paths.push_back({"--csv", outputs.csv});
    }
    paths.push_back({"--json", outputs.json});
    paths.push_back({"--trace", outputs.trace});
    paths.push_back({"--dump", outputs.dump});
    return paths;
}

void requireInputsNotOverwritten(const RunOptions& options, const Sweep& sweep,
                                 const std::vector<OutputPath>& outputs) {
    for (const auto& [flag, path] : outputs) {
        std::error_code missing;
        // An output that does not exist yet, or that is a pipe or a device, can overwrite nothing.
        if (!std::filesystem::is_regular_file(path, missing)) {
            continue;
        }
        for (const std::string& input : inputFilesOf(options, sweep)) {
            if (std::filesystem::equivalent(input, path, missing)) {
                throw InputError("{} would replace the input {}; choose another name", Option{flag}, input);
            }
        }
    }
}

std::vector<std::string> pythonFilesOf(const Sweep& sweep) {
    if (!sweep.jobInputs) {
        return {};
    }
    std::vector<std::string> paths;
    for (const auto& function : {sweep.jobInputs->pythonReference, sweep.jobInputs->verifyFunction}) {
        if (function) {
            const QDir folder(QString::fromStdString(function->folder));
            const QString path = folder.absoluteFilePath(QString::fromStdString(function->file));
            paths.push_back(QDir::cleanPath(path).toStdString());
        }
    }
    return paths;
}

} // namespace kernelscope
