#include "model/parameters.hpp"

#include <algorithm>

namespace kernelscope {

ParameterList parameterList(const Parameters& parameters) {
    ParameterList list;
    list.reserve(parameters.size());
    for (const auto& [name, value] : parameters) {
        list.push_back({name, value});
    }
    return list;
}

std::string formatParameters(const ParameterList& parameters) {
    std::string text;
    for (const Parameter& parameter : parameters) {
        if (parameter.isNamed()) {
            text += parameter.name + '=';
        }
        text += parameter.value + ' ';
    }
    if (!text.empty()) {
        text.pop_back(); // the space after the last parameter
    }
    return text;
}

ParameterList parseParameters(std::string_view text) {
    ParameterList parameters;
    if (text.empty()) {
        return parameters;
    }
    std::size_t start = 0;
    while (start <= text.size()) {
        const std::size_t end = std::min(text.find(' ', start), text.size());
        const std::string word(text.substr(start, end - start));
        const std::size_t equals = word.find('=');
        if (equals == 0 || equals == std::string::npos) {
            parameters.push_back({.value = word});
        } else {
            parameters.push_back({word.substr(0, equals), word.substr(equals + 1)});
        }
        start = end + 1;
    }
    return parameters;
}

} // namespace kernelscope
