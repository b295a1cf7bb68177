#include "inspect/counters/cuda_translation.hpp"

#include "base/overloaded.hpp"
#include "inspect/counters/ptx_for_cuda.hpp"
#include "measure/backend.hpp"

namespace kernelscope {
namespace {

/// The alignment of double16, the widest type. Each local or constant argument gets it.
constexpr std::uint64_t widestAlignment = 128;

QByteArray bytesOfNumber(std::uint64_t number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// Visits the steps of a plan, and appends each to `run`.
class CudaTranslator {
public:
    CudaTranslator(const LaunchPlan& plan, const BlockLayout& layout, const std::string& ptx)
        : plan_(plan), ptx_(ptx), layout_(layout) {
        run.blockBytes = layout_.bytes;
    }

    void operator()(const Clear& clear) {
        run.steps.append({.clearPosition = positionOf({clear.buffer.index}),
                          .clearBytes = plan_.buffers[clear.buffer.index].bytes()});
    }

    /// Translates the launch's shape and its arguments, and then finds or makes its module, which is the PTX
    /// as adapted for this launch.
    void operator()(const Launch& launch) {
        constexpr std::uint64_t mostGroupsOnYOrZ = 65535;
        const Extent group = plan_.groupOf(launch);
        const Extent groups = Dispatch{launch.grid, group}.groups();
        if (groups.y > mostGroupsOnYOrZ || groups.z > mostGroupsOnYOrZ || groups.x > INT32_MAX) {
            throw Unsupported("CUDA cannot launch {} groups at once; choose a smaller size",
                              formatExtent(groups));
        }
        CudaRun::Step step{.kernel = QByteArray::fromStdString(launch.kernel)};
        std::ranges::copy(groups.axes(), step.groups.begin());
        std::ranges::copy(group.axes(), step.group.begin());
        const auto [entry, isNew] = parameters_.try_emplace(launch.kernel);
        if (isNew) {
            entry->second = parametersInPtx(ptx_, launch.kernel);
        }
        const std::vector<PtxParameter>& parameters = entry->second;
        if (parameters.size() != launch.arguments.size()) {
            throw Unsupported("the driver passes hidden arguments to {}, which CUDA cannot", launch.kernel);
        }
        for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
            step.arguments.append(translate(launch.arguments[index], parameters[index], step));
        }
        const auto [module, isNewModule] = modules_.try_emplace(
            {launch.kernel, launch.offset.axes(), constantBytesOf(step)}, run.modules.size());
        if (isNewModule) {
            run.modules.append(QByteArray::fromStdString(
                ptxForCuda(ptx_, launch.kernel, launch.offset, constantBytesOf(step))));
        }
        step.module = module->second;
        run.steps.append(step);
    }

    CudaRun run;

private:
    /// How much of the constant array the step's arguments take so far.
    static std::uint64_t constantBytesOf(const CudaRun::Step& step) {
        if (step.constants.empty()) {
            return 0;
        }
        return step.constants.back().target + step.constants.back().bytes;
    }

    /// The offset in the block of the byte that the kernel's pointer is to point to.
    [[nodiscard]] std::uint64_t positionOf(const BufferUse& use) const {
        const PlannedBuffer& buffer = plan_.buffers.at(use.buffer);
        const std::uint64_t leadingGuard = buffer.isGuarded() ? guardBytes : 0;
        return layout_.starts[use.buffer] + leadingGuard + (use.offset * byteSize(buffer.type));
    }

    /// The argument that points to a buffer. A buffer in constant memory is added to the step's constants, to
    /// be copied into the module's array, and is passed as an offset into that array.
    CudaRun::Argument pointerTo(const BufferUse& use, PtxParameter parameter, CudaRun::Step& step) const {
        if (parameter != PtxParameter::Constant) {
            // An argument without bytes stands for a pointer to that position in the block.
            return {{}, positionOf(use)};
        }
        const PlannedBuffer& buffer = plan_.buffers.at(use.buffer);
        const std::uint64_t target = roundUp(constantBytesOf(step), widestAlignment);
        step.constants.append({positionOf(use), (buffer.size - use.offset) * byteSize(buffer.type), target});
        return {bytesOfNumber(target)};
    }

    /// Turns one argument into what CUDA takes. A local or constant argument also reserves its memory in
    /// `step`, and is passed as an offset. The last case handles a null pointer. The two other kinds that it
    /// would match cannot occur: parametersInPtx() refuses samplers, and the steps have no Alternating
    /// arguments.
    CudaRun::Argument translate(const Argument& argument, PtxParameter parameter, CudaRun::Step& step) const {
        using Translated = CudaRun::Argument;
        return std::visit(
            Overloaded{[&](BufferId id) { return pointerTo({id.index}, parameter, step); },
                       [&](const BufferUse& use) { return pointerTo(use, parameter, step); },
                       [](std::uint64_t number) { return Translated{bytesOfNumber(number)}; },
                       [](const ValueBytes& value) {
                           return Translated{QByteArray(reinterpret_cast<const char*>(value.bytes.data()),
                                                        std::ssize(value.bytes))};
                       },
                       [&](LocalMemory local) {
                           const std::uint64_t offset = roundUp(step.localBytes, widestAlignment);
                           step.localBytes = static_cast<quint32>(offset + local.bytes);
                           return Translated{bytesOfNumber(offset)};
                       },
                       [](const auto& /*null*/) { return Translated{bytesOfNumber(0)}; }},
            argument);
    }

    const LaunchPlan& plan_;
    const std::string& ptx_;
    const BlockLayout& layout_;
    std::map<std::string, std::vector<PtxParameter>> parameters_; ///< By kernel.
    /// Positions in `run.modules`, by all that ptxForCuda() depends on: kernel, grid offset and constant
    /// bytes.
    std::map<std::tuple<std::string, std::array<std::uint64_t, 3>, std::uint64_t>, qint64> modules_;
};

} // namespace

BlockLayout::BlockLayout(const LaunchPlan& plan, std::span<const std::uint64_t> addresses) {
    constexpr std::uint64_t pageBytes = 2 * MiB;
    for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
        const PlannedBuffer& buffer = plan.buffers[index];
        // `bytes` is the size of the block so far, which is always a whole number of pages.
        starts.push_back(bytes + (addresses[index] % pageBytes));
        const std::uint64_t wholeBytes = buffer.isGuarded() ? guardedBytes(buffer) : buffer.bytes();
        bytes = roundUp(starts.back() + wholeBytes, pageBytes);
    }
}

CudaRun translateToCuda(const LaunchPlan& plan, const BlockLayout& layout, std::span<const Step> steps,
                        const std::string& ptx) {
    CudaTranslator translator(plan, layout, ptx);
    for (const Step& step : steps) {
        std::visit(translator, step);
    }
    return translator.run;
}

} // namespace kernelscope
