#include "recording/control/job_order.hpp"

#include "jobs/user_plan.hpp"

#include <QByteArray>

namespace kernelscope {
namespace {

std::string bytesOfValue(const JobOrigin::Argument& argument) {
    return QByteArray::fromHex(QByteArray::fromStdString(argument.bytes)).toStdString();
}

/// Works out where each argument of the edited kernel comes from. One that the edit has left alone is the
/// program's own, and so follows it from launch to launch.
class ArgumentMatcher {
public:
    ArgumentMatcher(const JobOrigin& origin, const UserWorkload& workload, const KernelSignature& kernel)
        : origin_(origin), workload_(workload), kernel_(kernel) {}

    /// `planned` is the job's argument for the parameter with this index.
    [[nodiscard]] OverrideOrder::Argument match(std::size_t index, const Argument& planned) const {
        const std::optional<std::size_t> counterpart = counterpartOf(index);
        if (const auto* use = std::get_if<BufferUse>(&planned)) {
            return {indexOfBuffer(*use, counterpart)};
        }
        const KernelSignature::Parameter& parameter = kernel_.parameters.at(index);
        JobOrigin::Argument captured;
        if (counterpart) {
            captured = origin_.arguments[*counterpart];
        }
        if (const auto* value = std::get_if<ValueBytes>(&planned)) {
            const std::string bytes(reinterpret_cast<const char*>(value->bytes.data()), value->bytes.size());
            // A vector of three has room for a fourth element, which may hold anything.
            const std::size_t used = parameter.type.width == 3 ? bytes.size() / 4 * 3 : bytes.size();
            const std::string before = bytesOfValue(captured);
            if (before.size() == bytes.size() && before.starts_with(bytes.substr(0, used))) {
                return {counterpart};
            }
            return {.size = bytes.size(), .bytes = bytes};
        }
        if (const auto* local = std::get_if<LocalMemory>(&planned)) {
            // A job gives local memory in whole elements.
            if (roundUp(captured.localBytes, std::max<std::uint64_t>(parameter.type.bytes, 1)) ==
                local->bytes) {
                return {counterpart};
            }
            return {.size = local->bytes};
        }
        // What is left is a sampler or a null pointer.
        if (!counterpart) {
            throw InputError("the program's launch has no argument for {}", parameter.name);
        }
        return {counterpart};
    }

private:
    /// The program's argument for the same parameter: the one of that name, or else, if the edit has only
    /// renamed it, the one in its place.
    [[nodiscard]] std::optional<std::size_t> counterpartOf(std::size_t index) const {
        const auto named =
            std::ranges::find(origin_.arguments, kernel_.parameters[index].name, &JobOrigin::Argument::name);
        if (named != origin_.arguments.end()) {
            return static_cast<std::size_t>(named - origin_.arguments.begin());
        }
        if (kernel_.parameters.size() == origin_.arguments.size()) {
            return index;
        }
        return std::nullopt;
    }

    /// The captured launch may get one buffer twice where other launches get two, so `counterpart` is
    /// preferred.
    [[nodiscard]] std::size_t indexOfBuffer(const BufferUse& use,
                                            std::optional<std::size_t> counterpart) const {
        const UserBuffer& buffer = workload_.buffers.at(use.buffer);
        const auto isSame = [&](const JobOrigin::Argument& captured) {
            return captured.buffer == buffer.name &&
                   captured.offsetBytes == use.offset * byteSize(buffer.type);
        };
        if (counterpart && isSame(origin_.arguments[*counterpart])) {
            return *counterpart;
        }
        if (const auto found = std::ranges::find_if(origin_.arguments, isSame);
            found != origin_.arguments.end()) {
            return static_cast<std::size_t>(found - origin_.arguments.begin());
        }
        throw InputError(
            "the program's launch does not get {} as the job passes it. An edit can use only the "
            "captured buffers, under their names and with their offsets",
            buffer.title);
    }

    const JobOrigin& origin_;
    const UserWorkload& workload_;
    const KernelSignature& kernel_;
};

/// Gives the order the job's grid and group, where they are not the captured ones. A new grid is right only
/// for launches that have the captured grid.
void addDispatch(const JobOrigin& origin, const UserLaunch& asked, const Launch& planned,
                 const KernelSignature& kernel, OverrideOrder& order) {
    const bool leavesGroupToDriver = !origin.group && !asked.group && !kernel.requiredGroup;
    if (!leavesGroupToDriver && planned.group != origin.group) {
        order.group = planned.group;
    }
    if (planned.grid != origin.grid) {
        order.launches.grid = origin.grid;
        order.grid = planned.grid;
        order.dimensions =
            std::max<std::uint64_t>(planned.dimensions, split(formatExtent(planned.grid), 'x').size());
    }
}

} // namespace

OverrideOrder orderOfJob(const JobOrigin& origin, const UserWorkload& workload, const KernelSignature& kernel,
                         const DeviceInfo& device) {
    const LaunchPlan plan = planWorkload(workload, device, std::span(&kernel, 1));
    if (plan.steps.size() != 1) {
        throw InputError(
            "the job must have one launch, since it takes the place of one launch of the program");
    }
    const auto& launch = std::get<Launch>(plan.steps.front());
    if (launch.offset.axes() != origin.offset) {
        throw InputError("an edit cannot change the offset, since the program's launches keep their own");
    }
    OverrideOrder order{LaunchFilter{.kernel = origin.kernel, .headerHashes = origin.headerHashes}};
    order.launches.setProgram(origin.program);
    order.code = OverrideOrder::Code{launch.kernel, LinkedUnit{plan.source, workload.program->buildOptions},
                                     plan.includes};
    addDispatch(origin, workload.launches.front(), launch, kernel, order);

    const ArgumentMatcher matcher(origin, workload, kernel);
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        order.arguments.push_back(matcher.match(index, launch.arguments[index]));
    }
    for (std::size_t index = 0; index < origin.arguments.size(); ++index) {
        const JobOrigin::Argument& captured = origin.arguments[index];
        // An edit that drops or changes a value is right only for the captured one.
        const bool isPassedOn =
            std::ranges::count(order.arguments, index, &OverrideOrder::Argument::programsIndex) > 0;
        if (!captured.bytes.empty() && !isPassedOn) {
            order.argumentValues[index] = bytesOfValue(captured);
        }
        // The plan's first buffers are the workload's.
        // A scratch buffer is compared too, since the program may go on to read it.
        const auto buffer = std::ranges::find(workload.buffers, captured.buffer, &UserBuffer::name);
        if (buffer != workload.buffers.end()) {
            order.columnsByArgument[index] =
                plan.buffers[static_cast<std::size_t>(buffer - workload.buffers.begin())].columns();
        }
    }
    return order;
}

} // namespace kernelscope
