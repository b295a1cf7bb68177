#pragma once

#include "jobs/flow_graph.hpp"
#include "jobs/flow_program.hpp"

#include <optional>

namespace kernelscope::flow {

struct Variable {
    Node node = constant;
    Declarator declarator;
    /// The number of conditions around the declaration. These cannot change what the variable holds.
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
    /// Depends on all that the current kernel can read. It is made to steer if the kernel is not understood.
    Node doubted = constant;
    std::size_t steps = 0;
    std::size_t nesting = 0;
};

/// The nodes through which a caller reaches a function. Each call has its own, so that a helper may serve
/// both indexes and values.
struct Call {
    std::vector<Node> arguments;
    /// Decides whether the call happens.
    Node control = constant;
    Node result = constant;
};

/// Parses one function for one call, by recursive descent, and adds its dependences to the graph. A function
/// with several definitions in Program::functions has several versions, which share their nodes. Throws
/// Unreadable.
class Reader {
public:
    explicit Reader(Analysis& analysis) : analysis_(analysis), graph_(analysis.graph) {}

    void readGlobal(TextView declaration);
    Call readFunction(std::string_view name, std::size_t argumentCount);

private:
    /// An expression's value, or the place that holds it.
    struct Operand {
        enum class Kind : std::uint8_t { Value, Variable, Memory };
        /// For memory, this is the address.
        Node node = constant;
        std::size_t rank = 0; ///< As in Declarator.
        Kind kind = Kind::Value;
        Variable variable;
    };
    struct Condition {
        Node own;
        /// Depends on this condition and on all around it.
        Node all;
    };
    /// A loop or a switch.
    struct Breakable {
        /// The number of conditions around it.
        std::size_t depth;
        /// Decides whether it is left early.
        Node left;
        /// Decides whether the rest of an iteration is skipped. A switch has none.
        Node skipped = constant;
    };
    /// Limits the depth of recursion for as long as it lives.
    class Nested {
    public:
        explicit Nested(Analysis& analysis);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { --analysis_.nesting; }

    private:
        Analysis& analysis_;
    };
    /// Names a place in the source in the same way for all versions of a function: the statement's number, a
    /// word, and how often the statement has had that word before.
    using Site = std::tuple<std::uint32_t, std::string_view, std::size_t>;

    // flow_reader.cpp
    void spend(std::size_t steps);
    [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const;
    std::string_view take();
    bool accept(std::string_view token);
    void expect(std::string_view token);
    void skipPast(std::string_view token);
    TextView bracketed();
    Site siteOf(std::string_view what);
    Node nodeAt(std::string_view what);
    void enter(Node condition);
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

    // flow_statements.cpp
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

    // flow_expressions.cpp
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

    // flow_calls.cpp
    Node call();
    Node builtIn(std::string_view name, const std::vector<Node>& arguments);
    std::optional<Node> memoryBuiltIn(std::string_view name, const std::vector<Node>& arguments);
    Node groupBuiltIn(std::string_view name, const std::vector<Node>& arguments);
    Node atomic(std::string_view name, const std::vector<Node>& arguments);
    Node combined(std::span<const Node> values);
    Node unknownUse(Node value);

    Analysis& analysis_;
    Graph& graph_;
    Call call_;
    TextView text_;
    std::size_t at_ = 0;
    std::map<std::string_view, Variable> variables_;
    /// The names in scope in the order of their declarations, each with the variable that it hides.
    std::vector<std::pair<std::string_view, std::optional<Variable>>> declared_;
    /// The position in `declared_` at which the innermost scope starts.
    std::size_t firstInScope_ = 0;
    std::vector<Condition> conditions_;
    std::vector<Breakable> breakables_;
    /// Decides whether the function has returned by now.
    Node returned_ = constant;
    bool hasVersions_ = false;
    bool hasGoto_ = false;
    std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> siteCounts_;
    std::map<Site, Node> nodes_;
    std::map<std::pair<Site, std::size_t>, Call> calls_;
};

} // namespace kernelscope::flow
