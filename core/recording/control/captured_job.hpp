#pragma once

#include "jobs/file/job_file.hpp"
#include "jobs/file/kernel_reading.hpp"
#include "model/kernel_signature.hpp"
#include "recording/control/captured_launch.hpp"

#include <QDir>

namespace kernelscope {

/// Turns a captured launch into a job file and the files that it names. Its methods throw InputError if a
/// file cannot be written.
class CapturedJob {
public:
    /// Writes the source and its headers, after which job() can be compiled.
    CapturedJob(CapturedLaunch launch, const std::string& folder);

    /// Writes the data and the job file. Throws Unsupported for an argument that a job cannot hold.
    void complete(const KernelSignature& signature);

    /// The buffers that the kernel's source appears to write, by name. complete() fills them in. An image
    /// counts unless it is read_only.
    [[nodiscard]] const std::map<std::string, ParameterUse>& writtenBuffers() const {
        return writtenBuffers_;
    }
    /// A later launch often writes the values that a buffer already holds, so that the buffer does not look
    /// like an output. Returns jobs that validate such a buffer all the same, the strictest first. In the
    /// first job the buffer starts as garbage; that job is left out if the kernel reads the buffer. In the
    /// other, the buffer starts with the right values and must still have them afterwards. Returns no job if
    /// the buffer is an output already. `name` must be one of writtenBuffers().
    [[nodiscard]] std::vector<JobFile> jobsThatValidate(const std::string& name) const;
    /// Rewrites the job so that it no longer compares an output with what the program got. `output` is named
    /// as in a MismatchMap, such as "buffer sums". Returns false if there is no such output.
    bool stopExpecting(const std::string& output);

    [[nodiscard]] const CapturedLaunch& launch() const { return launch_; }
    [[nodiscard]] const JobFile& job() const { return job_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    /// The size of the values in the .npy files that complete() has written.
    [[nodiscard]] std::uint64_t dataBytes() const { return dataBytes_; }
    /// Makes `job` the present job, and writes it to path().
    void replace(JobFile job);

private:
    /// Copies the files that the source includes into the job's folder. Returns the build options, with the
    /// folders of the copies in place of the program's own.
    std::string copyIncludes();
    /// Translates one argument. For a memory object, it adds a buffer to the job through bufferOf().
    JobArgument argumentOf(const CapturedLaunch::Argument& argument,
                           const KernelSignature::Parameter& parameter);
    /// The job's buffer for the memory object with this index. On first use, it adds the buffer and writes
    /// its .npy files. A buffer that the launch has changed becomes an output.
    const JobBuffer& bufferOf(std::size_t memory, const KernelSignature::Parameter& parameter);

    CapturedLaunch launch_;
    std::string folder_;
    std::string path_;
    JobFile job_;
    std::map<std::size_t, std::size_t> buffersByMemory_; ///< Indexes into the job's buffers.
    std::map<std::string, ParameterUse> writtenBuffers_;
    std::uint64_t dataBytes_ = 0;
};

/// Removes the -I options, and returns their folders as absolute paths.
QStringList takeIncludeFolders(QString& options, const QDir& base);

/// Throws InputError if capturing the kernel into the folder would replace a file that is not a capture's, or
/// a source that has been edited since. It also makes the folder, and throws if it cannot.
void requireRoomForCapture(const std::string& folder, const std::string& kernel);

} // namespace kernelscope
