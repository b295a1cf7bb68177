#pragma once

#include "base/diagnostic.hpp"
#include "base/record_layout.hpp"
#include "model/custom_source.hpp"
#include "model/data_source.hpp"
#include "model/influence.hpp"
#include "model/parameters.hpp"
#include "model/statistics.hpp"
#include "model/tolerance.hpp"
#include "model/user_launch.hpp"
#include "model/validated_run.hpp"

// A user's own kernel job, with all expressions evaluated. These types do not depend on the job file's
// syntax. They keep only its line numbers, for messages.

namespace kernelscope {

/// The role that the job gives to a buffer. An input that a kernel turns out to write is then treated as an
/// output.
enum class BufferRole : std::uint8_t { Input, Output, Scratch };

template <>
struct EnumNames<BufferRole> {
    static constexpr std::array names{"input", "output", "scratch"};
};

/// How a buffer is filled if the user gives no values for it.
struct Filling {
    std::optional<DataKind> kind;  ///< Zeros if not given.
    std::optional<Interval> range; ///< The generator's default if not given.
    std::uint64_t seedOffset = 0;  ///< Gives each buffer its own values.

    bool operator==(const Filling&) const = default;
};

struct ImageFormat {
    std::uint64_t channels = 1;
    bool isNormalised = false; ///< Kernels see its integers as floats from 0 to 1.

    bool operator==(const ImageFormat&) const = default;
};

struct UserBuffer {
    std::string name;      ///< Its name after the last launch. A swap may have changed it.
    std::string firstName; ///< Its name when it is filled.
    std::string title;     ///< For messages: "buffer of argument 2 (x) on line 7".
    BufferRole role = BufferRole::Input;
    ElementType type = ElementType::F32;
    /// As NumPy gives it. The channels of a pixel or the fields of a record are a last axis.
    std::vector<std::uint64_t> shape;
    std::optional<Filling> filling; ///< Empty if the buffer starts out as garbage.
    std::optional<ImageFormat> image;
    std::string recordType; ///< NumPy's description of its records or complex numbers, if it has any.
    RecordLayout record;    ///< The layout of its records. It has no fields for complex numbers.
    /// What its values may decide in the kernels. The default assumes the worst.
    Influence influence = Influence::Steers;

    [[nodiscard]] std::uint64_t count() const { return productOf(shape); }
    [[nodiscard]] std::uint64_t bytes() const { return saturatingProduct(count(), byteSize(type)); }

    bool operator==(const UserBuffer&) const = default;
};

/// The values that a user gives for one buffer. Any may be null.
struct BufferArrays {
    std::shared_ptr<const HostArray> values;
    std::shared_ptr<const HostArray> expected;
    /// The expected values that a Python reference gave for each of UserWorkload::otherInputs.
    std::array<std::shared_ptr<const HostArray>, garbageAfterTiming.size()> otherExpected;

    bool operator==(const BufferArrays&) const = default;
};

/// A Python function that a job file names, as in "heat.py:expected".
struct PythonFunction {
    std::string folder; ///< The job file's folder, in which the function runs.
    std::string file;
    std::string name;
    std::uint64_t line = 0;

    [[nodiscard]] std::string label() const { return file + ':' + name; }
};

/// What all sizes and parameter values of a user's job share.
struct UserProgram {
    std::string jobName; ///< The job file's name, which rows show as their case.
    CustomSource source;
    std::string buildOptions;
    std::vector<std::string> typeParameters; ///< The parameters that give a buffer's type.
    std::optional<Tolerance> tolerance;      ///< If not given, each output uses the default for its type.
    std::string inputLabel;                  ///< What the buffers are filled with, for the `input` column.
    bool statesFlops = false;                ///< Whether the job file gives `flops`.
    std::optional<PythonFunction> pythonReference;
    std::optional<PythonFunction> verifyFunction;
    bool usesUsualRelativeTolerance = false; ///< Only the absolute part of `tolerance` is given.
    /// The source of the reference kernel, if that is not `source`.
    std::shared_ptr<const CustomSource> referenceSource;

