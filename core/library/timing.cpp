// Implements timeCase() of the installed header: it makes a job, and runs it with a Runner in this process.

#include "base/limits.hpp"
#include "cases/catalogue.hpp"
#include "cases/variant_choice.hpp"
#include "library/bridge.hpp"
#include "measure/runner.hpp"
#include "opencl/opencl_compute_device.hpp"

namespace kscope {
namespace {

namespace inner = kernelscope;

void requireWithinLimits(const Options& options) {
    if (options.size > inner::maxElements || options.samples == 0U || options.samples > inner::maxSamples ||
        options.group == 0U) {
        throw Error(fmt::format("the limits are 2^40 elements, 1 to {} samples, and groups of 1 or more",
                                inner::maxSamples));
    }
}

std::optional<inner::Extent> groupOf(const Options& options) {
    if (!options.group) {
        return std::nullopt;
    }
    return inner::Extent{*options.group};
}

Measurement measure(const inner::Device& device, inner::Workload workload, const Options& options) {
    const inner::CacheState cache = options.hasWarmCache ? inner::CacheState::Warm : inner::CacheState::Cold;
    const inner::Method method{.cache = cache, .samples = options.samples};
    inner::Runner runner(inner::openclBackend(device));
    const inner::Result row = runner.run({.workload = std::move(workload), .method = method});

    std::vector<double> samplesUs;
    if (row.timing) {
        samplesUs = row.timing->samplesUs;
    }
    return {inner::nameOf(row.status), row.message, row.variant, row.medianUs, row.gbPerS, samplesUs};
}

/// A user-defined case is a kernel with the arguments (in, out, n), and one work-item per input element.
inner::UserWorkload workloadOf(const detail::UntypedCase& userCase, const Options& options,
                               const std::shared_ptr<const inner::HostArray>& input,
                               const std::shared_ptr<const inner::HostArray>& answer) {
    constexpr std::uint64_t usualGroup = 256;
    if (options.group > inner::maxElements) {
        throw Error("the limit for a group is 2^40 work-items");
    }
    inner::UserProgram program{.jobName = userCase.name, .source = {userCase.name + ".cl", userCase.source}};
    if (inner::isFloat(answer->type())) {
        program.tolerance = inner::Tolerance{userCase.relativeTolerance};
    }
    inner::UserBuffer out{.title = "buffer of argument 2 (out)",
                          .role = inner::BufferRole::Output,
                          .type = answer->type(),
                          .shape = {answer->size()}};
    // A default Filling means zeros, and no filling means garbage. The input below needs one too, to count as
    // having data, though its values come from `input`.
    if (userCase.startsAtZero) {
        out.filling = inner::Filling();
    }
    const inner::UserBuffer in{.title = "buffer of argument 1 (in)",
                               .type = input->type(),
                               .shape = {input->size()},
                               .filling = inner::Filling()};
    const inner::Numbers count{{static_cast<inner::Number>(options.size)}, inner::ElementType::U64};
    // A workload lists its outputs first, so `out` is buffer 0 and `in` is buffer 1.
    const inner::UserLaunch launch{.kernel = inner::LocatedText{userCase.name},
                                   .grid = {inner::roundUp(options.size, options.group.value_or(usualGroup))},
                                   .group = groupOf(options),
                                   .arguments = {{inner::BufferUse{1}}, {inner::BufferUse{0}}, {count}}};
    return {.program = std::make_shared<inner::UserProgram>(std::move(program)),
            .size = options.size,
            .type = input->type(),
            .buffers = {out, in},
            .arrays = {{.expected = answer}, {.values = input}},
            .launches = {launch},
            .bytes = in.bytes() + out.bytes()};
}

} // namespace

Measurement timeCase(const Device& device, const std::string& name, const Options& options) {
    return detail::withPublicErrors([&] {
        requireWithinLimits(options);
        const inner::BuiltInCase& builtInCase = inner::findCase(name);
        inner::ElementType type = builtInCase.facts().defaultType;
        if (!options.type.empty()) {
            type = inner::parseBuiltInType(options.type);
        }
        std::string wanted = inner::automaticVariant;
        if (!options.variant.empty()) {
            wanted = inner::lowerCase(options.variant);
        }
        const std::vector<std::string> variants =
            inner::variantsByCase({builtInCase.name()}, {wanted}).front().variants;
        if (variants.size() != 1) {
            throw Error("name one variant");
        }
        const inner::Device& chosen = detail::DeviceState::unwrap(device);
        inner::BuiltInWorkload workload = inner::workloadFor(
            {builtInCase.name(), type, options.size, {}, builtInCase.resolveParameters({}, type, {})},
            variants.front(), chosen.info());
        workload.dispatch.group = groupOf(options);
        return measure(chosen, workload, options);
    });
}

Measurement detail::timeCase(const Device& device, const UntypedCase& userCase, const Options& options) {
    return withPublicErrors([&] {
        requireWithinLimits(options);
        const auto type = inner::parseEnum<inner::ElementType>(userCase.inputType);
        if (options.size == 0 ||
            options.size * inner::byteSize(type) > DeviceState::unwrap(device).info().maxBufferBytes) {
            return Measurement{inner::nameOf(inner::Status::Unsupported),
                               "the input must have an element, and fit one buffer of the device"};
        }
        const auto input = std::make_shared<inner::HostArray>(
            inner::generateValues(type, options.size, {}, inner::defaultValueRange));
        const auto answer = std::make_shared<inner::HostArray>(
            inner::ArrayView{inner::parseEnum<inner::ElementType>(userCase.outputType),
                             userCase.reference(input->view().bytes)});
        if (answer->size() == 0) {
            throw Error("the reference gave no element");
        }
        return measure(DeviceState::unwrap(device), workloadOf(userCase, options, input, answer), options);
    });
}

} // namespace kscope
