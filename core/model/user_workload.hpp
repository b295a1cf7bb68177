#pragma once

#include "base/diagnostic.hpp"
#include "model/custom_source.hpp"
#include "model/data_source.hpp"
#include "model/dispatch.hpp"
#include "model/parameters.hpp"
#include "model/statistics.hpp"

// A user's own kernel job, with all expressions evaluated. These types do not depend on the job file's
// syntax. They keep only its line numbers, for messages.

namespace kernelscope {

/// How far a float may be from the expected one: absolute + relative x |expected|.
struct Tolerance {
    double relative = 0;
    double absolute = 0;

    bool operator==(const Tolerance&) const = default;
};

enum class ArgumentKind : std::uint8_t { Scalar, Input, Output, InPlace, Local };

template <>
struct EnumNames<ArgumentKind> {
    static constexpr auto what = "kind of argument";
    static constexpr std::array names{"scalar", "input", "output", "in place", "local"};
};

/// The properties of an argument that do not depend on its size or value.
struct ArgumentHead {
    std::string name; ///< Optional, for messages.
    ArgumentKind kind = ArgumentKind::Scalar;
    ElementType type = ElementType::F32;
    std::uint64_t line = 0;

    [[nodiscard]] bool isOutput() const {
        return kind == ArgumentKind::Output || kind == ArgumentKind::InPlace;
    }
    /// Whether the host fills it before the launch.
    [[nodiscard]] bool isFilled() const {
        return kind == ArgumentKind::Input || kind == ArgumentKind::InPlace;
    }
    [[nodiscard]] bool isBuffer() const { return isFilled() || isOutput(); }

    bool operator==(const ArgumentHead&) const = default;
};

/// How a buffer is filled if the user gives no values for it.
struct Filling {
    std::optional<DataKind> kind;  ///< Zeros if not given.
    std::optional<Interval> range; ///< The generator's default if not given.

    bool operator==(const Filling&) const = default;
};

struct UserArgument : ArgumentHead {
    Filling filling;

    bool operator==(const UserArgument&) const = default;
};

/// What all sizes and parameter values of a user's job share.
struct UserProgram {
    std::string jobName; ///< The job file's name, which rows show as their case.
    CustomSource source;
    std::string buildOptions;
    std::vector<UserArgument> arguments;
    std::optional<Tolerance> tolerance; ///< If not given, each output uses the default for its type.
    std::string inputLabel;             ///< What the buffers are filled with, for the rows' `input` column.
    bool statesFlops = false;

    [[nodiscard]] SourceLine place(std::uint64_t line) const { return {jobName, line}; }
    /// "argument 2 (x)".
    [[nodiscard]] std::string argumentName(std::size_t index) const;
    /// The type of the first buffer, which rows show as their type.
    [[nodiscard]] ElementType mainType() const;
};

/// The values that a user gives for one argument. Either may be null.
struct ArgumentArrays {
    std::shared_ptr<const HostArray> values;
    std::shared_ptr<const HostArray> expected;

    bool operator==(const ArgumentArrays&) const = default;
};

struct ArgumentValue {
    std::uint64_t count = 0;           ///< The number of elements in a buffer or in local memory.
    std::array<std::byte, 8> scalar{}; ///< A scalar's bytes, in the argument's type.

    bool operator==(const ArgumentValue&) const = default;
};

struct UserLaunch {
    LocatedText kernel;
    Parameters parameters; ///< Each becomes a define.
    Extent grid;           ///< Not yet rounded up to whole groups.
    std::optional<Extent> group;
    std::uint64_t dispatchLine = 0; ///< The line to report if a device rejects the grid or the group.
    std::vector<ArgumentValue> arguments;

    bool operator==(const UserLaunch&) const = default;
};

/// A user's job at one size, with one value for each parameter.
struct UserWorkload {
    std::shared_ptr<const UserProgram> program;
    std::vector<ArgumentArrays> arrays; ///< One entry for each argument.
    std::uint64_t size = 0;
    std::uint64_t seed = 1;
    UserLaunch launch;
    /// The job file's constraint that this workload violates, if any. If set, `launch` has only its kernel
    /// and parameters, and the fields below keep their defaults.
    std::optional<Diagnostic> refusal;
    std::uint64_t bytes = 0;
    std::optional<std::uint64_t> flops;
    std::shared_ptr<const UserLaunch> reference; ///< The launch that gives the correct outputs, or null.

    [[nodiscard]] std::uint64_t countOf(std::size_t argument) const {
        return launch.arguments.at(argument).count;
    }
};

template <typename T>
ArgumentValue scalarValue(T value) {
    ArgumentValue argument;
    std::ranges::copy(std::as_bytes(std::span(&value, 1)), argument.scalar.begin());
    return argument;
}

} // namespace kernelscope
