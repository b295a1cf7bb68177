#pragma once

#include "jobs/flow_macros.hpp"

#include <memory>

namespace kernelscope::flow {

/// All sources with their macros expanded, cut into functions and other declarations.
class Program {
public:
    struct Function {
        Text parameters;
        Text body;
        std::shared_ptr<const std::set<std::string_view>> macrosUsed;
    };

    /// The sources must outlive the program. Throws Unreadable.
    explicit Program(std::span<const std::string> sources);

    Macros macros;
    /// A function has a definition for each overload, each branch of an #if, and each way to expand it.
    std::map<std::string_view, std::vector<Function>> functions;
    /// The declarations outside all functions.
    std::vector<Text> globals;
    std::set<std::string_view> types;        ///< The names that a typedef gives.
    std::set<std::string_view> pointerTypes; ///< Those of them that are pointers.
    /// For each name of a field, the numbers of array dimensions that it has in any struct or union.
    std::map<std::string_view, std::set<std::size_t>> fieldRanks;

private:
    /// Expands one source statement by statement, and adds each declaration once it is complete.
    void addSource(TextView text);
    void addVersions(const std::vector<std::vector<Text>>& statements, std::set<std::string_view> used);
    /// Adds one expanded declaration to `globals` or `functions`. `used` are the macros that went into it.
    void addDeclaration(TextView text, const std::shared_ptr<const std::set<std::string_view>>& used);
    /// Notes the typedefs, and the fields of structs and unions, anywhere in the text.
    void addTypes(TextView text);
    void addTypedef(TextView text);
    void addFields(TextView text);

    std::uint32_t statements_ = 0; ///< The number of the latest statement, for Token::statement.
};

/// What a declaration such as `global const float* rows[4]` says of one name.
struct Declarator {
    std::string_view name;
    /// How many subscripts it takes to reach memory, as far as brackets tell: 2 for a[2][3] and for (*a)[3].
    std::size_t rank = 0;
    bool isArray = false;
    bool hasStar = false;
};

/// Reads a declaration of one name, up to its initialiser. It also takes the type in a cast, and then the
/// name in the result means nothing.
Declarator declaratorOf(TextView text);

} // namespace kernelscope::flow
