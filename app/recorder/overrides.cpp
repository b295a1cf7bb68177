#include "overrides.hpp"

#include "arguments.hpp"
#include "launch_data.hpp"
#include "override_check.hpp"
#include "trust.hpp"

#include <ranges>

namespace kernelscope::recorder {
namespace {

/// A kernel that the recorder has built, or else why it could not. A failed build is not tried again.
struct BuiltKernel {
    OwnKernel kernel;
    std::string failure;
};

/// What a kernel is built for. In a check, a kernel must not print, since the real launch does that.
enum class Use : std::uint8_t { Override, SilentOverride, SilentOriginal };

/// What the overrides have built and learnt so far.
struct OverrideState {
    /// Guards the members below. It also keeps other threads out between setting a kernel's arguments and
    /// launching it.
    std::mutex mutex;
    /// By the order's index, the use, the context, the device, and the OpenCL program if the build depends on
    /// that.
    std::map<std::tuple<std::size_t, Use, cl_context, cl_device_id, std::shared_ptr<const Program>>,
             BuiltKernel>
        kernels;
    /// By the order's index, the OpenCL program, the device, and Attempt::shapeOfLaunch().
    std::map<std::tuple<std::size_t, std::shared_ptr<const Program>, cl_device_id, std::vector<std::size_t>>,
             Trust>
        trust;

    static OverrideState& instance() {
        // Never destroyed, since a program may call OpenCL from its own static destructors.
        static auto* const state = new OverrideState;
        return *state;
    }
};

bool mayPrint(const Program& program) {
    const auto prints = [](const std::string& text) { return text.find("printf") != std::string::npos; };
    return std::ranges::any_of(program.units, [&](const Unit& unit) {
        return prints(unit.source) || std::ranges::any_of(unit.headers | std::views::values, prints);
    });
}

/// Copies the program's grid, group or offset. A missing axis gets `filler`.
Sizes sizesOf(const std::size_t* sizes, cl_uint dimensions, std::size_t filler) {
    Sizes all{filler, filler, filler};
    if (sizes != nullptr) {
        std::copy_n(sizes, dimensions, all.begin());
    }
    return all;
}

/// Carries out one order for one launch. Its methods throw OverrideFailure. The state's lock must be held.
class Attempt {
public:
    Attempt(const Order& order, const Launch& launch, const Kernel& kernel, const Queue& queue)
        : order_(order), original_(launch), kernel_(kernel), queue_(queue), changed_(launch),
          group_(sizesOf(launch.group, launch.dimensions, 1)),
          offset_(sizesOf(launch.offset, launch.dimensions, 0)) {}

    /// Returns false if the results of this shape differ, now or earlier. That has been noted already.
    bool run(const std::function<cl_int(const Launch&)>& enqueue) {
        if (order_.addsProgramsOptions && !kernel_.program->hasSource) {
            throw OverrideFailure{
                "the program loads it as a binary, so the options that it needs are not known; delete the "
                "program's cache of binaries, or turn that off"};
        }
        reshape();
        Trust& trust =
            OverrideState::instance().trust[{order_.index, kernel_.program, queue_.device, shapeOfLaunch()}];
        if (!order_.isUnchecked && !trust.hasFailed) {
            checkIfDue(trust);
        }
        if (trust.hasFailed) {
            return false;
        }
        if (!order_.newUnits.empty()) {
            requirePassableArguments();
            changed_.kernel = builtKernel(Use::Override);
            passArguments(newArgumentsFrom(kernel_.arguments), changed_.kernel);
        }
        requireSuccess(enqueue(changed_), "the changed launch");
        trust.addChangedLaunch();
        return true;
    }

private:
    /// Gives `changed_` the order's grid and group.
    void reshape() {
        if (order_.newDimensions > 0) {
            changed_.dimensions = order_.newDimensions;
            changed_.grid = order_.newGrid.data();
            // The new grid may have more axes than the program's own arrays.
            changed_.group = original_.group != nullptr ? group_.data() : nullptr;
            changed_.offset = original_.offset != nullptr ? offset_.data() : nullptr;
        }
        if (order_.newGroup[0] == 0) {
            return;
        }
        // The grid is not rounded up, since work-items that nobody asked for could write out of bounds.
        const Sizes grid = changed_.gridSizes();
        for (std::size_t axis = 0; axis < grid.size(); ++axis) {
            if (grid.at(axis) % order_.newGroup.at(axis) != 0) {
                throw OverrideFailure{"the group does not divide a grid of " + changed_.describeGrid()};
            }
        }
        changed_.group = order_.newGroup.data();
    }

