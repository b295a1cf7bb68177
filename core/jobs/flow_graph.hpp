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
    Node addressOf(Node place);
    /// A value that may be either of the two, or point where either does.
    Node either(Node first, Node second);
    /// A value that depends on both and is no pointer.
    Node mixed(Node first, Node second);

    void copy(Node from, Node to);
    /// As copy(), but `to` does not come to point where `from` does.
    void influence(Node from, Node to);
    void load(Node pointer, Node to);
    void store(Node from, Node pointer);

    /// The value decides an address or a loop.
    void steer(Node value);
    /// If `value` depends on an input, `guard` steers: it may be all that keeps a bad index from being used.
    void guard(Node value, Node guard);
    /// If `pointer` turns out to point nowhere, its type was misread, and `doubted` steers.
    void expectPointer(Node pointer, Node doubted);

    /// For each input, the most that depends on it. Throws Unreadable if that takes too long.
    std::vector<Influence> solve(const std::vector<Node>& inputs);

private:
    using Pair = std::pair<Node, Node>;
    struct Links {
        std::vector<Node> targets;
        std::vector<Node> copies;
        std::vector<Node> loads;
        std::vector<Node> stores;
    };

    void pointAt(Node pointer, Node target);
    void resolvePointers();
    [[nodiscard]] std::vector<bool> reachedFrom(std::vector<Node> open, Node Pair::* from,
                                                Node Pair::* to) const;

    std::vector<Links> nodes_{1};
    std::vector<Pair> dependences_;
    std::vector<Pair> guards_;
    std::vector<Pair> expectedPointers_;
    std::vector<Node> steering_;
    std::unordered_set<std::uint64_t> knownTargets_;
    std::vector<Pair> newTargets_;
    std::size_t steps_ = 0;
};

} // namespace kernelscope::flow
