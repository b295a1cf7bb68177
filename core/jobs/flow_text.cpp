#include "jobs/flow_text.hpp"

#include "base/language.hpp"

#include <algorithm>

namespace kernelscope::flow {

bool isNumberType(std::string_view word) {
    return word == "bool" || openclC().numberTypes.contains(word);
}

std::size_t partnerOf(TextView text, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < text.size(); ++at) {
        depth += nestingOf(text[at].text);
        if (depth <= 0) {
            require(at > open);
            return at;
        }
    }
    throw Unreadable();
}

std::vector<TextView> splitAt(TextView text, std::string_view separator) {
    std::vector<TextView> parts;
    std::size_t first = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += nestingOf(text[at].text);
        if (depth == 0 && text[at].text == separator) {
            parts.push_back(text.subspan(first, at - first));
            first = at + 1;
        }
    }
    parts.push_back(text.subspan(first));
    return parts;
}

bool hasAny(TextView text, std::initializer_list<std::string_view> tokens) {
    return std::ranges::any_of(text, [&](const Token& token) { return isAmong(token.text, tokens); });
}

} // namespace kernelscope::flow
