// kernelscope-simulator.so: the Oclgrind plugin that costs the lines of a kernel.

#include "launch_watch.hpp"
#include "optimiser.hpp"

namespace kernelscope {
namespace {

using oclgrind::Memory;
using oclgrind::WorkGroup;
using oclgrind::WorkItem;

/// Passes Oclgrind's events on to a LaunchWatch, for the launches that the worker has announced.
class CostPlugin : public oclgrind::Plugin, public SimulatorLink {
public:
    CostPlugin() : Plugin(nullptr) {
        // Oclgrind lacks some functions that LLVM's optimiser emits, and some optimisations would move
        // accesses away from their lines.
        addMissingIntrinsics();
        restrainOptimiser();
    }

    void watchNextLaunch(const SimulationOrder& order) override { order_ = order; }
    SimulatedLaunch takeLaunch() override { return std::exchange(finished_, {}); }

    [[nodiscard]] bool isThreadSafe() const override { return false; }

    void kernelBegin(const oclgrind::KernelInvocation* invocation) override {
        // Oclgrind cannot run some of its own stores of vectors, so they are repaired for every launch.
        mendSplitStores(*invocation->getKernel()->getFunction());
        if (order_) {
            const SimulationOrder order = *order_;
            order_.reset();
            watch_ = std::make_unique<LaunchWatch>(*invocation, order);
        }
    }

    void kernelEnd(const oclgrind::KernelInvocation* /*invocation*/) override {
        if (watch_) {
            finished_ = watch_->outcome();
            watch_.reset();
        }
    }

    void workGroupBegin(const WorkGroup* group) override { notifyWatch(&LaunchWatch::groupBegan, *group); }
    void workGroupBarrier(const WorkGroup* /*group*/, std::uint32_t /*flags*/) override {
        notifyWatch(&LaunchWatch::barrierPassed);
    }
    void workGroupComplete(const WorkGroup* /*group*/) override { notifyWatch(&LaunchWatch::groupEnded); }
    void log(oclgrind::MessageType /*type*/, const char* message) override {
        notifyWatch(&LaunchWatch::errorReported, message);
    }

    void instructionExecuted(const WorkItem* item, const llvm::Instruction* instruction,
                             const oclgrind::TypedValue& result) override {
        // This corrects the result in place: Oclgrind keeps bits above the width of a narrow integer.
        cutToItsWidth(*instruction, result);
        notifyWatch(&LaunchWatch::executed, *item, *instruction, result);
    }

    // Each `using` keeps the base class's other overload visible, which is for accesses by a whole group.
    using Plugin::memoryLoad;
    void memoryLoad(const Memory* memory, const WorkItem* item, std::size_t address,
                    std::size_t size) override {
        notifyWatch(&LaunchWatch::accessed, *item, *memory, MemoryOperation::Load, address, size);
    }

    using Plugin::memoryStore;
    void memoryStore(const Memory* memory, const WorkItem* item, std::size_t address, std::size_t size,
                     const std::uint8_t* /*data*/) override {
        notifyWatch(&LaunchWatch::accessed, *item, *memory, MemoryOperation::Store, address, size);
    }

    // Every atomic loads, and only some store, so watching the loads counts each atomic once.
    void memoryAtomicLoad(const Memory* memory, const WorkItem* item, oclgrind::AtomicOp /*operation*/,
                          std::size_t address, std::size_t size) override {
        notifyWatch(&LaunchWatch::accessed, *item, *memory, MemoryOperation::Atomic, address, size);
    }

private:
    /// Calls a member function of the LaunchWatch, if this launch is being watched.
    void notifyWatch(auto event, const auto&... arguments) {
        if (watch_) {
            std::invoke(event, *watch_, arguments...);
        }
    }

    std::optional<SimulationOrder> order_; ///< Set from the announcement of a launch until it begins.
    std::unique_ptr<LaunchWatch> watch_;
    SimulatedLaunch finished_;
};

CostPlugin& plugin() {
    static CostPlugin instance;
    return instance;
}

} // namespace

} // namespace kernelscope

extern "C" {

// Oclgrind calls the first two of these functions. The worker looks up the third, to reach the plugin.
void initializePlugins(oclgrind::Context* context) {
    context->registerPlugin(&kernelscope::plugin());
}

void releasePlugins(oclgrind::Context* context) {
    context->unregisterPlugin(&kernelscope::plugin());
}

kernelscope::SimulatorLink* kernelscopeSimulator() {
    return &kernelscope::plugin();
}
}
