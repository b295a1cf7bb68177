#include "cases/catalogue.hpp"
#include "library/bridge.hpp"
#include "measure/runner.hpp"
#include "runs/expansion.hpp"

namespace kscope {
namespace {

namespace inner = kernelscope;

inner::Sweep sweepOf(const Options& options) {
    if (options.size > inner::maxElements || options.samples == 0U || options.samples > inner::maxSamples ||
        options.group == 0U) {
        throw Error(fmt::format("the limits are 2^40 elements, 1 to {} samples, and groups of 1 or more",
                                inner::maxSamples));
    }
    return {.sizes = {options.size},
            .method = {.cache = options.hasWarmCache ? inner::CacheState::Warm : inner::CacheState::Cold,
                       .samples = options.samples}};
}

Measurement measure(const inner::Device& device, const inner::Sweep& sweep) {
    const std::vector<inner::Job> jobs = inner::expandSweep(sweep, {&device.info(), 1}).front().jobs;
    if (jobs.size() != 1) {
        throw Error("name one variant");
    }
    const inner::Result row = inner::Runner(device).run(jobs.front());
    return {inner::nameOf(row.status),
            row.message,
            row.variant,
            row.medianUs,
            row.gbPerS,
            row.timing ? row.timing->samplesUs : std::vector<double>()};
}

/// An own case runs as the job file that says the same.
inner::JobFile jobFileOf(const detail::UntypedCase& own, const Options& options, inner::ArrayView input,
                         inner::ArrayView answer) {
    using enum inner::ArgumentKind;
    constexpr std::uint64_t usualGroup = 256;
    const auto number = [](std::uint64_t value) { return inner::LocatedText{fmt::to_string(value)}; };
    return {.name = own.name,
            .kernel = {own.name},
            .grid = {number(inner::roundUp(options.size, options.group.value_or(usualGroup)))},
            .group = options.group ? std::vector{number(*options.group)} : std::vector<inner::LocatedText>(),
            .bytes = number(input.bytes.size() + answer.bytes.size()),
            .arguments = {{.name = "in", .kind = Input, .type = input.type, .file = {"the input"}},
                          {.name = "out",
                           .kind = own.startsAtZero ? InPlace : Output,
                           .type = answer.type,
                           .data = {inner::zeroData},
                           .expect = {"the reference"}},
                          {.name = "n", .kind = Scalar, .type = inner::ElementType::U64, .amount = {"n"}}},
            .tolerance = inner::Tolerance{own.relativeTolerance}};
}

} // namespace

Measurement timeCase(const Device& device, const std::string& name, const Options& options) {
    return detail::translated([&] {
        inner::Sweep sweep = sweepOf(options);
        sweep.cases = {inner::findCase(name).name()};
        if (!options.variant.empty()) {
            sweep.variants = {inner::lowerCase(options.variant)};
        }
        if (!options.type.empty()) {
            sweep.types = {inner::parseEnum<inner::ElementType>(options.type)};
        }
        if (options.group) {
            sweep.groups = {{*options.group}};
        }
        return measure(detail::DeviceState::unwrap(device), sweep);
    });
}

Measurement detail::timeCase(const Device& device, const UntypedCase& own, const Options& options) {
    return translated([&] {
        inner::Sweep sweep = sweepOf(options);
        const auto type = inner::parseEnum<inner::ElementType>(own.inputType);
        if (options.size == 0 ||
            options.size * inner::byteSize(type) > DeviceState::unwrap(device).info().maxBufferBytes) {
            return Measurement{inner::nameOf(inner::Status::Unsupported),
                               "the input must have an element, and fit one buffer of the device"};
        }
        const auto input = std::make_shared<inner::HostArray>(
            inner::generateValues(type, options.size, {}, inner::defaultValueRange));
        const auto answer = std::make_shared<inner::HostArray>(inner::ArrayView{
            inner::parseEnum<inner::ElementType>(own.outputType), own.reference(input->view().bytes)});
        if (answer->size() == 0) {
            throw Error("the reference gave no element");
        }
        sweep.source =
            std::make_shared<inner::CustomSource>(inner::CustomSource{own.name + ".cl", own.source});
        sweep.jobFile =
            std::make_shared<inner::JobFile>(jobFileOf(own, options, input->view(), answer->view()));
        sweep.jobArrays = {input, nullptr, nullptr, answer, nullptr, nullptr};
        return measure(DeviceState::unwrap(device), sweep);
    });
}

} // namespace kscope
