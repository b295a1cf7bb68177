#pragma once

#include "base/element_type.hpp"

#include <optional>
#include <string>
#include <vector>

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

inline constexpr auto zeroData = "zero";

struct JobArgument {
    std::string name; ///< Optional, for messages.
    ArgumentKind kind = ArgumentKind::Scalar;
    ElementType type = ElementType::F32;
    LocatedText amount; ///< An expression: a scalar's value, or the others' count.
    LocatedText data;   ///< A DataKind's name, or zeroData.
    LocatedText file;
    LocatedText expect;
    std::vector<double> range; ///< Of generated data: empty, or low and high.
    std::uint64_t line = 0;

    [[nodiscard]] bool isOutput() const {
        return kind == ArgumentKind::Output || kind == ArgumentKind::InPlace;
    }
    [[nodiscard]] bool isFilled() const {
        return kind == ArgumentKind::Input || kind == ArgumentKind::InPlace;
    }
};

struct JobParameter {
    std::string name;
    std::vector<std::string> values;
    std::vector<std::string> declared; ///< The file's own values, which --set leaves alone.
};

/// How to run any kernel. Sizes are expressions in `n` and the parameters.
struct JobFile {
    std::string name; ///< The file's, with .toml at its end.
    LocatedText source;
    LocatedText kernel;
    LocatedText options;
    LocatedText sizes;
    std::vector<LocatedText> grid;
    std::vector<LocatedText> group; ///< Empty: automatic.
    LocatedText bytes;
    LocatedText flops;
    std::vector<LocatedText> constraints;
    std::vector<JobParameter> parameters;
    std::vector<JobArgument> arguments;

    LocatedText reference;
    std::vector<LocatedText> referenceGrid;
    std::vector<LocatedText> referenceGroup;
    std::optional<Tolerance> tolerance;

    [[nodiscard]] SourceLine place(std::uint64_t line) const { return {name, line}; }

    /// "argument 2 (x)".
    [[nodiscard]] std::string argumentName(std::size_t index) const {
        const std::string& given = arguments.at(index).name;
        return fmt::format("argument {}{}", index + 1, given.empty() ? "" : " (" + given + ")");
    }
};

enum class AddressSpace : std::uint8_t { Private, Global, Constant, Local };

template <>
struct EnumNames<AddressSpace> {
    static constexpr std::array names{"private", "global", "constant", "local"};
};

/// A kernel's declaration, as its driver reports it.
struct KernelSignature {
    struct Parameter {
        std::string name;
        std::string typeName; ///< "float*", "uint", "real4*".
        AddressSpace space = AddressSpace::Private;
        bool isConst = false;

        /// Of the value, or of what it points to. Nothing for a struct or a typedef.
        [[nodiscard]] std::optional<ElementType> elementType() const;
        /// "global float* x".
        [[nodiscard]] std::string declaration() const;
    };

    std::string name;
    std::vector<Parameter> parameters;
};

/// A first job for a kernel, to be corrected: every buffer has n elements, and every integer is n.
JobFile draftJob(const KernelSignature& kernel, const std::string& sourceName);

/// Throws an InputError that names the line of the first argument that does not suit the kernel.
void requireMatchingArguments(const JobFile& job, const KernelSignature& kernel);

} // namespace kernelscope
