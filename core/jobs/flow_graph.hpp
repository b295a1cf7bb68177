#pragma once

#include "model/influence.hpp"

#include <cstdint>
#include <unordered_set>
#include <vector>

namespace kernelscope::flow {

/// A variable, an array, a buffer, or the value of an expression or condition.
using Node = std::uint32_t;
/// The value that depends on nothing and points nowhere.
constexpr Node constant = 0;

/// Records which values depend on which, regardless of the order of statements. An array or a struct is one
/// node. Pointers are resolved by Andersen's points-to analysis.
class Graph {
public:
    Node add();
    /// A new value that points to `place`.
    Node addressOf(Node place);
    /// A value that may be either of the two, or point where either does.
    Node either(Node first, Node second);
    /// A value that depends on both and is no pointer.
    Node mixed(Node first, Node second);

    /// `to = from`.
    void copy(Node from, Node to);
    /// As copy(), but `to` does not come to point where `from` does.
    void influence(Node from, Node to);
    /// `to = *pointer`.
    void load(Node pointer, Node to);
    /// `*pointer = from`.
    void store(Node from, Node pointer);

    /// The value decides an address or a loop.
    void steer(Node value);
    /// If `value` depends on an input, `guard` steers: it may be all that keeps a bad index from being used.
    void guard(Node value, Node guard);
    /// If `pointer` turns out to point nowhere, its type was misread, and `doubted` steers.
    void expectPointer(Node pointer, Node doubted);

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

    void pointAt(Node pointer, Node target);
    void resolvePointers();
    /// For each node, whether a chain of dependences leads to it from one in `open`. `from` and `to` give the
    /// direction in which each dependence is followed.
    [[nodiscard]] std::vector<bool> reachedFrom(std::vector<Node> open, Node Pair::* from,
                                                Node Pair::* to) const;

    std::vector<Links> nodes_{1};
    std::vector<Pair> dependences_; ///< The second depends on the first.
    std::vector<Pair> guards_;
    std::vector<Pair> expectedPointers_;
    std::vector<Node> steering_;
    std::unordered_set<std::uint64_t> knownTargets_; ///< Each pointer and its target, packed into one number.
    std::vector<Pair> newTargets_;                   ///< Those of them that have not been passed on yet.
    std::size_t steps_ = 0;
};

} // namespace kernelscope::flow
