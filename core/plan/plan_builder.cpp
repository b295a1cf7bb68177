#include "plan/plan_builder.hpp"

namespace kernelscope {
namespace {

/// The most bytes in a pack, which is a run of elements that a work-item loads or stores as one vector.
constexpr std::uint64_t packBytes = 16;
constexpr std::uint64_t nvidiaWaveSize = 32;

/// The size of a GPU compute unit's register file. CPU drivers put private arrays on the stack, which a
/// larger tile would overflow.
constexpr std::uint64_t maxPrivateTileBytes = 256 * KiB;

/// The loops over a work-item's elements are unrolled, and builds slow down sharply past this.
constexpr std::uint64_t maxUnrolledItems = 256;

} // namespace

PlanBuilder::PlanBuilder(const Problem& problem, const DeviceInfo& device, const Dispatch& dispatch,
                         const DefaultShape& shape, std::vector<PlannedBuffer> outputs)
    : problem_(problem), device_(device), shape_(shape),
      plan_{.dispatch = dispatch, .items = shape.items, .buffers = std::move(outputs)} {
    const BufferId uploadedInput{plan_.buffers.size()}; // It is added below, after the outputs.
    PlannedBuffer& firstOutput = plan_.buffers.front();
    input_ = uploadedInput;
    if (firstOutput.role == PlannedBuffer::Role::InPlace) {
        // The kernels read and write the output, which is restored from the input before every run.
        input_ = output();
        firstOutput.original = uploadedInput;
    }
    // With one output element for each input element, a work-group writes the tile that it reads. The picture
    // of a mismatch uses this span to show which work-groups went wrong.
    if (plan_.buffers.size() == 1 && firstOutput.size == problem.size) {
        plan_.groupSpan = tileSize();
    }
    plan_.buffers.push_back({"input", PlannedBuffer::Role::Input, problem.type, problem.size});

    define("T", openclName(problem.type));
    define("T_BYTES", byteSize(problem.type));
    define("GROUP_X", dispatch.group.x);
    define("GROUP_Y", dispatch.group.y);
    define("GROUP_Z", dispatch.group.z);
    define("WAVE_SIZE", dispatch.wave);
    define("ITEMS", items());
}

BufferId PlanBuilder::addScratch(std::string name, ElementType type, std::uint64_t size) {
    plan_.buffers.push_back({std::move(name), PlannedBuffer::Role::Scratch, type, size});
    return {plan_.buffers.size() - 1};
}

BufferId PlanBuilder::addState(std::string name, ElementType type, std::uint64_t size) {
    plan_.buffers.push_back({std::move(name), PlannedBuffer::Role::State, type, size});
    return {plan_.buffers.size() - 1};
}

BufferId PlanBuilder::addTable(std::string name, ElementType type, std::uint64_t size,
                               std::function<HostArray()> make) {
    plan_.buffers.push_back({std::move(name), PlannedBuffer::Role::Table, type, size, std::move(make)});
    return {plan_.buffers.size() - 1};
}

void PlanBuilder::useSums(ElementType type) {
    sumType_ = withoutSign(type); // Only unsigned overflow is defined to wrap.
    define("Sum", openclName(sumType_));
    define("SUM_BYTES", byteSize(type));
    defineFlag("SUM_IS_FLOAT", isFloat(type));
}

void PlanBuilder::usePacks(ElementType widest) {
    requireTileInRegisters(widest);
    // A work-item's elements must split into whole packs, whose width is a power of two.
    const std::uint64_t largestDividingPowerOfTwo = 1ULL << static_cast<unsigned>(std::countr_zero(items()));
    define("PACK_WIDTH", std::min(packBytes / byteSize(widest), largestDividingPowerOfTwo));
}

// `allowsNativeWaves` is turned off if the driver's own wave operations have failed to build or to pass their
// self-test. `nvidiaMajor`, the major compute capability, is 0 for other vendors.
bool PlanBuilder::wavesAreInPtx() const {
    return device_.allowsNativeWaves && device_.nvidiaMajor > 0 && waveSize() == nvidiaWaveSize;
}

bool PlanBuilder::wavesAreSubGroups() const {
    return device_.allowsNativeWaves && !wavesAreInPtx() && device_.hasSubGroups &&
           waveSize() == device_.waveSize;
}

void PlanBuilder::useWaves() {
    if (groupSize() % waveSize() != 0) {
        throw Unsupported("a group of {} does not split into waves of {}", groupSize(), waveSize());
    }
    plan_.usesNativeWaves = wavesAreInPtx() || wavesAreSubGroups();
    defineFlag("WAVES_IN_PTX", wavesAreInPtx());
    defineFlag("WAVES_IN_SUB_GROUPS", wavesAreSubGroups());
    if (wavesAreInPtx()) {
        define("NVIDIA_MAJOR", device_.nvidiaMajor);
    }
    if (wavesAreSubGroups()) {
        defineFlag("REQUIRES_WAVE_SIZE", device_.canRequireWaveSize);
        plan_.buildOptions = device_.subGroupOption;
    }
    // Reserve local memory for the scratch space through which a work-group's waves combine their sums. The
    // two 32-bit words for each wave are those of LookBackScratch in kernels/common/look_back.cl.
    const std::uint64_t perWave = byteSize(sumType_) + (2 * sizeof(std::uint32_t));
    std::uint64_t bytes = (groupSize() / waveSize() * perWave) + driverReserve;
    if (!plan_.usesNativeWaves) {
        bytes += groupSize() * byteSize(sumType_); // Emulated waves exchange their values in local memory.
    }
    useLocalMemory(bytes);
}

void PlanBuilder::useLastGroup() {
    // last_group.cl lets the last work-group to finish combine the results of all. It uses no wave operation,
    // but needs PTX's device-wide fence, which it gets under the same flag. If such a plan fails to build,
    // the back end plans again without PTX.
    plan_.usesNativeWaves = wavesAreInPtx();
    defineFlag("WAVES_IN_PTX", wavesAreInPtx());
}

void PlanBuilder::useRows(ElementType widest) {
    usePacks(widest);
    std::uint64_t prefetchBytes = 0;
    if (wavesAreInPtx()) {
        prefetchBytes = shape_.prefetchBytesPerUnit * device_.computeUnits;
    }
    // The kernel prefetches the input of the tile this many ahead of its own, or nothing if this is 0. A
    // tile's output also pushes prefetched input out of the cache, so the wider of the input and output types
    // counts.
    define("PREFETCH_TILES", prefetchBytes / (tileSize() * byteSize(widest)));
}

void PlanBuilder::useLocalMemory(std::uint64_t bytes) {
    localBytes_ += bytes;
    requireLocalMemory(localBytes_);
}

void PlanBuilder::requireItems(std::uint64_t count) const {
    if (items() != count) {
        throw Unsupported("it is written for items = {}", count);
    }
}

void PlanBuilder::requirePowerOfTwoGroup() const {
    if (!std::has_single_bit(groupSize())) {
        throw Unsupported("its tree needs a group that is a power of two");
    }
}

void PlanBuilder::requireCpu() const {
    if (!device_.isCpu) {
        throw Unsupported("it is made for CPUs");
    }
}

void PlanBuilder::requireLocalMemory(std::uint64_t bytes) const {
    if (bytes > device_.localMemoryBytes) {
        throw Unsupported("it needs {} of local memory, and the device's limit is {}", formatBytes(bytes),
                          formatBytes(device_.localMemoryBytes));
    }
}

void PlanBuilder::requireTileInRegisters(ElementType type) const {
    if (items() > maxUnrolledItems) {
        throw Unsupported("it holds at most {} items in a work-item's registers", maxUnrolledItems);
    }
    if (const std::uint64_t bytes = tileSize() * byteSize(type); bytes > maxPrivateTileBytes) {
        throw Unsupported("a tile of {} is above the {} that it holds in registers", formatBytes(bytes),
                          formatBytes(maxPrivateTileBytes));
    }
}

void PlanBuilder::launch(std::string kernel, std::vector<Argument> arguments) {
    plan_.steps.emplace_back(Launch{std::move(kernel), plan_.dispatch.grid, std::move(arguments)});
}

void PlanBuilder::launchGroups(std::string kernel, std::uint64_t groups, std::vector<Argument> arguments) {
    Extent grid = plan_.dispatch.group;
    grid.x *= std::max<std::uint64_t>(groups, 1);
    plan_.steps.emplace_back(Launch{std::move(kernel), grid, std::move(arguments)});
}

LaunchPlan PlanBuilder::finish(std::string variant, CompilerInput source) && {
    plan_.variant = std::move(variant);
    for (const auto& [name, value] : defines_) {
        plan_.source += fmt::format("#define {} {}\n", name, value);
    }
    plan_.source += source.text;
    plan_.includes = std::move(source.includes);
    // Add the option, if the device has one, that makes its compiler log each kernel's use of registers.
    if (!plan_.buildOptions.empty() && !device_.verboseOption.empty()) {
        plan_.buildOptions += ' ';
    }
    plan_.buildOptions += device_.verboseOption;
    return std::move(plan_);
}

} // namespace kernelscope
