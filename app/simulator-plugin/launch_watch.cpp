#include "launch_watch.hpp"

#include "group_sample.hpp"

namespace kernelscope {
namespace {

/// About how many instructions one group may spend in each loop. Rounds of a longer loop are skipped.
/// ProgramMap plans that for one work-item, and so gets this number divided by the group's size.
constexpr double loopBudgetOfGroup = 1'200'000;
/// A launch is stopped after this many instructions, even within a group.
constexpr std::uint64_t mostInstructions = 15'000'000;
/// A launch is also stopped at this many pending moments: blocks and accesses that wait to be counted until
/// the other lanes of their wave have run. An endless loop would otherwise fill the memory with them.
constexpr std::size_t mostPendingMoments = 400'000;
constexpr std::size_t mostItemAccesses = 10'000;

std::uint64_t volumeOf(const oclgrind::Size3& size) {
    return size.x * size.y * size.z;
}

/// The name in the source of a kernel's argument or local array. LLVM calls the latter "kernel.array".
std::string sourceNameOf(const llvm::Value& variable, const oclgrind::Kernel& kernel) {
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&variable)) {
        return kernel.getArgumentName(argument->getArgNo()).str();
    }
    const llvm::StringRef afterKernelName = variable.getName().split('.').second;
    return afterKernelName.split('.').first.str();
}

} // namespace

LaunchWatch::LaunchWatch(const oclgrind::KernelInvocation& invocation, const SimulationOrder& order)
    : invocation_(const_cast<oclgrind::KernelInvocation&>(invocation)), order_(order),
      groupCount_(volumeOf(invocation.getNumGroups())),
      program_(loopBudgetOfGroup / real(volumeOf(invocation.getLocalSize()))),
      tally_(/*groupSize=*/1, /*waveSize=*/1) {
    // The tally above is only a placeholder, which groupBegan() replaces.
    mayWaitForGroups_ = program_.mayWaitForGroups(*invocation.getKernel()->getFunction());
    sample_ = sampleOfGroups(groupCount_, mayWaitForGroups_);
    // Oclgrind has no public way to choose the groups, so this folder is compiled without access control.
    invocation_.m_workGroups.clear();
    for (const std::uint64_t group : sample_) {
        // This constructor of Size3 turns a flat number into a position in the grid.
        invocation_.m_workGroups.emplace_back(group, invocation.getNumGroups());
    }
}

void LaunchWatch::nameArrays(const oclgrind::WorkGroup& group) {
    const oclgrind::Kernel& kernel = *invocation_.getKernel();
    for (const auto& [variable, value] : llvm::make_range(kernel.values_begin(), kernel.values_end())) {
        const llvm::Type* type = variable->getType();
        if (!type->isPointerTy()) {
            continue;
        }
        const std::string name = sourceNameOf(*variable, kernel);
        if (type->getPointerAddressSpace() == oclgrind::AddrSpaceLocal) {
            const std::size_t buffer =
                group.getLocalMemory()->extractBuffer(group.getLocalMemoryAddress(variable));
            arrayNames_[{MemorySpace::Local, buffer}] = name;
        } else if (type->getPointerAddressSpace() == oclgrind::AddrSpaceGlobal) {
            const std::size_t buffer =
                invocation_.getContext()->getGlobalMemory()->extractBuffer(value.getPointer());
            // A buffer that is passed twice gets the name that comes first in the alphabet.
            std::string& known = arrayNames_[{MemorySpace::Global, buffer}];
            if (known.empty() || name < known) {
                known = name;
            }
        }
    }
}

void LaunchWatch::groupBegan(const oclgrind::WorkGroup& group) {
    nameArrays(group);
    const std::uint64_t size = volumeOf(group.getGroupSize());
    tally_ = GroupTally(size, order_.options.wave);
    paths_.assign(size, {});
    flows_.clear();
    // Values are followed only in the first simulated group.
    if (order_.options.followsValues && endedGroups_.empty()) {
        flows_.resize(size);
    }
    barriersPassed_ = 0;
    item_ = nullptr;
}

ItemPath& LaunchWatch::follow(const oclgrind::WorkItem& item) {
    if (item_ != &item) {
        item_ = &item;
        const oclgrind::Size3 id = item.getLocalID();
        const oclgrind::Size3 size = item.getWorkGroup()->getGroupSize();
        itemNumber_ = id.x + (size.x * (id.y + (size.y * id.z)));
    }
    ItemPath& path = paths_[itemNumber_];
    if (const ProgramMap::Block* entered = path.follow(item, program_)) {
        // Long loops are only sampled, and the weight is how many executions this one stands for. It is 0 in
        // a round that runs only to give a loop's counters their final values.
        if (path.weight() > 0) {
            tally_.addBlock(*entered, itemNumber_, path);
        }
        if (entered->startsLoop != nullptr) {
            noteSkippedRounds(path);
        }
    }
    return path;
}

