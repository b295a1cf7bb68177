#pragma once

#include "jobs/flow_text.hpp"

#include <deque>
#include <map>
#include <set>
#include <string>

namespace kernelscope::flow {

/// Stands in the text for the `asm` of a PTX shfl or redux instruction whose form is known.
constexpr std::string_view waveAssembly = "@wave";

/// A preprocessor that keeps all branches of each #if, and so all definitions of each macro.
class Macros {
public:
    /// Collects the source's macros, and returns the rest without directives. The source must outlive both.
    Text read(std::string_view source);
    /// Adds "not a macro" to the definitions of a name that is a macro in one branch and a function in
    /// another.
    void allowUnexpanded(std::string_view name);
    /// Expands the statement once for each combination of the definitions that its macros have. Adds the
    /// macros that it meets to `used`.
    std::vector<Text> expansionsOf(TextView statement, std::set<std::string_view>& used);
    /// Adds the tokens of all definitions of the macro to `words`.
    void addWordsOf(std::string_view macro, std::set<std::string_view>& words) const;
    /// Counts tokens against the limit for one program.
    void spend(std::size_t tokens);

private:
    struct Definition {
        bool takesArguments = false;
        bool isVariadic = false;
        std::map<std::string_view, std::size_t> parameters; ///< With their positions.
        Text body;
    };
    struct Macro {
        /// Definitions that differ only in numbers and number types have one shape. The first `shapes.size()`
        /// entries are one of each shape.
        std::deque<Definition> definitions;
        std::set<std::string> shapes;
        bool isExpanding = false;
    };
    /// The definition that a macro has in the current expansion.
    struct Choice {
        const Macro* macro;
        std::size_t definition = 0;
    };

    void define(TextView directive);
    void add(std::string_view name, Definition definition);
    const Definition& choose(const Macro& macro);
    bool chooseNext();
    Text expand(TextView text, std::size_t depth);
    void dropEndsOfMacros(Text& pending);
    Text takeArguments(Text& pending);
    Text substitute(const Definition& definition, TextView arguments, std::size_t depth);
    void append(Text& text, TextView more, bool pastes);

    std::map<std::string_view, Macro> macros_;
    std::vector<Choice> choices_;
    std::set<std::string_view> met_;    ///< The macros in the current statement.
    std::set<std::string> pastedWords_; ///< Owns the tokens that ## has made.
    bool hasPasted_ = false;
    std::size_t spent_ = 0;
};

} // namespace kernelscope::flow
