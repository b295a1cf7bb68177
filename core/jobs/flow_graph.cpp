#include "jobs/flow_graph.hpp"

#include "jobs/flow_text.hpp"

#include <numeric>

namespace kernelscope::flow {
namespace {

// Beyond either limit, require() throws Unreadable, which means that the analysis gives up on the source.
constexpr std::size_t maxNodes = 1'000'000;
constexpr std::size_t maxSolverSteps = 2'000'000;

} // namespace

Node Graph::add() {
    require(nodes_.size() < maxNodes);
    nodes_.emplace_back();
    return static_cast<Node>(nodes_.size() - 1);
}

Node Graph::addressOf(Node place) {
    const Node pointer = add();
    pointAt(pointer, place);
    return pointer;
}

Node Graph::either(Node first, Node second) {
    if (first == constant) {
        return second;
    }
    if (second == constant) {
        return first;
    }
    const Node value = add();
    copy(first, value);
    copy(second, value);
    return value;
}

Node Graph::dependentOn(Node first, Node second) {
    if (first == constant && second == constant) {
        return constant;
    }
    const Node value = add();
    influence(first, value);
    influence(second, value);
    return value;
}

void Graph::copy(Node from, Node to) {
    if (from != constant && to != constant) {
        nodes_[from].copies.push_back(to);
        influence(from, to);
    }
}

void Graph::influence(Node from, Node to) {
    if (from != constant && to != constant) {
        dependences_.emplace_back(from, to);
    }
}

void Graph::load(Node pointer, Node to) {
    nodes_[pointer].loads.push_back(to);
}

void Graph::store(Node from, Node pointer) {
    nodes_[pointer].stores.push_back(from);
}

void Graph::steer(Node value) {
    steering_.push_back(value);
}

void Graph::guard(Node value, Node condition) {
    guards_.emplace_back(value, condition);
}

void Graph::expectPointer(Node pointer, Node kernelInputs) {
    expectedPointers_.emplace_back(pointer, kernelInputs);
}

void Graph::pointAt(Node pointer, Node target) {
    require(++steps_ <= maxSolverSteps);
    const std::uint64_t packedPair = std::uint64_t{pointer} << 32 | target;
    if (pointer != constant && knownTargets_.insert(packedPair).second) {
        newTargets_.emplace_back(pointer, target);
    }
}

/// Takes each new pair of a pointer and a target in turn. The pointer's copies get that target too, a load
/// through the pointer becomes a copy from the target, and a store a copy to it. Each may give new pairs.
void Graph::resolvePointers() {
    const auto copyWithTargets = [&](Node from, Node to) {
        require(++steps_ <= maxSolverSteps);
        copy(from, to);
        for (const Node target : nodes_[from].targets) {
            pointAt(to, target);
        }
    };
    while (!newTargets_.empty()) {
        const auto [pointer, target] = newTargets_.back();
        newTargets_.pop_back();
        Links& links = nodes_[pointer];
        links.targets.push_back(target);
        for (const Node to : links.copies) {
            pointAt(to, target);
        }
        for (const Node to : links.loads) {
            copyWithTargets(target, to);
        }
        for (const Node from : links.stores) {
            copyWithTargets(from, target);
        }
    }
}

std::vector<bool> Graph::reachedFrom(std::vector<Node> waiting, Node Pair::* from, Node Pair::* to) const {
    // A counting sort groups the dependences by node. Afterwards, the neighbours of node n lie in
    // `neighbours` from starts[n] up to starts[n + 1].
    std::vector<std::size_t> starts(nodes_.size() + 1);
    for (const Pair& dependence : dependences_) {
        ++starts[dependence.*from];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Node> neighbours(dependences_.size());
    for (const Pair& dependence : dependences_) {
        neighbours[--starts[dependence.*from]] = dependence.*to;
    }
    std::vector<bool> isReached(nodes_.size());
    while (!waiting.empty()) {
        const Node node = waiting.back();
        waiting.pop_back();
        if (!isReached[node]) {
            isReached[node] = true;
            waiting.insert(waiting.end(), neighbours.data() + starts[node],
                           neighbours.data() + starts[node + 1]);
        }
    }
    return isReached;
}

std::vector<Influence> Graph::solve(const std::vector<Node>& inputs) {
    resolvePointers();
    for (const auto& [pointer, kernelInputs] : expectedPointers_) {
        if (nodes_[pointer].targets.empty()) {
            steer(kernelInputs);
        }
    }
    // Following the dependences forwards finds all that depends on an input. That decides which of the
    // conditions from guard() steer.
    const std::vector<bool> dependsOnInput = reachedFrom(inputs, &Pair::first, &Pair::second);
    std::vector<Node> conditions;
    for (const auto& [value, condition] : guards_) {
        conditions.push_back(condition);
        if (dependsOnInput[value]) {
            steer(condition);
        }
    }
    // Following the dependences backwards finds all that a steering value or a condition depends on.
    const std::vector<bool> steers = reachedFrom(steering_, &Pair::second, &Pair::first);
    const std::vector<bool> guards = reachedFrom(conditions, &Pair::second, &Pair::first);
    // An input that neither steers nor guards decides only the results that are computed.
    std::vector<Influence> result;
    result.reserve(inputs.size());
    for (const Node input : inputs) {
        if (steers[input]) {
            result.push_back(Influence::Steers);
        } else if (guards[input]) {
            result.push_back(Influence::Guards);
        } else {
            result.push_back(Influence::Results);
        }
    }
    return result;
}

} // namespace kernelscope::flow
