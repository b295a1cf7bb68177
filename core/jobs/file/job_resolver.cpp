// A "point" gives one value to each size and parameter, and a Scope evaluates expressions at one point. Its
// refuse() throws an InputError for a line, and its pointSuffix() names the point for the message.
//
// A launch or a loop may "swap" two buffers, as a stencil does with its old and new values: after each
// repeat, the two trade names. A workload refers to buffers only by position, so the swaps are played through
// here, and `places` says which position each name stands for at the moment.
#include "jobs/file/job_resolver.hpp"

#include "base/limits.hpp"
#include "jobs/file/argument_resolver.hpp"
#include "jobs/file/buffer_resolver.hpp"
#include "jobs/file/combinations.hpp"
#include "jobs/file/identity.hpp"
#include "jobs/file/job_flow.hpp"
#include "plan/other_inputs.hpp"

#include <numeric>

namespace kernelscope {
namespace {

/// The distinct files and kinds of data that fill the buffers, such as "uniform x.npy".
std::string inputLabelOf(const JobFile& file) {
    std::vector<std::string> inputs;
    for (const JobBuffer& buffer : file.buffers) {
        const std::string input = buffer.file.isGiven() ? buffer.file.text : buffer.data.text;
        if (buffer.isFilled() && std::ranges::count(inputs, input) == 0) {
            inputs.push_back(input);
        }
    }
    if (inputs.empty()) {
        return "none";
    }
    return fmt::to_string(fmt::join(inputs, " "));
}

/// What all workloads of the job file have in common. Its `typeParameters` are the parameters that give the
/// type of a buffer.
UserProgram programOf(const JobFile& file, const JobInputs& inputs) {
    UserProgram program{.jobName = file.name,
                        .source = inputs.source,
                        .buildOptions = inputs.driverOptions,
                        .tolerance = file.tolerance,
                        .inputLabel = inputLabelOf(file),
                        .statesFlops = file.flops.isGiven(),
                        .pythonReference = inputs.pythonReference,
                        .verifyFunction = inputs.verifyFunction,
                        .usesUsualRelativeTolerance = file.usesUsualRelativeTolerance,
                        .referenceSource = inputs.referenceSource};
    for (const JobAxis& parameter : file.parameters) {
        if (std::ranges::any_of(file.buffers,
                                [&](const JobBuffer& each) { return each.type.text == parameter.name; })) {
            program.typeParameters.push_back(parameter.name);
        }
    }
    return program;
}

/// The bytes moved, for a job that does not state them. Inputs and outputs count once, in-place buffers
/// twice, and scratch not at all.
std::uint64_t bytesOfBuffers(const JobFile& file, const UserWorkload& workload,
                             std::span<const std::size_t> places) {
    std::uint64_t bytes = 0;
    for (std::size_t index = 0; index < places.size(); ++index) {
        const JobBuffer& buffer = file.buffers[index];
        if (buffer.role == BufferRole::Scratch) {
            continue;
        }
        const std::uint64_t size = workload.buffers[places[index]].bytes();
        if (buffer.isFilled()) {
            bytes += size;
        }
        if (buffer.role == BufferRole::Output) {
            bytes += size;
        }
    }
    return bytes;
}

/// The positions in the job file of the two buffers that a `swap` names. The file's reader has refused
/// unknown names, so here and below the 0 of value_or() is never used.
std::array<std::size_t, 2> swappedBuffersOf(const JobFile& file, std::span<const LocatedText> swap) {
    return {file.findBuffer(swap[0].text).value_or(0), file.findBuffer(swap[1].text).value_or(0)};
}

/// Whether launches write the buffer even if it is not an output. That is so for either side of a swap, and
/// for a flag: the buffer in which the launches of a `while` loop ask for another round.
bool isWorkingMemory(const JobFile& file, const std::string& buffer) {
    const auto swaps = [&](const auto& each) {
        return std::ranges::count(each.swap, buffer, &LocatedText::text) > 0;
    };
    return std::ranges::any_of(file.launches, swaps) || std::ranges::any_of(file.loops, swaps) ||
           std::ranges::any_of(file.loops, [&](const JobLoop& loop) { return loop.flag.text == buffer; });
}

[[noreturn]] void refuseSoManyLaunches(std::uint64_t line, const Scope& scope) {
    scope.refuse(line, "one sample has more than the limit of {} launches{}", withThousands(maxLaunches),
                 scope.pointSuffix());
}

/// The argument's offset in elements of the buffer's type. In a buffer of records, the job file counts
/// records.
std::uint64_t offsetInto(const UserBuffer& buffer, const JobArgument& argument, const Scope& scope) {
    std::uint64_t offset = 0;
    if (argument.offset.isGiven()) {
        offset = scope.nonNegativeIntegerOf(argument.offset);
    }
    if (!buffer.recordType.empty()) {
        offset = saturatingProduct(offset, buffer.shape.back());
    }
    if (buffer.image && offset > 0) {
        scope.refuse(argument.line, "the offset {} is not within {}, since an image has no parts", offset,
                     argument.text);
    }
    if (!buffer.image && offset >= buffer.count()) {
        scope.refuse(argument.line, "the offset {} is not within {}{}", offset, argument.text,
                     scope.pointSuffix());
    }
    return offset;
}

/// The size to show in the workload's row: `n`, or else the count of the first buffer, or else the first
/// grid's.
std::uint64_t sizeOf(const UserWorkload& workload) {
    if (const auto n = workload.point.sizes.find(mainSizeName); n != workload.point.sizes.end()) {
        return parseCount(n->second);
    }
    if (workload.buffers.empty()) {
        return workload.launches.front().grid.volume();
    }
    return workload.buffers.front().count();
}

} // namespace

JobResolver::JobResolver(const JobFile& file, const JobInputs& inputs, std::uint64_t seed, Purpose purpose,
                         bool areRanked)
    : file_(file), inputs_(inputs), program_(std::make_shared<UserProgram>(programOf(file, inputs))),
      seed_(seed), purpose_(purpose), areRanked_(areRanked),
      usedByReference_(parametersOfReferenceKernel(file, inputs)), influences_(influencesOf(file, inputs)) {
    // Find the parameters for which the reference chooses values of its own. `hasPython` says whether it is
    // Python that decides the right answer, and not a reference kernel.
    const bool hasPython = file.hasPythonReference() || (file.verify.isGiven() && !file.reference.isGiven());
    for (const JobAxis& parameter : file.parameters) {
        // A parameter may reach the reference through Python, or through a buffer, a repeat, an offset or an
        // argument, which is what shapesTheProblem() tests. The reference then takes the workload's value,
        // unless the workloads are ranked and so need one answer.
        const bool reachesReference = hasPython || file.shapesTheProblem(parameter.name);
        // A reference kernel works in the job's scratch buffers, but Python does not.
        const bool shapesReferenceBuffers = file.shapesABuffer(parameter.name, /*countsScratch=*/!hasPython);
        if (!shapesReferenceBuffers && (areRanked || !reachesReference)) {
            freeForReference_.push_back({parameter.name, parameter.declared});
        }
    }
}

// The steps are to test the constraints, to add the buffers, the launches and the validation, and to hash the
// result. A workload that breaks a constraint keeps only what its row shows: its kernels' names, its size and
// its type.
UserWorkload JobResolver::resolve(const JobPoint& point) {
    const Scope scope(file_, point, parsed_);
    UserWorkload workload{.program = program_, .point = point, .seed = seed_};
    workload.refusal = brokenConstraint(scope);
    Places places;
    try {
        places = addBuffers(scope, workload);
    } catch (const InputError&) {
        // If a constraint is broken, the error is ignored, since the constraint may be there to rule out
        // just this error. A refused workload needs its buffers only for the size and type in its row.
        if (!workload.refusal) {
            throw;
        }
    }
    const Places firstPlaces = places;
    if (workload.refusal) {
        for (const JobLaunch& launch : file_.launches) {
            workload.launches.push_back({launch.kernel});
        }
    } else {
        addLaunches(scope, places, workload);
    }
    workload.size = sizeOf(workload);
    // addBuffers() has set the type to that of the job file's first buffer, which only a file of schema 1
    // shows. Other rows show the type of the first output, and in the workload the outputs come first.
    if (!file_.showsTypeOfFirstBuffer && !workload.buffers.empty()) {
        workload.type = workload.buffers.front().type;
    }
    if (workload.refusal) {
        workload.buffers.clear();
        workload.arrays.clear();
    } else {
        // The point's group, as from --group, replaces that of the first launch only.
        if (point.group) {
            workload.launches.front().group = point.group;
        }
        if (file_.bytes.isGiven()) {
            workload.bytes = scope.nonNegativeIntegerOf(file_.bytes);
        } else {
            workload.bytes = bytesOfBuffers(file_, workload, places);
        }
        if (file_.flops.isGiven()) {
            workload.flops = scope.nonNegativeIntegerOf(file_.flops);
        }
        // A job that runs in the simulator needs no reference.
        if (!isForSimulator(purpose_)) {
            addValidation(firstPlaces, workload);
        }
    }
    workload.identity = identityOf(workload, inputs_.digest);
    return workload;
}

std::optional<Diagnostic> JobResolver::brokenConstraint(const Scope& scope) const {
    for (const LocatedText& constraint : file_.constraints) {
        if (scope.valueOf(constraint) == 0) {
            return Diagnostic{"it breaks the constraint " + constraint.text, file_.place(constraint.line)};
        }
    }
    return std::nullopt;
}

std::uint64_t JobResolver::repeatOf(const LocatedText& repeat, const Scope& scope) const {
    if (!repeat.isGiven()) {
        return 1;
    }
    const std::uint64_t count = scope.countOf(repeat, "repeat");
    if (purpose_ == Purpose::Check) {
        // The check runs in a simulator, which is slow. Two or three rounds try both sides of a swap. The
        // count stays even or odd, so the buffers end under the same names as after all rounds.
        return std::min(count, 2 + (count % 2));
    }
    return count;
}

void JobResolver::addRound(const JobLoop& loop, const Scope& scope, Places& places,
                           UserWorkload& workload) const {
    for (const JobLaunch& launch : std::span(file_.launches).subspan(loop.firstLaunch, loop.launchCount)) {
        workload.launches.push_back(resolveLaunch(launch, scope, workload.buffers, places));
    }
    if (!loop.swap.empty()) {
        const auto [one, other] = swappedBuffersOf(file_, loop.swap);
        std::swap(places[one], places[other]);
    }
}

void JobResolver::addWhileLoop(const JobLoop& loop, const Scope& scope, Places& places,
                               UserWorkload& workload) const {
    const std::size_t flag = places[file_.findBuffer(loop.flag.text).value_or(0)];
    if (workload.buffers[flag].count() != 1 || workload.buffers[flag].image) {
        scope.refuse(loop.flag.line, "while needs a buffer of one element, and {} has {}", loop.flag.text,
                     workload.buffers[flag].count());
    }
    workload.loops.push_back(
        {workload.launches.size(), loop.launchCount, flag, repeatOf(loop.repeat, scope)});
    const Places before = places;
    addRound(loop, scope, places, workload);
    if (places != before) {
        scope.refuse(loop.flag.line, "a loop with while must end each round with its buffers under their own "
                                     "names; in place of a swap, list the launch twice, once each way");
    }
}

void JobResolver::addLaunches(const Scope& scope, Places& places, UserWorkload& workload) const {
    std::uint64_t launchCount = 0;
    std::size_t countedLaunches = 0;
    // Counts the launches that were added since the last call, with their repeats, against the limit.
    const auto requireFewEnough = [&](std::uint64_t line) {
        for (; countedLaunches < workload.launches.size(); ++countedLaunches) {
            launchCount += workload.launches[countedLaunches].repeat;
        }
        if (launchCount > maxLaunches) {
            refuseSoManyLaunches(line, scope);
        }
    };
    for (std::size_t index = 0; index < file_.launches.size();) {
        const JobLoop* loop = file_.loopAt(index);
        if (loop == nullptr) {
            const JobLaunch& launch = file_.launches[index];
            workload.launches.push_back(resolveLaunch(launch, scope, workload.buffers, places));
            requireFewEnough(std::max(launch.repeat.line, launch.kernel.line));
            ++index;
            continue;
        }
        // A loop with a flag is a `while` loop. Any other is unrolled.
        if (loop->flag.isGiven()) {
            addWhileLoop(*loop, scope, places, workload);
        } else {
            for (std::uint64_t left = repeatOf(loop->repeat, scope); left > 0; --left) {
                addRound(*loop, scope, places, workload);
            }
        }
        requireFewEnough(loop->repeat.line);
        index += loop->launchCount;
    }
}

std::vector<std::size_t> JobResolver::traceSwaps(const Scope& scope,
                                                 std::span<const UserBuffer> named) const {
    std::vector<std::size_t> firstNameOf(named.size());
    std::iota(firstNameOf.begin(), firstNameOf.end(), 0);
    const auto swapNames = [&](std::span<const LocatedText> swap, const LocatedText& repeat) {
        if (swap.empty()) {
            return;
        }
        const auto [one, other] = swappedBuffersOf(file_, swap);
        if (std::tie(named[one].type, named[one].shape, named[one].image) !=
            std::tie(named[other].type, named[other].shape, named[other].image)) {
            scope.refuse(swap[0].line, "{} and {} differ in type or shape, so they cannot trade places",
                         named[one].name, named[other].name);
        }
        if (repeatOf(repeat, scope) % 2 == 1) {
            std::swap(firstNameOf[one], firstNameOf[other]);
        }
    };
    for (std::size_t index = 0; index < file_.launches.size();) {
        // A launch outside all loops counts as a loop of one round.
        JobLoop loop{.firstLaunch = index, .launchCount = 1};
        if (const JobLoop* found = file_.loopAt(index)) {
            loop = *found;
        }
        // A `while` loop ends each round with the names that it started with, so one round stands for all.
        std::uint64_t rounds = 1;
        if (!loop.flag.isGiven()) {
            rounds = repeatOf(loop.repeat, scope);
        }
        if (saturatingProduct(rounds, loop.launchCount) > maxLaunches) {
            refuseSoManyLaunches(loop.repeat.line, scope);
        }
        for (std::uint64_t round = 0; round < rounds; ++round) {
            for (const JobLaunch& launch : std::span(file_.launches).subspan(index, loop.launchCount)) {
                swapNames(launch.swap, launch.repeat);
            }
            swapNames(loop.swap, /*repeat=*/{});
        }
        index += loop.launchCount;
    }
    return firstNameOf;
}

std::shared_ptr<const HostArray> JobResolver::convertedValuesOf(const DataFile& file, const LocatedText& name,
                                                                ElementType type) {
    auto& values = converted_[{&file, type}];
    if (!values) {
        values = inContext(file_.place(name.line), [&] { return file.as(type); });
    }
    return values;
}

// Swaps move names between buffers. A buffer is filled as the file says for the name that it has at the
// start, and is validated as the file says for the name that it has at the end.
JobResolver::Places JobResolver::addBuffers(const Scope& scope, UserWorkload& workload) {
    const std::size_t count = file_.buffers.size();
    // The buffers as the job file describes them, in its order.
    std::vector<UserBuffer> named;
    for (std::size_t index = 0; index < count; ++index) {
        named.push_back(resolveBuffer(file_.buffers[index], inputs_.files[index], scope,
                                      /*comparesOutputs=*/!isForSimulator(purpose_)));
        // This is set inside the loop so that the row has a type even if a later buffer throws.
        workload.type = named.front().type;
    }
    const std::vector<std::size_t> firstNameOf = traceSwaps(scope, named);
    std::vector<std::size_t> lastNames(count);
    std::iota(lastNames.begin(), lastNames.end(), 0);
    // The workload's buffers are ordered by the names that they end with: the outputs first, and otherwise as
    // in the job file. `first` and `last` below are the positions in the job file of one buffer's two names.
    std::ranges::sort(lastNames, {}, [&](std::size_t last) {
        return std::pair(named[last].role != BufferRole::Output, last);
    });
    Places places(count);
    for (const std::size_t last : lastNames) {
        const std::size_t first = firstNameOf[last];
        places[first] = workload.buffers.size();
        UserBuffer& buffer = workload.buffers.emplace_back(named[last]);
        buffer.firstName = named[first].name;
        buffer.filling = named[first].filling;
        buffer.influence = influences_[first];
        if (buffer.role == BufferRole::Input && isWorkingMemory(file_, named[last].name)) {
            buffer.role = BufferRole::Scratch;
        }
        BufferArrays arrays;
        arrays.values =
            convertedValuesOf(inputs_.files[first].values, file_.buffers[first].file, buffer.type);
        if (!isForSimulator(purpose_)) {
            arrays.expected =
                convertedValuesOf(inputs_.files[last].expected, file_.buffers[last].expect, buffer.type);
        }
        workload.arrays.push_back(std::move(arrays));
    }
    return places;
}

UserLaunch JobResolver::resolveLaunch(const JobLaunch& launch, const Scope& scope,
                                      std::span<const UserBuffer> buffers, Places& places) const {
    UserLaunch resolved{launch.kernel};
    resolved.grid = scope.extentOf(launch.grid, "the grid");
    resolved.dimensions = std::max(launch.grid.size(), launch.offset.size());
    // An error about the dispatch points at the group's line or, without a group, at the grid's.
    resolved.dispatchLine = launch.grid.front().line;
    if (!launch.group.empty()) {
        resolved.group = scope.extentOf(launch.group, "the group");
        resolved.dispatchLine = launch.group.front().line;
    }
    std::array<std::uint64_t, 3> offset{};
    for (std::size_t axis = 0; axis < launch.offset.size(); ++axis) {
        offset.at(axis) = scope.nonNegativeIntegerOf(launch.offset[axis]);
    }
    resolved.offset = {offset[0], offset[1], offset[2]};
    resolved.repeat = repeatOf(launch.repeat, scope);
    for (const JobArgument& argument : launch.arguments) {
        if (argument.kind != JobArgument::Kind::Buffer) {
            resolved.arguments.push_back(resolveValue(argument, scope));
            continue;
        }
        const std::size_t place = places[file_.findBuffer(argument.text).value_or(0)];
        resolved.arguments.push_back(
            {BufferUse{place, offsetInto(buffers[place], argument, scope)}, argument.line});
    }
    if (!launch.swap.empty()) {
        const auto [one, other] = swappedBuffersOf(file_, launch.swap);
        resolved.swapped = {places[one], places[other]};
        if (resolved.repeat % 2 == 1) {
            std::swap(places[one], places[other]);
        }
    }
    return resolved;
}

void JobResolver::addValidation(const Places& firstPlaces, UserWorkload& workload) {
    // Ranked workloads need one answer, so Python gets the same parameters for all of them.
    if (areRanked_ && (file_.hasPythonReference() || file_.verify.isGiven())) {
        workload.parametersOfPython = pointOfReference(workload.point).parameters;
    }
    if (file_.hasReferenceKernel()) {
        workload.reference = referenceFor(workload, firstPlaces);
    }
    workload.otherInputs = otherInputsOf(workload);
}

// The free parameters take the first declared values that meet the constraints. A simple reference kernel
// then covers all the data, and all candidates have one answer.
JobPoint JobResolver::pointOfReference(const JobPoint& point) {
    JobPoint fixed{point.sizes, point.parameters};
    for (const JobAxis& parameter : freeForReference_) {
        fixed.parameters.erase(parameter.name);
    }
    const auto [entry, isNew] = referencePoints_.try_emplace({fixed.sizes, fixed.parameters});
    if (isNew && !freeForReference_.empty()) {
        entry->second = firstAllowedPoint(file_, fixed, freeForReference_);
    }
    return entry->second.value_or(point);
}

std::shared_ptr<const ReferenceLaunch> JobResolver::referenceFor(const UserWorkload& workload,
                                                                 Places places) {
    const JobPoint point = pointOfReference(workload.point);
    const bool hasOwnGrid = !file_.referenceGrid.empty();
    // A job with a reference kernel has only one launch. The reference takes its arguments and, unless the
    // file gives it its own, its grid and group.
    JobLaunch launch = file_.launches.front();
    launch.kernel = {file_.referenceName(), file_.reference.line};
    if (hasOwnGrid) {
        launch.grid = file_.referenceGrid;
        launch.group = file_.referenceGroup;
    }
    const UserLaunch resolved = resolveLaunch(launch, Scope(file_, point, parsed_), workload.buffers, places);
    return std::make_shared<ReferenceLaunch>(
        ReferenceLaunch{resolved, point.parameters, hasOwnGrid, usedByReference_});
}

} // namespace kernelscope
