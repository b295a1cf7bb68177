#include "exercises/starter.hpp"

#include "base/text.hpp"
#include "base/tokens.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

/// Takes the rest of a directive's line from `source`, and returns it without comments.
std::string takeRestOfLine(std::string_view& source) {
    std::string text;
    for (Lexeme lexeme = takeLexeme(source); !lexeme.text.empty() && lexeme.kind != Lexeme::Kind::LineEnd;
         lexeme = takeLexeme(source)) {
        if (lexeme.kind != Lexeme::Kind::Comment) {
            text += lexeme.text;
        }
    }
    return text;
}

/// Takes all up to and including the brace that closes an open one.
void skipBody(std::string_view& source) {
    int depth = 1;
    while (depth > 0 && !source.empty()) {
        const std::string_view text = takeLexeme(source).text;
        if (text == "{") {
            ++depth;
        } else if (text == "}") {
            --depth;
        }
    }
}

} // namespace

std::string starterOf(std::string_view source, std::span<const std::string> kernels) {
    std::string starter;
    std::string pending; // The declaration that is being read.
    int depth = 0;
    while (!source.empty()) {
        const Lexeme lexeme = takeLexeme(source);
        if (lexeme.kind == Lexeme::Kind::Comment) {
            continue;
        }
        const bool startsBody = lexeme.text == "{" && depth == 0 && trimmed(pending).ends_with(')');
        if (lexeme.text == "#" && trimmed(pending).empty()) {
            starter += fmt::format("#{}\n", takeRestOfLine(source));
        } else if (startsBody) {
            skipBody(source);
            const std::vector<std::string_view> tokens = tokensOf(pending);
            const auto namesKernel = [&](std::string_view token, std::string_view next) {
                return next == "(" && std::ranges::count(kernels, token) > 0;
            };
            if (std::ranges::adjacent_find(tokens, namesKernel) != tokens.end()) {
                starter += fmt::format("\n{} {{\n    // Your code here.\n}}\n", trimmed(pending));
            }
            pending.clear();
        } else if (lexeme.text == ";" && depth == 0) {
            starter += fmt::format("{};\n", trimmed(pending));
            pending.clear();
        } else {
            depth += nestingOf(lexeme.text);
            pending += lexeme.text;
        }
    }
    return fmt::format("{}\n", trimmed(starter));
}

} // namespace kernelscope
