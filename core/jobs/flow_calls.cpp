// Reader's part for calls, and what OpenCL C's built-in functions do with their arguments. Reader computes no
// values, but builds a graph of which values in a kernel depend on which.
//
// A Node stands for a value, and `constant` for any value that depends on nothing. control() is the node that
// decides whether the current statement runs. A value steers if it decides an address or a loop's length.
// graph_.steer() records only that, while Reader's own steer() also records the conditions under which the
// value is used. dereference() gives the place that a pointer leads to; valueOf() reads such a place, and
// assign() writes it. graph_.copy(a, b) and graph_.influence(a, b) both make b depend on a, but only copy()
// also lets b point where a does.
#include "base/text.hpp"
#include "jobs/flow_reader.hpp"

#include <algorithm>

namespace kernelscope::flow {
namespace {

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool hasPart(std::string_view name, std::string_view part) {
    return name.find(part) != std::string_view::npos;
}

/// Whether the built-in function only computes a result from its arguments' values.
bool isPure(std::string_view name) {
    static const std::vector<std::string> names = split(
        "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi "
        "bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc "
        "exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hadd hypot ilogb isequal isfinite "
        "isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal "
        "isordered isunordered ldexp length lgamma log log10 log1p log2 logb mad mad24 mad_hi mad_sat max "
        "maxmag min minmag mix mul24 mul_hi nan nextafter normalize popcount pow pown powr radians "
        "remainder rhadd rint rootn rotate round rsqrt select sign signbit sin sinh sinpi smoothstep sqrt "
        "step sub_sat tan tanh tanpi tgamma trunc upsample printf mem_fence read_mem_fence "
        "write_mem_fence atomic_work_item_fence __builtin_expect",
        ' ');
    return startsWithAny(name, {"convert_", "as_", "native_", "half_", "fast_", "dot_", "to_global",
                                "to_local", "to_private"}) ||
           std::ranges::find(names, name) != names.end();
}

} // namespace

/// Reads a call such as `f(a, b)`, and returns the node of its result.
Node Reader::call() {
    const std::string_view name = take();
    // A keyword before a bracket looks like a call. Within an expression, it means that the source was
    // misread.
    require(!isAmong(name, {"if", "for", "while", "switch", "return"}));
    expect("(");
    std::vector<Node> arguments;
    if (!accept(")")) {
        do {
            arguments.push_back(valueOf(assignment()));
        } while (accept(","));
        expect(")");
    }
    if (!analysis_.program.functions.contains(name)) {
        return builtIn(name, arguments);
    }
    // The callee is read once for each call site, and all versions of the calling function share the result.
    CallNodes& callee = calls_[{siteOf(name), arguments.size()}];
    // A new entry has no result node yet.
    if (callee.result == constant) {
        callee = Reader(analysis_).readFunction(name, arguments.size());
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        graph_.copy(arguments[index], callee.arguments[index]);
    }
    graph_.influence(control(), callee.control);
    return callee.result;
}

/// A value that may be any of these.
Node Reader::eitherOf(std::span<const Node> values) {
    Node all = constant;
    for (const Node value : values) {
        all = graph_.either(all, value);
    }
    return all;
}

/// Handles a value that goes to unknown code. The value, all that it points to, and the current conditions
/// steer: they count as deciding an address or a loop. Returns a node for what that code may give back.
Node Reader::passToUnknownCode(Node value) {
    const Node reached = graph_.add();
    graph_.copy(value, reached);
    // Loading a node through itself follows pointers to any depth.
    graph_.load(reached, reached);
    graph_.steer(reached);
    graph_.steer(control());
    return reached;
}

/// The result of a function that the sources do not define. One that is not known here counts as unknown
/// code.
Node Reader::builtIn(std::string_view name, const std::vector<Node>& arguments) {
    if (startsWithAny(name, {"get_global_", "get_local_", "get_group_", "get_num_", "get_sub_group_",
                             "get_max_sub_group_", "get_enqueued_", "get_work_dim", "get_image_"})) {
        // Unlike eitherOf() alone, this gives a value that is no pointer, even if an argument is an image.
        return graph_.dependentOn(eitherOf(arguments), constant);
    }
    if (isPure(name)) {
        return eitherOf(arguments);
    }
    if (name == "barrier" || name == "wait_group_events") {
        // All work-items of a group must arrive here, so the conditions around the call steer.
        graph_.steer(control());
        return constant;
    }
    if (arguments.empty()) {
        return passToUnknownCode(constant);
    }
    if (startsWithAny(name, {"sub_group_", "work_group_", "intel_sub_group_shuffle"})) {
        return groupBuiltIn(name, arguments);
    }
    if (startsWithAny(name, {"atomic_", "atom_"})) {
        return atomic(name, arguments);
    }
    if (name == "shuffle" || name == "shuffle2") {
        // The last argument is the mask, whose values are indexes into the vectors.
        steer(arguments.back());
        return eitherOf(arguments);
    }
    if (const std::optional<Node> result = memoryBuiltIn(name, arguments)) {
        return *result;
    }
    return passToUnknownCode(eitherOf(arguments));
}

/// The result of a built-in function that reads or writes through an argument. Empty for any other function.
/// Pointers need no steer() here, since dereference() makes them steer.
std::optional<Node> Reader::memoryBuiltIn(std::string_view name, const std::vector<Node>& arguments) {
    const std::span<const Node> all(arguments);
    // These take the image or the pointer first, and then what says where or how much to read.
    if (startsWithAny(name, {"read_image", "prefetch", "__builtin_prefetch", "__builtin_nontemporal_load"})) {
        steer(eitherOf(all.subspan(1)));
        return valueOf(dereference(all[0], /*rank=*/0));
    }
    if (all.size() < 2) {
        return std::nullopt;
    }
    // vloadN(offset, pointer)
    if (name.starts_with("vload")) {
        steer(all[0]);
        return valueOf(dereference(all[1], /*rank=*/0));
    }
    // vstoreN(value, offset, pointer), or the same without an offset
    if (name.starts_with("vstore") || name == "__builtin_nontemporal_store") {
        steer(eitherOf(all.subspan(1)));
        assign(dereference(all.back(), /*rank=*/0), all[0]);
        return constant;
    }
    // write_image(image, coordinates, value)
    if (name.starts_with("write_image")) {
        steer(eitherOf(all.first(all.size() - 1)));
        assign(dereference(all[0], /*rank=*/0), all.back());
        return constant;
    }
    // These start with (destination, source, count). All work-items must arrive, as at a barrier.
    if (name == "async_work_group_copy" || name == "async_work_group_strided_copy") {
        graph_.steer(control());
        steer(eitherOf(all));
        assign(dereference(all[0], /*rank=*/0), valueOf(dereference(all[1], /*rank=*/0)));
        return constant;
    }
    // These store a second result through their last argument.
    if (isAmong(name, {"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"})) {
        const Node result = eitherOf(all.first(all.size() - 1));
        assign(dereference(all.back(), /*rank=*/0), result);
        return result;
    }
    return std::nullopt;
}

/// The result of a function that the work-items of a group or a sub-group call together.
Node Reader::groupBuiltIn(std::string_view name, const std::vector<Node>& arguments) {
    // Block reads and writes, and pipes, access memory in ways that are not modelled here.
    if (hasPart(name, "block_") || hasPart(name, "pipe")) {
        return passToUnknownCode(eitherOf(arguments));
    }
    // All work-items must arrive, as at a barrier. The first argument is a value, and in some of Intel's
    // shuffles the second is too. Any later argument names a lane, and so steers.
    graph_.steer(control());
    const bool hasTwoValues = name.starts_with("intel_") && arguments.size() == 3;
    steer(eitherOf(std::span(arguments).subspan(hasTwoValues ? 2 : 1)));
    return eitherOf(arguments);
}

/// The result of an atomic function. Its first argument points to the place that it works on, and most such
/// functions return the value that was there before.
Node Reader::atomic(std::string_view name, const std::vector<Node>& arguments) {
    const Operand place = dereference(arguments[0], /*rank=*/0);
    const Node old = valueOf(place);
    // The arguments are the place, a pointer to the expected value, and the new value. On failure, the
    // expected value is overwritten with the old one.
    if (hasPart(name, "compare_exchange") && arguments.size() > 2) {
        const Operand expected = dereference(arguments[1], /*rank=*/0);
        const Node succeeds = graph_.either(old, valueOf(expected));
        assign(expected, old);
        assign(place, graph_.either(succeeds, arguments[2]));
        return succeeds;
    }
    if (!name.starts_with("atomic_load")) {
        assign(place, eitherOf(std::span(arguments).subspan(1)));
    }
    return old;
}

} // namespace kernelscope::flow
