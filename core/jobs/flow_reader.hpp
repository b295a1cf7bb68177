#pragma once

#include "jobs/flow_graph.hpp"
#include "jobs/flow_program.hpp"

#include <optional>

// A Node is a value or a place in the Graph of what depends on what. The node `constant` depends on nothing,
// and also stands for "no node". A value "steers" if it decides an address or the length of a loop.

namespace kernelscope::flow {

struct Variable {
    Node node = constant;
    Declarator declarator;
    /// The number of conditions around the declaration. The variable exists only while those hold, so its
    /// value does not depend on them.
    std::size_t depth = 0;
    /// Whether other work-items or functions see it.
    bool isShared = false;
};

/// What the readers of all functions share.
struct Analysis {
    explicit Analysis(const Program& read) : program(read) {}

    const Program& program;
    Graph graph;
    std::map<std::string_view, Variable> globals;
    /// Depends on all that the current kernel can read. If the kernel is not understood, this node is made to
    /// steer (to decide an address or a loop), so all those buffers count as steering.
    Node kernelInputs = constant;
    std::size_t steps = 0;   ///< The work so far, which is limited.
    std::size_t nesting = 0; ///< The current depth of recursion, which is limited too.
};

/// The nodes through which a caller reaches a function. Each call has its own, so that a helper may serve
/// both indexes and values.
struct CallNodes {
    std::vector<Node> arguments;
    /// Decides whether the call happens.
    Node control = constant;
    Node result = constant;
};

/// Parses one function for one call, by recursive descent, and adds its dependences to the graph. A function
/// has a "version" for each overload, each branch of an #if and each way to expand its macros. The versions
/// share their nodes. Throws Unreadable.
class Reader {
public:
    explicit Reader(Analysis& analysis) : analysis_(analysis), graph_(analysis.graph) {}

    void readGlobal(TextView declaration);
    CallNodes readFunction(std::string_view name, std::size_t argumentCount);

private:
    /// An expression's value, or the place that holds it.
    struct Operand {
        enum class Kind : std::uint8_t { Value, Variable, Memory };
        /// For memory, this is the address.
        Node node = constant;
        /// How many subscripts it takes to reach memory: 2 for an array a[2][3], and 0 for a plain pointer.
        std::size_t rank = 0;
        Kind kind = Kind::Value;
        Variable variable;
    };
    /// The condition of an if, a loop or the like around the current statement.
    struct Condition {
        /// This condition alone.
        Node own;
        /// Depends on this condition and on all around it.
        Node all;
    };
    /// A loop or a switch.
    struct Breakable {
        /// The number of conditions around it.
        std::size_t depth;
        /// Decides whether it is left early, by a break or a return. For a switch, it depends on the selector
        /// too.
        Node left;
        /// Decides whether a continue skips the rest of an iteration. For a switch, it is `constant`.
        Node skipped = constant;
    };
    /// Limits the depth of recursion for as long as it lives.
    class NestingGuard {
    public:
        explicit NestingGuard(Analysis& analysis);
        NestingGuard(const NestingGuard&) = delete;
        NestingGuard& operator=(const NestingGuard&) = delete;
        ~NestingGuard() { --analysis_.nesting; }

    private:
        Analysis& analysis_;
    };
    /// Names a place in the source in the same way for all versions of a function: the statement's number, a
    /// word, and how often the statement has had that word before.
    using Site = std::tuple<std::uint32_t, std::string_view, std::size_t>;

    // Methods that are named after a part of C's grammar read that part, and move `at_` past it.

    // Defined in flow_reader.cpp.
    void spend(std::size_t steps);
    [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const;
    std::string_view take();
    bool accept(std::string_view token);
    void expect(std::string_view token);
    void skipPast(std::string_view token);
    TextView peekInsideBrackets();
    Site siteOf(std::string_view what);
    Node nodeAt(std::string_view what);
    void enterCondition(Node condition);
    [[nodiscard]] Node enclosingConditions() const;
    Node control();
    Node conditionsFrom(std::size_t depth);
    void steer(Node value);
    [[nodiscard]] const Variable* find(std::string_view name) const;
    [[nodiscard]] bool isType(std::string_view word) const;
    Variable declare(const Declarator& declarator, bool isShared);
    std::size_t openScope();
    void closeScope(std::size_t outerScope);
    [[nodiscard]] bool isAtDeclaration() const;
    void declaration();
    void readVersion(const Program::Function& function, const std::vector<TextView>& parameters);

    // Defined in flow_statements.cpp.
    void statement();
    void block();
    void simpleStatement();
    void ifStatement();
    void switchStatement();
    void loop();
    void loopBody(Node skipped);
    TextView forLoop(Node condition, const Breakable& nodes);
    void jump();
    void assembly();

    // Defined in flow_expressions.cpp.
    Node valueOf(const Operand& operand);
    void assign(const Operand& place, Node value);
    Operand dereference(Node pointer, std::size_t rank);
    Node addressOf(const Operand& operand);
    Operand expression();
    Operand assignment();
    Operand conditional();
    Operand binary(int lowestPrecedence);
    Operand unary();
    [[nodiscard]] bool isAtCast() const;
    Operand postfix(Operand operand);
    Operand member(const Operand& object);
    Operand primary();
    Node initialiser();

    // Defined in flow_calls.cpp.
    Node call();
    Node builtIn(std::string_view name, const std::vector<Node>& arguments);
    std::optional<Node> memoryBuiltIn(std::string_view name, const std::vector<Node>& arguments);
    Node groupBuiltIn(std::string_view name, const std::vector<Node>& arguments);
    Node atomic(std::string_view name, const std::vector<Node>& arguments);
    Node eitherOf(std::span<const Node> values);
    Node passToUnknownCode(Node value);

    Analysis& analysis_;
    Graph& graph_;
    CallNodes call_;
    TextView text_;
    std::size_t at_ = 0; ///< The position of the next token in `text_`.
    std::map<std::string_view, Variable> variables_;
    /// The names in scope in the order of their declarations, each with the variable that it hides.
    std::vector<std::pair<std::string_view, std::optional<Variable>>> declared_;
    /// The position in `declared_` at which the innermost scope starts.
    std::size_t firstInScope_ = 0;
    std::vector<Condition> conditions_; ///< Around the current statement, the outermost first.
    std::vector<Breakable> breakables_; ///< Around the current statement, the outermost first.
    /// Decides whether the function has returned by now.
    Node returned_ = constant;
    bool hasVersions_ = false;
    bool hasGoto_ = false;
    /// How often each statement has had each word, in the version that is being read.
    std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> siteCounts_;
    /// The nodes that the versions share.
    std::map<Site, Node> nodes_;
    /// The functions that this one calls, by the site and the number of arguments.
    std::map<std::pair<Site, std::size_t>, CallNodes> calls_;
};

} // namespace kernelscope::flow