void LaunchWatch::noteSkippedRounds(const ItemPath& path) {
    const LoopSampler* sampler = path.innermostLoop();
    if (sampler == nullptr || !sampler->hasSkipped()) {
        return;
    }
    hasSampledALoop_ = true;
    // A long loop without a counter of its own, in a kernel that polls global memory, is taken to draw its
    // work from a counter in global memory.
    if (mayWaitForGroups_ && sampler->loop().shape.counters.empty()) {
        firstGroupDoesAllWork_ = true;
    }
}

void LaunchWatch::executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                           const oclgrind::TypedValue& result) {
    ItemPath& path = follow(item);
    path.executed(item, instruction, result);
    if (!flows_.empty()) {
        flows_[itemNumber_].executed(item, instruction);
    }
    ++instructions_;
    if (paths_.size() == 1 && instruction.isTerminator()) {
        tally_.countPending(); // The group has no other lane to wait for.
    }
    if (instructions_ > mostInstructions || tally_.pendingCount() > mostPendingMoments) {
        stopAtLimit(path);
    }
}

// Adds one work-item's access to the tally, unless it is private, out of bounds or not modelled. It then
// keeps count of global atomics, stops a work-item that waits for ever, and follows values in local memory.
void LaunchWatch::accessed(const oclgrind::WorkItem& item, const oclgrind::Memory& memory,
                           MemoryOperation operation, std::uint64_t address, std::uint64_t width) {
    if (memory.getAddressSpace() == oclgrind::AddrSpacePrivate || width == 0) {
        return;
    }
    ItemPath& path = follow(item);
    const llvm::Instruction* instruction = item.getCurrentInstruction();
    const ProgramMap::Site& site = program_.siteOf(*instruction);
    if (!memory.isAddressValid(address, width)) {
        addCaveat({"this line went out of bounds in the simulator, and those accesses are left out",
                   program_.places()[site.line]});
        return;
    }
    if (!site.isCosted) {
        addCaveat({"images and constant memory are not modelled, so only their instructions are counted"});
        return;
    }
    const MemorySpace space =
        memory.getAddressSpace() == oclgrind::AddrSpaceLocal ? MemorySpace::Local : MemorySpace::Global;
    // `reshaped` is set if a GPU's compiler would join or narrow this access, which may leave it no bytes.
    const MovedBytes moved = site.reshaped.value_or(MovedBytes{0, width});
    const GroupTally::Access access{instruction,
                                    &site,
                                    space,
                                    operation,
                                    &arrayNames_[{space, memory.extractBuffer(address)}],
                                    address + moved.offset,
                                    moved.count};
    if (access.width > 0 && path.weight() > 0) {
        tally_.addAccess(access, itemNumber_, path);
    }

    if (operation == MemoryOperation::Atomic && space == MemorySpace::Global) {
        Atomics& atomics = atomics_[{site.line, site.order}];
        ++atomics.count;
        atomics.addresses.insert(address);
    }
    // To poll is to read one address again and again until another work-item changes it.
    if (site.mayPoll) {
        std::uint64_t value = 0;
        std::memcpy(&value, memory.getPointer(address), std::min<std::uint64_t>(width, sizeof value));
        if (path.isPolling(address, value)) {
            outcome_.failure = {"this line waits for another work-item or group, and the simulator runs them "
                                "one after another",
                                program_.places()[site.line]};
            stop();
        }
    }
    // The array's elements are taken to be as wide as this access.
    const std::uint64_t element = memory.extractOffset(address) / width;
    if (!flows_.empty() && space == MemorySpace::Local) {
        followValue(item, access, element);
    }
    if (order_.options.followsItems && space == MemorySpace::Global &&
        outcome_.itemAccesses.size() < mostItemAccesses) {
        outcome_.itemAccesses.push_back(
            {item.getGlobalID().x, operation, *access.array, element, program_.places()[site.line]});
    }
}

