#include "base/diagnostic.hpp"

namespace kernelscope {
namespace {

/// Returns the same message with its file, line and option moved into the text.
Diagnostic flattened(const Diagnostic& diagnostic) {
    Diagnostic flat{.text = diagnostic.describe(), .mentionedOptions = diagnostic.mentionedOptions};
    if (!diagnostic.option.empty()) {
        flat.mentionedOptions.push_back(diagnostic.option);
    }
    return flat;
}

} // namespace

std::string Diagnostic::describe() const {
    std::string message;
    if (!place.file.empty()) {
        message += place.file + ": ";
    }
    if (place.line > 0) {
        message += fmt::format("line {}: ", place.line);
    }
    if (!option.empty()) {
        message += option + ": ";
    }
    return message + text;
}

Diagnostic Diagnostic::withOptionsNamed(const std::map<std::string, std::string>& labels) const {
    Diagnostic named = *this;
    if (labels.contains(option)) {
        named.option = labels.at(option);
    }
    for (const std::string& flag : mentionedOptions) {
        if (const auto at = named.text.find(flag); at != std::string::npos && labels.contains(flag)) {
            named.text.replace(at, flag.size(), labels.at(flag));
        }
    }
    return named;
}

Diagnostic Diagnostic::within(const SourceLine& outer) const {
    // A parser knows only the line, and its caller adds the file. The two then make one place.
    const bool wouldOverwrite = !place.file.empty() || (place.line > 0 && outer.line > 0);
    Diagnostic placed = *this;
    if (wouldOverwrite) {
        placed = flattened(*this);
    }
    placed.place.file = outer.file;
    if (outer.line > 0) {
        placed.place.line = outer.line;
    }
    return placed;
}

Diagnostic Diagnostic::within(const Option& outer) const {
    Diagnostic flat = flattened(*this);
    flat.option = outer.flag;
    return flat;
}

Diagnostic Diagnostic::within(std::string_view label) const {
    Diagnostic flat = flattened(*this);
    flat.text = fmt::format("{}: {}", label, flat.text);
    return flat;
}

} // namespace kernelscope