    [[nodiscard]] SourceLine place(std::uint64_t line) const { return {jobName, line}; }
    /// The tolerance for comparing an output. `type` is the buffer's type, or that of one of its fields.
    [[nodiscard]] Tolerance toleranceOf(const UserBuffer& buffer, ElementType type) const;
};

/// The launch that gives the correct outputs.
struct ReferenceLaunch {
    UserLaunch launch;
    Parameters parameters;
    bool hasOwnGrid = false; ///< Whether the job file gives a separate grid for the reference.
    std::vector<std::string> usedParameters; ///< The parameters that its code or its arguments mention.

    bool operator==(const ReferenceLaunch&) const = default;
};

/// Launches that repeat for as long as they raise a flag. The flag is cleared before each round.
struct UserLoop {
    std::size_t firstLaunch = 0;
    std::size_t launchCount = 0;
    std::size_t flag = 0; ///< The position of the flag's buffer in UserWorkload::buffers.
    std::uint64_t mostRounds = 1;

    bool operator==(const UserLoop&) const = default;
};

/// The values that pick one job out of a job file's sweep.
struct JobPoint {
    Parameters sizes;
    Parameters parameters;       ///< Each becomes a define.
    std::optional<Extent> group; ///< From --group.
};

/// The name of the size that --size sets and that a row shows in its `size` column.
inline constexpr auto mainSizeName = "n";

/// A user's job with one value for each size and parameter.
struct UserWorkload {
    std::shared_ptr<const UserProgram> program;
    JobPoint point;
    std::uint64_t seed = 1;
    std::uint64_t size = 0;              ///< `n` if the job has it, and else the first output's length.
    ElementType type = ElementType::F32; ///< What rows show. Usually the first output's.
    std::vector<UserBuffer> buffers;     ///< The outputs come first.
    std::vector<BufferArrays> arrays;    ///< One entry for each buffer.
    std::vector<UserLaunch> launches;
    /// The job file's constraint that this workload violates, if any. If set, there are no buffers, the
    /// launches have only their kernels, and `bytes`, `flops` and `reference` keep their defaults.
    std::optional<Diagnostic> refusal;
    std::uint64_t bytes = 0;
    std::optional<std::uint64_t> flops;
    std::shared_ptr<const ReferenceLaunch> reference;
    std::string identity;              ///< A hash of all that decides the result.
    std::vector<UserLoop> loops;       ///< Loops with a fixed number of rounds are written out in `launches`.
    std::vector<InputSet> otherInputs; ///< The inputs of the validated runs after the timing.
    /// If set, the job's Python functions get these parameters instead of `point.parameters`. Workers do not
    /// receive this member.
    std::optional<Parameters> parametersOfPython;
    /// The job that this one is compared with, and whose outputs it must therefore match. It takes the place
    /// of a reference, and gets this job's inputs. See withAnswerOf().
    std::shared_ptr<const UserWorkload> answerSource;

    /// The names of the kernels, each once, in the order of their first launches.
    [[nodiscard]] std::vector<std::string> kernelNames() const;
    [[nodiscard]] const Parameters& parametersForPython() const {
        if (parametersOfPython) {
            return *parametersOfPython;
        }
        return point.parameters;
    }

    /// Whether the buffer's values come from the generator, and are not all zeros.
    [[nodiscard]] bool isGenerated(std::size_t buffer) const;
    /// Whether the buffer's values come from the generator or a file.
    [[nodiscard]] bool hasData(std::size_t buffer) const;
    /// Whether the kernels stay in bounds whatever the buffer holds, as far as their source shows.
    [[nodiscard]] bool mayHoldAnyValues(std::size_t buffer) const;
    /// Whether any input has data, or any output has generated data. An output's data from a file does not
    /// count, because a captured launch has a file even for an output that it only writes.
    [[nodiscard]] bool hasInputs() const;
};

/// Returns the entries of `parameters` that `others` has too, but with a different value.
ParameterList differingParameters(const Parameters& parameters, const Parameters& others);
/// Joins the parameters' names with "or": "STEPS or TILE".
std::string namesOf(const ParameterList& parameters);

/// Returns a sentence for the message of a mismatch. It names the parameters that the reference uses, and
/// whose values there differ from the job's `own`. Empty if there are none.
std::string describeFixedParameters(const Parameters& own, const Parameters& ofReference,
                                    std::span<const std::string> usedByReference);

} // namespace kernelscope
