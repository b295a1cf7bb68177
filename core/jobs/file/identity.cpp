// A Digest is a running hash, to which add() feeds its arguments in order. A workload's identity is stored
// with its results, so the values that are hashed, and their order, must stay as they are.
#include "jobs/file/identity.hpp"

#include "base/digest.hpp"
#include "base/overloaded.hpp"

namespace kernelscope {
namespace {

std::string nameOfType(const std::optional<ElementType>& type) {
    if (!type) {
        return "";
    }
    return nameOf(*type);
}

void addArgument(const UserArgument& argument, Digest& digest) {
    std::visit(Overloaded{[&](const BufferUse& use) { digest.add("buffer", use.buffer, use.offset); },
                          [&](const Numbers& numbers) {
                              digest.add("numbers", nameOfType(numbers.type));
                              for (const Number value : numbers.values) {
                                  // A Number is a long double. It is hashed as the nearest double and the
                                  // rest, which together hold all its digits.
                                  const auto high = static_cast<double>(value);
                                  digest.add(high, static_cast<double>(value - high));
                              }
                          },
                          [&](const ValueBytes& value) { digest.addBytes(value.bytes); },
                          [&](const LocalElements& local) {
                              digest.add("local", local.count, nameOfType(local.type));
                          },
                          [&](NullPointer) { digest.add("null"); },
                          [&](const Sampler& sampler) {
                              digest.add(nameOf(sampler.addressing), sampler.isLinear, sampler.isNormalised);
                          }},
               argument.value);
}

void addLaunch(const UserLaunch& launch, Digest& digest) {
    digest.add(launch.kernel.text, formatExtent(launch.grid), formatExtent(launch.group),
               fmt::join(launch.offset.axes(), " "), launch.repeat,
               fmt::join(launch.swapped.value_or(std::array<std::size_t, 2>()), " "));
    for (const UserArgument& argument : launch.arguments) {
        addArgument(argument, digest);
    }
}

void addBuffer(const UserBuffer& buffer, Digest& digest) {
    digest.add(buffer.name, nameOf(buffer.role), nameOf(buffer.type), fmt::join(buffer.shape, " "));
    if (const auto& filling = buffer.filling) {
        const Interval range = filling->range.value_or(Interval());
        digest.add(filling->kind ? nameOf(*filling->kind) : "", range.low, range.high, filling->seedOffset);
    }
    if (buffer.image) {
        digest.add(buffer.image->channels, buffer.image->isNormalised);
    }
}

} // namespace

std::string identityOf(const UserWorkload& workload, const std::string& digestOfInputs) {
    Digest digest;
    // The point is the workload's value of each size and parameter. It has a refusal if it breaks a
    // constraint.
    digest.add(digestOfInputs, workload.seed, formatParameters(parameterList(workload.point.sizes)),
               formatParameters(parameterList(workload.point.parameters)), workload.refusal.has_value(),
               workload.bytes, workload.flops.value_or(0));
    if (const auto& tolerance = workload.program->tolerance) {
        digest.add(tolerance->relative, tolerance->absolute);
    }
    for (const UserBuffer& buffer : workload.buffers) {
        addBuffer(buffer, digest);
    }
    for (const UserLaunch& launch : workload.launches) {
        addLaunch(launch, digest);
    }
    for (const UserLoop& loop : workload.loops) {
        digest.add("loop", loop.firstLaunch, loop.launchCount, loop.flag, loop.mostRounds);
    }
    if (const auto& reference = workload.reference) {
        digest.add(formatParameters(parameterList(reference->parameters)), reference->hasOwnGrid);
        addLaunch(reference->launch, digest);
    }
    return digest.text();
}

} // namespace kernelscope
