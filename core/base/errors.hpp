#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace kernelscope {

/// Base of every error that KernelScope throws. The message is written for the user.
class Error : public std::runtime_error {
public:
    template <typename... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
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

/// A sound job that this device or this variant cannot run.
class Unsupported : public Error {
public:
    using Error::Error;
};

} // namespace kernelscope
