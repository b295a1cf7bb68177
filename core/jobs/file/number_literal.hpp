#pragma once

#include "base/element_type.hpp"

#include <fmt/format.h>

#include <cmath>
#include <string>

namespace kernelscope {

/// The value as a literal of C and of Python. A whole number becomes an integer, unless `typed`, the text
/// that the value came from, has a decimal point. Any other always has a point, and a digit after it.
inline std::string numberLiteral(Number value, std::string_view typed) {
    if (value == std::floor(value) && typed.find('.') == std::string_view::npos) {
        return fmt::format("{:.0f}", value);
    }
    std::string text = fmt::format("{:#}", static_cast<double>(value));
    if (text.ends_with('.')) {
        text += '0'; // fmt 10 leaves this digit out.
    }
    return text;
}

} // namespace kernelscope
