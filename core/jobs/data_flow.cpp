// Finds out what the values of each buffer may decide, so that validation knows which buffers it can safely
// fill with other values. A buffer "steers" if its values can reach an address or the condition of a loop.
//
// The analysis has three stages. Program expands the macros and cuts the sources into functions. A Reader
// parses each kernel, and records in a Graph which values depend on which, with a Node for each value. The
// Graph then finds the buffers that steer. An Analysis holds the program and the graph. Each stage throws
// Unreadable, mostly through require(), for source that it does not understand.
#include "jobs/data_flow.hpp"

#include "base/tokens.hpp"
#include "jobs/flow_reader.hpp"

#include <algorithm>

namespace kernelscope::flow {
namespace {

/// Adds the variables that are declared outside all functions to the graph, and to `analysis.globals`.
void addGlobals(Analysis& analysis) {
    for (const Text& declaration : analysis.program.globals) {
        try {
            Reader(analysis).readGlobal(declaration);
        } catch (const Unreadable&) {
            // Usually the declaration is a prototype. If it is a variable, any function that writes or
            // indexes that variable is unreadable too, so skipping the declaration is safe.
            continue;
        }
    }
}

/// For each of the kernel's parameters, whether it is a pointer.
std::vector<bool> whichArePointers(const Program& program, const KernelCall& call) {
    std::vector<bool> isPointer(call.buffers.size());
    for (const Program::Function& function : program.functions.at(call.kernel)) {
        const std::vector<TextView> parameters = splitAt(function.parameters, ",");
        for (std::size_t index = 0; index < std::min(parameters.size(), isPointer.size()); ++index) {
            for (const Token& token : parameters[index]) {
                if (token.text == "*" || token.text == "[" || program.pointerTypes.contains(token.text)) {
                    isPointer[index] = true;
                }
            }
        }
    }
    return isPointer;
}

/// Adds one launch to the graph. `buffers` has the node of each of the job's buffers, and `globals` is a node
/// that depends on all global variables. If the kernel is unreadable, its buffers and those variables steer.
void addCall(Analysis& analysis, const KernelCall& call, const std::vector<Node>& buffers, Node globals) {
    Graph& graph = analysis.graph;
    // This node depends on all that the kernel can read, so if it steers, all of that does. The graph's edges
    // are written (from, to). copy() is an assignment, and influence() passes on the value but no pointer.
    analysis.kernelInputs = graph.add();
    graph.influence(globals, analysis.kernelInputs);
    for (const std::optional<std::size_t>& buffer : call.buffers) {
        if (buffer) {
            // require() throws Unreadable. Outside the try block below, that makes every buffer steer.
            require(*buffer < buffers.size());
            graph.influence(buffers[*buffer], analysis.kernelInputs);
        }
    }
    try {
        require(analysis.program.functions.contains(call.kernel));
        const CallNodes kernel = Reader(analysis).readFunction(call.kernel, call.buffers.size());
        const std::vector<bool> isPointer = whichArePointers(analysis.program, call);
        for (std::size_t index = 0; index < call.buffers.size(); ++index) {
            if (const std::optional<std::size_t>& buffer = call.buffers[index]) {
                graph.copy(graph.addressOf(buffers[*buffer]), kernel.arguments[index]);
            } else if (isPointer[index]) {
                // A pointer that gets no buffer, such as one to local memory, points to a node of its own.
                graph.copy(graph.addressOf(graph.add()), kernel.arguments[index]);
            }
        }
    } catch (const Unreadable&) {
        graph.steer(analysis.kernelInputs);
    }
}

std::vector<Influence> findInfluence(const Program& program, std::span<const KernelCall> calls,
                                     std::size_t bufferCount, std::span<const std::size_t> loopFlags) {
    Analysis analysis(program);
    std::vector<Node> buffers(bufferCount);
    for (Node& buffer : buffers) {
        buffer = analysis.graph.add();
    }
    addGlobals(analysis);
    // This node depends on every global variable, and on all that they point to.
    const Node globals = analysis.graph.add();
    for (const auto& [name, variable] : analysis.globals) {
        analysis.graph.copy(variable.node, globals);
    }
    // Loading a node through itself follows pointers to any depth.
    analysis.graph.load(globals, globals);
    // Launches with the same kernel and buffers are read only once.
    std::set<std::pair<std::string, std::vector<std::optional<std::size_t>>>> added;
    for (const KernelCall& call : calls) {
        if (added.emplace(call.kernel, call.buffers).second) {
            addCall(analysis, call, buffers, globals);
        }
    }
    for (const std::size_t flag : loopFlags) {
        analysis.graph.steer(buffers.at(flag));
    }
    return analysis.graph.solve(buffers);
}

/// The tokens of a kernel, and of the functions and macros that it reaches. A name may have several
/// definitions, as in the branches of an #if, and all of them count.
std::set<std::string_view> wordsReachedFrom(const Program& program, std::string_view kernel) {
    require(program.functions.contains(kernel));
    std::set<std::string_view> words{kernel};
    // The functions' tokens have their macros expanded already, so each function has a set of the macros that
    // went into it. Definitions may share one such set.
    std::set<const std::set<std::string_view>*> macroSets;
    std::vector<std::string_view> waiting{kernel};
    while (!waiting.empty()) {
        const std::vector<Program::Function>& versions = program.functions.at(waiting.back());
        waiting.pop_back();
        const auto add = [&](const Token& token) {
            if (words.insert(token.text).second && program.functions.contains(token.text)) {
                waiting.push_back(token.text);
            }
        };
        for (const Program::Function& function : versions) {
            for (const Token& token : function.parameters) {
                add(token);
            }
            for (const Token& token : function.body) {
                add(token);
            }
            macroSets.insert(function.macrosUsed.get());
        }
    }
    std::set<std::string_view> macros;
    for (const std::set<std::string_view>* used : macroSets) {
        macros.insert(used->begin(), used->end());
    }
    for (const std::string_view macro : macros) {
        words.insert(macro);
        program.macros.addWordsOf(macro, words);
    }
    return words;
}

} // namespace
} // namespace kernelscope::flow

namespace kernelscope {

std::vector<Influence> influenceOfBuffers(std::span<const std::string> sources,
                                          std::span<const KernelCall> calls, std::size_t bufferCount,
                                          std::span<const std::size_t> loopFlags) {
    try {
        return flow::findInfluence(flow::Program(sources), calls, bufferCount, loopFlags);
    } catch (const flow::Unreadable&) {
        std::vector all(bufferCount, Influence::Steers);
        return all;
    }
}

std::set<std::string> namesUsedBy(std::span<const std::string> sources, const std::string& kernel) {
    std::set<std::string> names;
    const auto add = [&](std::string_view word) {
        if (isIdentifier(word)) {
            names.emplace(word);
        }
    };
    try {
        const flow::Program program(sources);
        for (const std::string_view word : flow::wordsReachedFrom(program, kernel)) {
            add(word);
        }
    } catch (const flow::Unreadable&) {
        for (const std::string& source : sources) {
            for (const std::string_view token : tokensOf(source)) {
                add(token);
            }
        }
    }
    return names;
}

} // namespace kernelscope
