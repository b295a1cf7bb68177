#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

namespace kernelscope {

/// A place in a file. An empty name or a line of 0 means that this part is not known.
struct SourceLine {
    std::string file;
    std::uint64_t line = 0;

    bool operator==(const SourceLine&) const = default;
};

/// A value from a user's file, with its line for messages. The text is empty if the file does not give it.
struct LocatedText {
    std::string text;
    std::uint64_t line = 0;

    [[nodiscard]] bool isGiven() const { return !text.empty(); }

    bool operator==(const LocatedText&) const = default;
};

/// A command-line option named in a message. The GUI shows the label of the matching field instead.
struct Option {
    std::string flag;
};

/// A message for the user, with the line or option that it refers to. The GUI uses these to mark a line in
/// the editor or to name a field.
struct Diagnostic {
    std::string text;
    SourceLine place;
    std::string option;                        ///< The option whose value is wrong, such as "--size".
    std::vector<std::string> mentionedOptions; ///< The options that `text` names.

    /// Formats the text, and records each Option argument in `mentionedOptions`.
    template <typename... Args>
    static Diagnostic of(fmt::format_string<Args...> format, Args&&... args);

    [[nodiscard]] bool namesALine() const { return !place.file.empty() && place.line > 0; }

    /// The whole message: "FILE: line 3: OPTION: text", without the parts that are not known.
    [[nodiscard]] std::string describe() const;

    /// Returns the message with its options renamed. `labels` maps each flag to its new name.
    [[nodiscard]] Diagnostic withOptionsNamed(const std::map<std::string, std::string>& labels) const;

    // Each returns the message with outer context added: a place, an option or a label. An option or a label
    // moves the message's own place and option into its text. A place does so only if it would overwrite one.
    [[nodiscard]] Diagnostic within(const SourceLine& outer) const;
    [[nodiscard]] Diagnostic within(const Option& outer) const;
    [[nodiscard]] Diagnostic within(std::string_view label) const;

    bool operator==(const Diagnostic&) const = default;
};

template <typename... Args>
Diagnostic Diagnostic::of(fmt::format_string<Args...> format, Args&&... args) {
    Diagnostic diagnostic;
    [[maybe_unused]] const auto recordIfOption = [&]<typename Arg>(const Arg& argument) {
        if constexpr (std::is_same_v<Arg, Option>) {
            diagnostic.mentionedOptions.push_back(argument.flag);
        }
    };
    (recordIfOption(args), ...);
    diagnostic.text = fmt::format(format, std::forward<Args>(args)...);
    return diagnostic;
}

} // namespace kernelscope

template <>
struct fmt::formatter<kernelscope::Option> : formatter<string_view> {
    auto format(const kernelscope::Option& option, format_context& context) const {
        return formatter<string_view>::format(option.flag, context);
    }
};