    /// The recorder can pass an argument on only if it knows how that was set.
    void requirePassableArguments() const {
        const auto isUnknown = [](const Argument& argument) {
            return argument.kind == ksr::ArgumentKind::Unset ||
                   (argument.kind == ksr::ArgumentKind::Foreign && argument.bytes.empty());
        };
        if (kernel_.followsPointers || std::ranges::any_of(kernel_.arguments, isUnknown)) {
            throw OverrideFailure{whyNotCopyable(original_, kernel_, queue_)};
        }
    }

    [[nodiscard]] std::vector<Argument> newArgumentsFrom(const std::vector<Argument>& programs) const {
        if (order_.newArguments.empty()) {
            return programs;
        }
        std::vector<Argument> arguments;
        for (const Order::NewArgument& each : order_.newArguments) {
            if (!each.programsIndex) {
                arguments.push_back(each.value);
            } else if (*each.programsIndex < programs.size()) {
                arguments.push_back(programs[*each.programsIndex]);
            }
        }
        return arguments;
    }

    [[nodiscard]] std::vector<Unit> unitsFor(Use use) const {
        std::vector<Unit> units = use == Use::SilentOriginal ? kernel_.program->units : order_.newUnits;
        for (Unit& unit : units) {
            if (use != Use::SilentOriginal && order_.addsProgramsOptions) {
                unit.options += ' ' + kernel_.program->options;
            }
            if (use != Use::Override) {
                // This makes each call an expression that is valid, but is not evaluated.
                unit.source.insert(0, "#undef printf\n#define printf sizeof\n");
            }
        }
        return units;
    }

    [[nodiscard]] cl_kernel builtKernel(Use use) const {
        auto* context =
            ask<cl_context>(driver.clGetKernelInfo, original_.kernel, cl_kernel_info{CL_KERNEL_CONTEXT});
        // Two builds of one source may differ in their headers, so a build that takes after the program is
        // its own.
        std::shared_ptr<const Program> model;
        if (use == Use::SilentOriginal || order_.addsProgramsOptions) {
            model = kernel_.program;
        }
        const auto [entry, isNew] =
            OverrideState::instance().kernels.try_emplace({order_.index, use, context, queue_.device, model});
        BuiltKernel& built = entry->second;
        if (isNew) {
            try {
                const std::string& name = use == Use::SilentOriginal ? order_.kernel : order_.newKernel;
                built.kernel = buildKernel(unitsFor(use), name, context, queue_.device);
            } catch (const OverrideFailure& failure) {
                built.failure = failure.reason;
            }
        }
        if (!built.kernel) {
            throw OverrideFailure{built.failure};
        }
        return built.kernel.get();
    }

    /// What launches must have in common to be trusted alike: the grid, the group, whether there is an
    /// offset, the sizes of their memory, and which arguments share it.
    [[nodiscard]] std::vector<std::size_t> shapeOfLaunch() const {
        const Sizes grid = original_.gridSizes();
        std::vector<std::size_t> shape{
            grid[0], grid[1], grid[2], group_[0], group_[1], group_[2], offset_ == Sizes{} ? 0U : 1U};
        std::vector<cl_mem> objects;
        for (const Argument& argument : kernel_.arguments) {
            shape.push_back(argument.bytes.empty() ? argument.size : static_cast<std::size_t>(argument.kind));
            if (argument.kind == ksr::ArgumentKind::Memory) {
                auto* memory = handleIn<cl_mem>(argument);
                objects.push_back(wholeObjectOf(memory));
                shape.push_back(askMemory<std::size_t>(memory, CL_MEM_SIZE));
                shape.push_back(
                    static_cast<std::size_t>(std::ranges::find(objects, objects.back()) - objects.begin()));
            }
        }
        return shape;
    }

    /// A hash of each argument that is passed by value, and then the offsets of the grid.
    [[nodiscard]] std::vector<std::size_t> scalarsOfLaunch() const {
        std::vector<std::size_t> scalars;
        for (const Argument& argument : kernel_.arguments) {
            if (argument.kind == ksr::ArgumentKind::Value) {
                scalars.push_back(ksr::hashOf(argument.bytes));
            }
        }
        scalars.insert(scalars.end(), offset_.begin(), offset_.end());
        return scalars;
    }

