#pragma once

#include "jobs/flow_text.hpp"

#include <deque>
#include <map>
#include <set>
#include <string>

namespace kernelscope::flow {

/// This token replaces the keyword `asm` before a PTX shfl or redux instruction whose form is known. Those
/// instructions exchange values within a wave.
constexpr std::string_view waveAssembly = "@wave";

/// A preprocessor that keeps all branches of each #if, and so all definitions of each macro. A Text is a list
/// of tokens, without comments and strings. Source that it cannot follow makes it throw Unreadable.
class Macros {
public:
    /// Collects the source's macros, and returns the rest of it without directives. The source must outlive
    /// this object and the result.
    Text read(std::string_view source);
    /// For the name of a function. If it is also a macro, as it may be in another branch of an #if, this adds
    /// a definition that leaves the name as it is.
    void allowUnexpanded(std::string_view name);
    /// Expands the statement once for each combination of the definitions that its macros have. Adds the
    /// macros that it meets to `used`.
    std::vector<Text> expansionsOf(TextView statement, std::set<std::string_view>& used);
    /// Adds the tokens of all definitions of the macro to `words`.
    void addWordsOf(std::string_view macro, std::set<std::string_view>& words) const;
    /// Counts tokens against the limit for one program, and throws Unreadable beyond it.
    void spend(std::size_t tokens);

private:
    struct Definition {
        bool takesArguments = false;
        bool isVariadic = false;
        std::map<std::string_view, std::size_t> parameters; ///< With their positions.
        Text body;
    };
    struct Macro {
        /// The first `shapes.size()` entries have one shape each, and the rest repeat those shapes.
        /// Definitions have the same shape if they differ only in numbers and number types.
        std::deque<Definition> definitions;
        std::set<std::string> shapes;
        bool isExpanding = false; ///< If so, it is not expanded again inside its own body.
    };
    /// The definition that a macro has in the current expansion.
    struct Choice {
        const Macro* macro;
        std::size_t definition = 0;
    };

    void define(TextView directive);
    void add(std::string_view name, Definition definition);
    /// The definition that the macro has in the current expansion. A macro that is met for the first time
    /// starts with its first one.
    const Definition& choose(const Macro& macro);
    bool chooseNext();
    /// Expands the text with the current choices. `depth` counts the macro arguments that the text is inside.
    Text expand(TextView text, std::size_t depth);
    void dropEndsOfMacros(Text& pending);
    Text takeArguments(Text& pending);
    Text substitute(const Definition& definition, TextView arguments, std::size_t depth);
    void append(Text& text, TextView more, bool pastes);

    std::map<std::string_view, Macro> macros_;
    std::vector<Choice> choices_;       ///< For the macros met so far that have several definitions.
    std::set<std::string_view> met_;    ///< The macros in the current statement.
    std::set<std::string> pastedWords_; ///< Owns the tokens that ## has made.
    bool hasPasted_ = false;            ///< Whether ## has been used in the current statement.
    std::size_t spent_ = 0;
};

} // namespace kernelscope::flow
