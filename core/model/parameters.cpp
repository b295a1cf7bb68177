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
        text += &parameter == parameters.data() ? "" : " ";
        text += parameter.name.empty() ? parameter.value : parameter.name + '=' + parameter.value;
    }
    return text;
}

ParameterList parseParameters(std::string_view text) {
    ParameterList parameters;
    for (std::size_t start = 0; !text.empty() && start <= text.size();) {
        const std::string word(text.substr(start, text.find(' ', start) - start));
        const std::size_t equals = word.find('=');
        parameters.push_back(equals == 0 || equals == std::string::npos
                                 ? Parameter{.value = word}
                                 : Parameter{word.substr(0, equals), word.substr(equals + 1)});
        start += word.size() + 1;
    }
    return parameters;
}

} // namespace kernelscope
