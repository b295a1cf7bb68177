#pragma once

#include "jobs/file/budget.hpp"
#include "jobs/file/job_origin.hpp"
#include "model/user_workload.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

/// The value of a buffer's `data` key that fills it with zeros.
inline constexpr auto zeroData = "zero";

/// The comments that a drafted job file has beside its keys, by the key's name.
using Comments = std::map<std::string, std::string>;

/// A size or a parameter.
struct JobAxis {
    std::string name;
    std::vector<std::string> values;
    std::vector<std::string> declared; ///< The values in the file, even if --set overrides `values`.
    bool isAssigned = false;           ///< Whether --set has overridden `values`.
};

/// How to read a buffer's `file` or `expect`: as the path of a data file, as the path of a file of bare
/// values, or as a formula for element `i`. Only T1, the JSON format of Kernel Tuner and KTT, has the last
/// two.
enum class ValuesFrom : std::uint8_t { DataFile, RawFile, Formula };

struct JobBuffer {
    std::string name;
    /// What messages call it, such as "buffer of argument 2 (x) on line 7".
    std::string title;
    std::uint64_t line = 0;
    BufferRole role = BufferRole::Input;
    LocatedText type;               ///< A type or a parameter. If not given, the data file's type.
    std::vector<LocatedText> shape; ///< If empty, the data file's shape.
    LocatedText image;              ///< "r", "rg" or "rgba".
    LocatedText data;               ///< A DataKind's name, or zeroData.
    std::vector<LocatedText> range; ///< Of generated data: {low, high}, or empty.
    LocatedText file;               ///< The values that the buffer starts with.
    LocatedText expect;             ///< The values that it must end with.
    ValuesFrom fileHolds = ValuesFrom::DataFile;
    ValuesFrom expectHolds = ValuesFrom::DataFile;
    /// Varies the seed, so that each buffer gets generated values of its own.
    std::uint64_t seedOffset = 0;
    Comments comments;

    [[nodiscard]] bool isFilled() const { return data.isGiven() || file.isGiven(); }
};

struct JobArgument {
    /// A number, a vector, or a field of a struct.
    struct Field {
        LocatedText type; ///< If not given, it is the type that the kernel declares.
        std::vector<LocatedText> values;
    };

    enum class Kind : std::uint8_t { Buffer, Numbers, Struct, Local, Bytes, Null, Sampler };

    Kind kind = Kind::Numbers;
    std::uint64_t line = 0;
    std::string text;          ///< The buffer's name, the bytes in hexadecimal, or the sampler's words.
    LocatedText offset;        ///< Where in the buffer the argument starts.
    std::vector<Field> fields; ///< One for Numbers, and one that holds the count for Local.
    std::string comment;

    static JobArgument ofText(Kind kind, std::string text, std::uint64_t line = 0);
    static JobArgument ofValues(Kind kind, std::vector<LocatedText> values, LocatedText type = {},
                                std::uint64_t line = 0);
};

struct JobLaunch {
    LocatedText kernel;
    std::vector<LocatedText> grid;
    std::vector<LocatedText> group; ///< Chosen automatically if empty.
    std::vector<LocatedText> offset;
    std::vector<JobArgument> arguments;
    LocatedText repeat;
    /// Two buffers that trade names after each repeat of the launch, or empty.
    std::vector<LocatedText> swap;
    Comments comments;
};

/// Launches that repeat together. They are a stretch of JobFile::launches.
struct JobLoop {
    std::size_t firstLaunch = 0;
    std::size_t launchCount = 0;
    LocatedText repeat;
    LocatedText flag;              ///< The buffer that `while` names.
    std::vector<LocatedText> swap; ///< Two buffers that trade names after each round, or empty.
};

/// A source that is compiled with options of its own, and linked to the job's.
struct JobUnit {
    LocatedText source;
    LocatedText options;
};