    [[nodiscard]] CheckOutcome check() const {
        // The program's own earlier commands must not count as time spent on the check. The builds
        // below do, since a program that had the edit in its own source would not make them.
        enqueueWaitForInputs(original_);
        if (!tryToDrain(original_.queue)) {
            throw OverrideFailure{
                "it cannot be checked in a callback, or while a user event or a callback is open"};
        }
        const std::uint64_t startNs = ksr::clockNs();

        // A second kernel object leaves the arguments of the program's own as they are.
        auto* program =
            ask<cl_program>(driver.clGetKernelInfo, original_.kernel, cl_kernel_info{CL_KERNEL_PROGRAM});
        cl_int status = CL_SUCCESS;
        const OwnKernel twin(driver.clCreateKernel(program, order_.kernel.c_str(), &status));
        requireSuccess(status, "making a kernel for the check");

        CheckedSide before{original_, [](const std::vector<Argument>& arguments) { return arguments; }};
        before.launch.kernel =
            mayPrint(*kernel_.program) || order_.prints ? builtKernel(Use::SilentOriginal) : twin.get();
        CheckedSide after{
            changed_, [this](const std::vector<Argument>& arguments) { return newArgumentsFrom(arguments); }};
        after.launch.kernel = before.launch.kernel;
        if (!order_.newUnits.empty()) {
            after.launch.kernel = builtKernel(order_.prints ? Use::SilentOverride : Use::Override);
        }

        CheckOutcome outcome = checkOnCopies(order_, kernel_.arguments, before, after);
        Process::current().write({Kind::Checked, {order_.index, ksr::clockNs() - startNs}});
        return outcome;
    }

    void checkIfDue(Trust& trust) const {
        // A later launch of a trusted shape may get other kinds of memory, so this is asked every time.
        if (const std::string reason = whyNotCopyable(original_, kernel_, queue_); !reason.empty()) {
            throw OverrideFailure{"it cannot be checked, since " + reason};
        }
        const std::vector<std::size_t> scalars = scalarsOfLaunch();
        if (!trust.wantsCheck(scalars)) {
            return;
        }
        const CheckOutcome outcome = check();
        if (outcome.difference.empty()) {
            trust.addPassedCheck(scalars, outcome.resultHash);
            return;
        }
        trust.hasFailed = true;
        const std::string reason = "the override gives other results: " + outcome.difference +
                                   ". That is in launch " + std::to_string(trust.changedLaunches() + 1) +
                                   " with the grid " + original_.describeGrid();
        noteUnchanged(order_, reason,
                      trust.hasCheckedAll() ? ksr::NoteKind::OtherResults : ksr::NoteKind::OtherResultsLate);
    }

    const Order& order_;
    const Launch& original_;
    const Kernel& kernel_;
    const Queue& queue_;
    Launch changed_;
    // The program's group and offset, with three axes. A group that is left to the driver is all ones.
    Sizes group_;
    Sizes offset_;
};

} // namespace

void noteUnchanged(const Order& order, const std::string& reason, ksr::NoteKind kind) {
    constexpr std::size_t mostReasons = 4;
    Process& process = Process::current();
    const std::scoped_lock lock(process.mutex);
    // Never destroyed, since a program may call OpenCL from its own static destructors.
    static auto* const noted = new std::map<std::size_t, std::set<std::string>>;
    std::set<std::string>& reasons = (*noted)[order.index];
    if ((reasons.size() < mostReasons || kind == ksr::NoteKind::OtherResults ||
         kind == ksr::NoteKind::OtherResultsLate) &&
        reasons.insert(reason).second) {
        process.log.write({Kind::Note, {order.index, static_cast<std::uint64_t>(kind)}, reason});
    }
}

bool tryOverride(const Order& order, const Launch& launch, const Kernel& kernel, const Queue& queue,
                 const std::function<cl_int(const Launch&)>& enqueue) {
    // The thread that holds the lock may be waiting for the queue, and so for this very callback to return.
    std::unique_lock lock(OverrideState::instance().mutex, std::defer_lock);
    if (!isInEventCallback()) {
        lock.lock();
    } else if (!lock.try_lock()) {
        noteUnchanged(order, "a callback launched it during another launch");
        return false;
    }
    try {
        if (Attempt(order, launch, kernel, queue).run(enqueue)) {
            ++order.launchCount();
            return true;
        }
    } catch (const OverrideFailure& failure) {
        noteUnchanged(order, failure.reason);
    } catch (const std::bad_alloc&) {
        noteUnchanged(order, "there was not enough memory to check it");
    }
    return false;
}

} // namespace kernelscope::recorder