void LaunchWatch::followValue(const oclgrind::WorkItem& item, const GroupTally::Access& access,
                              std::uint64_t element) {
    ValueFlow& flow = flows_[itemNumber_];
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(access.instruction);
    if (store == nullptr) {
        flow.loaded(*access.instruction, element);
        return;
    }
    const ValueFlow::Elements sources = flow.stored(*store, element);
    const oclgrind::TypedValue stored = item.getOperand(store->getValueOperand());
    const llvm::Type& type = *store->getValueOperand()->getType()->getScalarType();
    const double value =
        type.isFloatTy() || type.isDoubleTy() ? stored.getFloat() : static_cast<double>(stored.getSInt());
    outcome_.writes.push_back({barriersPassed_,
                               itemNumber_,
                               element,
                               value,
                               {sources.begin(), sources.end()},
                               program_.places()[access.site->line]});
}

void LaunchWatch::barrierPassed() {
    tally_.countPending();
    ++barriersPassed_;
}

void LaunchWatch::groupEnded() {
    tally_.countPending();
    outcome_.busiestWaveCycles = std::max(outcome_.busiestWaveCycles, tally_.busiestWaveCycles());
    endedGroups_.push_back(tally_.lines(program_.places()));
    // Stop if the first group has done all the work, or if one more group of average length would go over the
    // budget. Emptying Oclgrind's list of groups ends the launch.
    const std::uint64_t instructionsPerGroup = instructions_ / endedGroups_.size();
    if (firstGroupDoesAllWork_ || instructions_ + instructionsPerGroup > order_.instructionBudget) {
        invocation_.m_workGroups.clear();
    }
}

void LaunchWatch::addCaveat(const Diagnostic& caveat) {
    if (std::ranges::count(outcome_.caveats, caveat) == 0) {
        outcome_.caveats.push_back(caveat);
    }
}

SourceLine LaunchWatch::placeOfLoop(const ItemPath& path) const {
    const LoopSampler* sampler = path.innermostLoop();
    if (sampler == nullptr) {
        return {};
    }
    return program_.places()[sampler->loop().line];
}

void LaunchWatch::stopAtLimit(const ItemPath& path) {
    const bool hasCountedNoWave =
        endedGroups_.empty() && barriersPassed_ == 0 && itemNumber_ < order_.options.wave;
    if (hasCountedNoWave) {
        outcome_.failure = {
            "the simulator gave up in this loop, which is very long, never ends, or waits for another group",
            placeOfLoop(path)};
        stop();
    }
    addCaveat({"the simulator stopped a very long group here, so the counts are too low and later lines may "
               "be missing",
               placeOfLoop(path)});
    // The rest of the current wave will never run, so its pending counts would look like divergence.
    tally_.forgetWaveOf(itemNumber_);
    groupEnded();
    stop();
}

// FatalError is the one exception that Oclgrind catches. It then ends the launch.
void LaunchWatch::stop() {
    isStopped_ = true;
    throw oclgrind::FatalError("KernelScope has seen enough", __FILE__, __LINE__);
}

void LaunchWatch::errorReported(std::string_view error) {
    if (error.starts_with("OCLGRIND FATAL ERROR") && !isStopped_) {
        // The second line of Oclgrind's message gives the reason.
        outcome_.failure = {"the simulator cannot run this kernel: " + split(error, '\n').at(1)};
    } else if (error.find("divergence") != std::string_view::npos) {
        addCaveat({"not every work-item reached a barrier, which the command check explains"});
    }
}

// Sums up the simulated groups, each weighted by the number of the grid's groups that it stands for.
SimulatedLaunch LaunchWatch::outcome() const {
    LineCosts sum{.wave = order_.options.wave};
    const std::vector<double> weights =
        weightsOfGroups(std::span(sample_).first(endedGroups_.size()), groupCount_);
    for (std::size_t group = 0; group < endedGroups_.size(); ++group) {
        sum.add(endedGroups_[group], firstGroupDoesAllWork_ ? 1 : weights[group]);
    }
    // Tell each global atomic how often it hit each of its addresses on average, which shows contention
    // between groups.
    for (const auto& [key, atomics] : atomics_) {
        const auto [lineIndex, site] = key;
        const auto line = std::ranges::find(sum.lines, program_.places()[lineIndex], &LineCost::place);
        if (line == sum.lines.end()) {
            continue;
        }
        for (AccessCost& access : line->accesses) {
            if (access.site == site) {
                access.operationsPerAddress = real(atomics.count) / real(atomics.addresses.size());
            }
        }
    }
    SimulatedLaunch launch = outcome_;
    launch.lines = std::move(sum.lines);
    if (hasSampledALoop_) {
        launch.caveats.push_back({"only a sample of the rounds of long loops was run, so a line that few "
                                  "rounds reach may be missing"});
    }
    launch.seenGroups = endedGroups_.size();
    return launch;
}

} // namespace kernelscope
