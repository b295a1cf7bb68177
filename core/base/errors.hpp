#pragma once

#include "base/diagnostic.hpp"

#include <memory>
#include <stdexcept>
#include <utility>

namespace kernelscope {

/// Base of every error that KernelScope throws. The message is written for the user.
///
///     throw InputError(SourceLine{"saxpy.toml", 7}, "the grid is {}", 0);
///     throw InputError(Option{"--bins"}, "{} is too many", bins);
class Error : public std::runtime_error {
public:
    explicit Error(Diagnostic diagnostic)
        : std::runtime_error(diagnostic.describe()),
          diagnostic_(std::make_shared<Diagnostic>(std::move(diagnostic))) {}

    template <typename... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : Error(Diagnostic::of(format, std::forward<Args>(args)...)) {}

    template <typename... Args>
    Error(const SourceLine& place, fmt::format_string<Args...> format, Args&&... args)
        : Error(Diagnostic::of(format, std::forward<Args>(args)...).within(place)) {}

    template <typename... Args>
    Error(const Option& option, fmt::format_string<Args...> format, Args&&... args)
        : Error(Diagnostic::of(format, std::forward<Args>(args)...).within(option)) {}

    [[nodiscard]] const Diagnostic& diagnostic() const { return *diagnostic_; }

private:
    std::shared_ptr<const Diagnostic> diagnostic_; ///< Shared, so that copying the error cannot throw.
};

/// A bad option, or a file that cannot be read or written.
class InputError : public Error {
public:
    using Error::Error;
};

/// No single device matches a selector or a predicate.
class NoDeviceError : public Error {
public:
    using Error::Error;
};

/// A valid job that this device or this variant cannot run.
class Unsupported : public Error {
public:
    using Error::Error;
};

/// A kernel's source did not compile. The message holds the build log.
class BuildError : public Error {
public:
    using Error::Error;
};

/// Runs `action`, and adds `context` to any InputError that it throws. `context` is a SourceLine, an Option,
/// or a label such as a column's name.
template <typename Context, typename Action>
auto inContext(const Context& context, const Action& action) {
    try {
        return action();
    } catch (const InputError& error) {
        throw InputError(error.diagnostic().within(context));
    }
}

/// Runs `action`, and adds the file's path to any InputError that it throws.
template <typename Action>
auto inFile(const std::string& path, const Action& action) {
    return inContext(SourceLine{path}, action);
}

/// Runs `action`, and adds the line's number to any InputError that it throws.
template <typename Action>
auto onLine(std::uint64_t line, const Action& action) {
    return inContext(SourceLine{.line = line}, action);
}

} // namespace kernelscope
