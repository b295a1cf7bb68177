#pragma once

#include <fmt/format.h>

#include <string>

namespace kernelscope {

/// The value with a decimal point, so that neither C nor Python takes it for an integer. The text is part of
/// a job's identity, so it must not depend on the version of fmt, which gives "2.0" or "2." for 2.
inline std::string floatLiteral(double value) {
    std::string text = fmt::format("{:#}", value);
    if (text.ends_with('.')) {
        text += '0';
    }
    return text;
}

} // namespace kernelscope
