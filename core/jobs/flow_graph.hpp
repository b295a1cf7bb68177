#pragma once

#include "model/influence.hpp"

#include <cstdint>
#include <unordered_set>
#include <vector>

namespace kernelscope::flow {

/// A variable, an array, a buffer, or the value of an expression or condition.
using Node = std::uint32_t;
/// The node of any value that depends on nothing and points nowhere, such as a literal.
constexpr Node constant = 0;

/// Records which values depend on which, regardless of the order of statements. An array or a struct is one
/// node. Pointers are resolved by Andersen's points-to analysis.
class Graph {
public:
    /// A new node that depends on nothing yet.
    Node add();
    /// A new value that points to `place`.
    Node addressOf(Node place);
    /// A value that may be either of the two, or point where either does.
    Node either(Node first, Node second);
    /// A value that depends on both and is no pointer.
    Node dependentOn(Node first, Node second);

    /// `to = from`.
    void copy(Node from, Node to);
    /// As copy(), but `to` does not come to point where `from` does.
    void influence(Node from, Node to);
    /// `to = *pointer`.
    void load(Node pointer, Node to);
    /// `*pointer = from`.
    void store(Node from, Node pointer);

    /// Records that the value "steers": it decides an address or the length of a loop.
    void steer(Node value);
    /// Records that the steering `value` is used only under `condition`. If `value` depends on an input, the
    /// condition steers too, since it may be all that keeps a bad index from being used. Otherwise it only
    /// guards.
    void guard(Node value, Node condition);
    /// Records that `pointer` is dereferenced. If it turns out to point nowhere, the source was misread, and
    /// `kernelInputs` is made to steer.
    void expectPointer(Node pointer, Node kernelInputs);

    /// For each input, the strongest influence that it has. Throws Unreadable if that takes too long.
    std::vector<Influence> solve(const std::vector<Node>& inputs);

private:
    using Pair = std::pair<Node, Node>;
    /// What the points-to analysis knows of one node.
    struct Links {
        std::vector<Node> targets; ///< The places that it may point to.
        std::vector<Node> copies;  ///< The nodes that it is copied to.
        std::vector<Node> loads;   ///< The nodes that are loaded through it.
        std::vector<Node> stores;  ///< The nodes that are stored through it.
    };

    /// Notes that `pointer` may point to `target`. resolvePointers() draws the consequences.
    void pointAt(Node pointer, Node target);
    /// Passes targets on until none is new, and turns each load and store into copies from or to the targets.
    void resolvePointers();
    /// For each node, whether a chain of dependences leads to it from one in `waiting`. `from` and `to` give
    /// the direction in which each dependence is followed.
    [[nodiscard]] std::vector<bool> reachedFrom(std::vector<Node> waiting, Node Pair::* from,
                                                Node Pair::* to) const;

    std::vector<Links> nodes_{1};        ///< It starts with one entry, for `constant`.
    std::vector<Pair> dependences_;      ///< The second depends on the first.
    std::vector<Pair> guards_;           ///< The arguments of each call of guard().
    std::vector<Pair> expectedPointers_; ///< The arguments of each call of expectPointer().
    std::vector<Node> steering_;
    /// Each pair of a pointer and a target, packed into one number.
    std::unordered_set<std::uint64_t> knownTargets_;
    /// The pairs in `knownTargets_` that resolvePointers() has not passed on yet.
    std::vector<Pair> newTargets_;
    std::size_t steps_ = 0;
};

} // namespace kernelscope::flow