/// What makes a job an exercise. The job's last source is then the starter.
struct JobExercise {
    std::string title;
    std::string task;
    std::vector<std::string> hints;
    LocatedText solution;
    /// The solution's workAndSpanOf(), for a copy without the solution. 0 if unknown.
    std::uint64_t cost = 0;
    LocatedText expected; ///< A .npz file with the solution's outputs, for a copy without the reference.
};

/// A parsed job file, which says how to run a user's kernels. Every format that KernelScope reads is
/// converted to this. Numbers in it are expressions in the sizes and parameters.
struct JobFile {
    std::string name;                 ///< The file's name, ending in .toml or .json.
    std::vector<LocatedText> sources; ///< Compiled as one. The last is the one to edit.
    LocatedText options;
    std::vector<JobAxis> sizes;
    /// Whether the job uses `n` without giving it a value, so that a data file's length may set it. `n` is
    /// then the first of `sizes`.
    bool hasDefaultSize = false;
    std::vector<JobAxis> parameters;
    LocatedText bytes;
    LocatedText flops;
    std::vector<LocatedText> constraints;
    std::vector<JobBuffer> buffers;
    std::vector<JobLaunch> launches;
    LocatedText reference; ///< A kernel's name, FILE.cl:KERNEL, or FILE.py:FUNCTION.
    std::vector<LocatedText> referenceGrid;
    std::vector<LocatedText> referenceGroup;
    LocatedText verify;
    std::optional<Tolerance> tolerance;
    Budget budget; ///< For a search, unless the user gives another. Only T1 has one.
    Comments comments;
    std::vector<JobLoop> loops;
    /// Whether only the absolute part of `tolerance` counts, and the relative part is the usual one for each
    /// type. Only T1 has that.
    bool usesUsualRelativeTolerance = false;
    /// Whether rows show the type of the first of `buffers`, and not that of the first output.
    /// Only schema 1, the older format of job files, sets this and the next member.
    bool showsTypeOfFirstBuffer = false;
    /// Whether --size is ignored, and not refused, if the job has no size that it could set.
    bool ignoresUnusedSizeOption = false;
    std::vector<JobUnit> linked;
    std::optional<JobOrigin> origin; ///< Only for a job that was captured from a program.
    std::optional<JobExercise> exercise;

    [[nodiscard]] SourceLine place(std::uint64_t line) const { return {name, line}; }
    /// The two parts of `reference`. The file is empty for a kernel in the job's own source.
    [[nodiscard]] std::string referenceFile() const;
    [[nodiscard]] std::string referenceName() const {
        return reference.text.substr(reference.text.rfind(':') + 1);
    }
    [[nodiscard]] bool hasPythonReference() const;
    [[nodiscard]] bool hasReferenceKernel() const { return reference.isGiven() && !hasPythonReference(); }
    /// Whether it has a reference, a verify function or an expect file.
    [[nodiscard]] bool validatesOutput() const;
    /// The position of the buffer with this name. Empty if there is none.
    [[nodiscard]] std::optional<std::size_t> findBuffer(std::string_view buffer) const;
    /// The loop that starts with this launch, or null.
    [[nodiscard]] const JobLoop* loopAt(std::size_t launch) const;
    /// Whether this size or parameter decides the type, the shape or the range of a buffer. If
    /// `countsScratch` is false, scratch buffers that start out unfilled are ignored.
    [[nodiscard]] bool shapesABuffer(const std::string& axis, bool countsScratch = true) const;
    /// Whether this size or parameter shapes a buffer, or is used in a repeat, an offset or an argument other
    /// than local memory. Grids and groups do not count.
    [[nodiscard]] bool shapesTheProblem(const std::string& axis) const;
    /// Whether any expression at all uses the name.
    [[nodiscard]] bool uses(const std::string& axis) const;
};

/// Whether one of the expressions has `name` as a whole word.
bool mentions(std::span<const LocatedText> expressions, std::string_view name);

} // namespace kernelscope
