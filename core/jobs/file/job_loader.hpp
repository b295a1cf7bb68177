#pragma once

#include "jobs/file/job_file.hpp"

namespace kernelscope {

// These read a job file and the files that it names, whose paths are relative to it. All throw InputError.

/// A file to read. If `text` is given, as for unsaved edits, it is used instead of the file's contents.
struct FileOrText {
    std::string path;
    std::optional<std::string> text;
};

/// Like parseJobFile(), for the text of the file at `path`. As in Kernel Tuner, a T1 file's source may lie
/// one folder up.
JobFile parseJobFileAt(std::string_view text, const std::string& path);

/// `assignments` are "NAME=VALUES" from --set, which replace the values of the file's sizes and parameters.
JobFile readJobFile(const FileOrText& file, const std::vector<std::string>& assignments);

/// A buffer's `file` or `expect`.
struct DataFile {
    std::shared_ptr<const HostArray> values; ///< Null if the buffer names no such file.
    /// Counts whole records (structs) or complex numbers, and not their parts.
    std::vector<std::uint64_t> shape;
    /// For records and complex numbers, NumPy's description of their type. Otherwise empty.
    std::string compoundType;
    /// Whether `values` are the bytes of records whose fields have no common type.
    bool isRawBytes = false;
    ElementType storedType = ElementType::U8; ///< The type of `values` before any conversion.

    /// The values as elements of `type`, or null if there are none. Records of mixed fields keep their bytes,
    /// and other values are converted.
    [[nodiscard]] std::shared_ptr<const HostArray> as(ElementType type) const;
};

struct BufferFiles {
    DataFile values;
    DataFile expected;

    /// The file that gives the buffer its type and shape, if the job file does not.
    [[nodiscard]] const DataFile& shapeSource() const {
        if (values.values) {
            return values;
        }
        return expected;
    }
};

/// All that a job file refers to.
struct JobInputs {
    CustomSource source;
    std::string driverOptions;      ///< The build options, less those that became part of `source`.
    std::vector<BufferFiles> files; ///< One entry for each of the job's buffers.
    std::optional<PythonFunction> pythonReference;
    std::optional<PythonFunction> verifyFunction;
    std::string digest; ///< A hash of the contents of all these.
    /// The source of the reference kernel, if that is not `source`.
    std::shared_ptr<const CustomSource> referenceSource;
};

/// Reads the sources, data files and Python files that the job names. If `source` has a path, it replaces the
/// job's last source.
JobInputs readInputsOfJob(const JobFile& job, const std::string& jobPath, const FileOrText& source);

/// The paths of the other files with code that the job runs: earlier sources, included files and Python.
std::vector<std::string> codeFilesOf(const JobFile& job, const std::string& jobPath,
                                     const FileOrText& source);

/// Sets the main size, `n`, to the length of the first data file, if the job uses `n` without giving it a
/// value.
void takeSizeFromData(JobFile& job, const JobInputs& inputs);

} // namespace kernelscope
