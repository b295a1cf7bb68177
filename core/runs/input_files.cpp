#include "runs/input_files.hpp"

#include "base/includes.hpp"
#include "jobs/file/job_loader.hpp"

#include <filesystem>

namespace kernelscope {
namespace {

/// The file behind a buffer's `file` or `expect`, where "x.npz:member" names a part of x.npz.
std::string dataFileOf(const std::string& jobPath, const std::string& name, ValuesFrom kind) {
    if (name.empty() || kind == ValuesFrom::Formula) {
        return "";
    }
    const std::string whole = pathBeside(jobPath, name);
    std::error_code missing;
    return std::filesystem::exists(whole, missing) ? whole
                                                   : pathBeside(jobPath, name.substr(0, name.rfind(':')));
}

std::vector<std::string> inputFilesOf(const RunOptions& options, const Sweep& sweep) {
    std::vector<std::string> paths{options.input, options.source, options.jobFile};
    if (!sweep.source) {
        return paths;
    }
    for (const auto& [path, text] : sweep.source->includes.texts) {
        paths.push_back(path);
    }
    if (const auto& job = sweep.jobFile) {
        std::ranges::move(codeFilesOf(*job, options.jobFile, {options.source, sweep.source->text}),
                          std::back_inserter(paths));
        paths.push_back(pathBeside(options.jobFile, job->sources.back().text));
        for (const JobBuffer& buffer : job->buffers) {
            paths.push_back(dataFileOf(options.jobFile, buffer.file.text, buffer.fileHolds));
            paths.push_back(dataFileOf(options.jobFile, buffer.expect.text, buffer.expectHolds));
        }
    }
    return paths;
}

} // namespace

std::vector<OutputPath> outputPathsOf(const OutputOptions& outputs, const std::vector<OutputPath>& others) {
    std::vector<OutputPath> paths{{"--csv", outputs.csv == "-" ? "" : outputs.csv},
                                  {"--json", outputs.json},
                                  {"--trace", outputs.trace},
                                  {"--dump", outputs.dump}};
    paths.insert(paths.end(), others.begin(), others.end());
    return paths;
}

void requireInputsKept(const RunOptions& options, const Sweep& sweep,
                       const std::vector<OutputPath>& outputs) {
    for (const auto& [flag, path] : outputs) {
        std::error_code missing;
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

} // namespace kernelscope
