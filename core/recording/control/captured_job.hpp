#pragma once

#include "jobs/file/job_file.hpp"
#include "jobs/file/kernel_reading.hpp"
#include "model/kernel_signature.hpp"
#include "recording/control/captured_launch.hpp"

namespace kernelscope {

/// Turns a captured launch into a job file and the files that it names. Its methods throw InputError if a
/// file cannot be written.
class CapturedJob {
public:
    /// Writes the source and its headers, after which job() can be compiled.
    /// `command` is the program's command line, quoted for a shell.
    CapturedJob(CapturedLaunch launch, const std::string& folder, const std::string& command);

    /// Writes the data and the job file. Throws Unsupported for an argument that a job cannot hold.
    void complete(const KernelSignature& signature);

    /// The buffers that the launch has changed, or that the kernel's source appears to write, by name.
    /// complete() fills them in. An image counts unless it is read_only.
    [[nodiscard]] const std::map<std::string, ParameterUse>& writtenBuffers() const {
        return writtenBuffers_;
    }
    /// The path of a buffer's .npy file with this suffix, such as "-expected", relative to the job.
    [[nodiscard]] std::string dataFileOf(const std::string& buffer, std::string_view suffix) const;
    /// Rewrites the job so that it no longer compares an output with what the program got. `output` is named
    /// as in a MismatchMap, such as "buffer sums". Returns false if there is no such output.
    bool stopExpecting(const std::string& output);

    [[nodiscard]] const CapturedLaunch& launch() const { return launch_; }
    [[nodiscard]] const JobFile& job() const { return job_; }
    [[nodiscard]] std::string path() const { return folder_ + '/' + stem_ + ".toml"; }
    /// Makes `job` the present job, and writes it to path().
    void replace(JobFile job);
    /// Removes the data files that the job does not name, and marks the job as an unedited capture. Returns
    /// the size of the remaining data files.
    std::uint64_t finish();

private:
    /// Adds the buffer to writtenBuffers() if the kernel may write it through this parameter.
    void noteUse(const std::string& buffer, const KernelSignature::Parameter& parameter);
    /// Translates one argument. For a memory object, it adds a buffer to the job through bufferOf().
    JobArgument argumentOf(const CapturedLaunch::Argument& argument,
                           const KernelSignature::Parameter& parameter);
    /// The job's buffer for the memory object with this index. On first use, it adds the buffer and writes
    /// its .npy files. A buffer that the launch has changed becomes an output.
    const JobBuffer& bufferOf(std::size_t memory, const KernelSignature::Parameter& parameter);

    CapturedLaunch launch_;
    std::string folder_;
    std::string stem_;   ///< What the names of its files start with.
    std::string source_; ///< The text that has the kernel.
    JobFile job_;
    std::map<std::size_t, std::size_t> buffersByMemory_; ///< Indexes into the job's buffers.
    std::map<std::string, ParameterUse> writtenBuffers_;
};

} // namespace kernelscope
