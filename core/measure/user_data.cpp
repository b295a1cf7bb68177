#include "measure/user_data.hpp"

#include "base/system.hpp"
#include "measure/columns.hpp"
#include "measure/validator.hpp"

namespace kernelscope {
namespace {

/// The timed inputs and their answers take about as much host memory as the job's buffers, and the other ones
/// as much again. The buffers themselves are a third copy if the device uses the host's memory.
bool hasMemoryForOtherInputs(const LaunchPlan& plan, const DeviceInfo& device) {
    const std::uint64_t copiesOnHost = device.usesHostMemory() ? 3 : 2;
    return plan.bytes() * copiesOnHost <= physicalMemoryBytes();
}

} // namespace

void UserData::switchTo(const UserWorkload& workload, const LaunchPlan& plan, Backend& backend,
                        RunObserver& observer) {
    switchInputsTo(workload);
    if (!hasMemoryForOtherInputs(plan, backend.info())) {
        workload_.otherInputs.clear();
    }
    // Answers are compared in pieces of about `pieceSize` elements, rounded so that no struct is split.
    pieceSizes_.clear();
    for (const PlannedBuffer& buffer : plan.buffers) {
        // A row is one struct, or one element in a buffer of plain numbers.
        const std::uint64_t elementsPerRow = buffer.columns().front().stride / byteSize(buffer.type);
        pieceSizes_.push_back(std::max(pieceSize / elementsPerRow, std::uint64_t{1}) * elementsPerRow);
    }
    // Scales that the previous, wrong kernel has raised must not loosen this job's tolerance.
    if (hasScalesOfWrongKernel_) {
        scales_.clear();
        hasScalesOfWrongKernel_ = false;
    }
    if (const AnswerKey key = answerKey(); key != answerKey_) {
        // Free the old answers first. If findAnswers() throws, no key is left that claims to have answers.
        answerKey_.reset();
        answers_ = {};
        scales_.clear();
        answers_ = findAnswers(workload_, plan, inputs_, backend, observer);
        answerKey_ = key;
    }
    answers_.lacksMemory = workload_.otherInputs != workload.otherInputs;
}

void UserData::switchInputsTo(const UserWorkload& workload) {
    workload_ = workload;
    writtenInputs_.reset();
    inputs_.switchTo(workload);
    std::ignore = inputs_.uploads(); // Generate the inputs now, so that reusableArrays() includes them.
}

UserData::AnswerKey UserData::answerKey() const {
    const UserProgram& program = *workload_.program;
    const CustomSource& source = program.referenceSource ? *program.referenceSource : program.source;
    AnswerKey key{source.label(),   program.buildOptions, program.tolerance,    workload_.buffers,
                  workload_.arrays, workload_.seed,       workload_.otherInputs};
    key.hasVerifyFunction = program.verifyFunction.has_value();
    key.usesUsualRelativeTolerance = program.usesUsualRelativeTolerance;
    // Leave titles and line numbers out of the key, so that an edit that only moves lines keeps the answers.
    for (UserBuffer& buffer : key.buffers) {
        buffer.title.clear();
    }
    if (workload_.reference) {
        UserLaunch& launch = key.reference.emplace(*workload_.reference).launch;
        launch.kernel.line = 0;
        launch.dispatchLine = 0;
        for (UserArgument& argument : launch.arguments) {
            argument.line = 0;
        }
    }
    // The answer source is another job, whose outputs this one must match in place of a reference's.
    if (workload_.answerSource) {
        key.answerSourceIdentity = workload_.answerSource->identity;
    }
    return key;
}

std::vector<std::shared_ptr<const HostArray>> UserData::reusableArrays() const {
    std::vector<std::shared_ptr<const HostArray>> arrays = inputs_.arrays();
    for (const auto& [state, answer] : answers_.byState) {
        arrays.insert(arrays.end(), answer.begin(), answer.end());
    }
    for (const auto& [set, scales] : scales_) {
        arrays.insert(arrays.end(), scales.byBuffer.begin(), scales.byBuffer.end());
    }
    // Several states may share one array, so drop the duplicates as well as the missing ones.
    std::erase(arrays, nullptr);
    std::ranges::sort(arrays);
    arrays.erase(std::ranges::unique(arrays).begin(), arrays.end());
    return arrays;
}

std::vector<StartState> UserData::runsAfterTiming() const {
    std::vector<StartState> states;
    if (!answers_.hasAny() && !workload_.program->verifyFunction) {
        return states;
    }
    // Each set of other inputs gets one run, with the next kind of garbage.
    for (const InputSet set : answers_.otherInputs) {
        states.push_back({set, garbageAfterTiming.at(states.size())});
    }
    // Some kinds of garbage must be tried even if there are too few other inputs. They get the timed inputs,
    // and go first, while the trial still has those.
    for (std::size_t index = states.size(); index < fewestRunsAfterTiming; ++index) {
        states.insert(states.begin(), {InputSet::Timed, garbageAfterTiming.at(index)});
    }
    return states;
}

// With no answer for other inputs, the output must at least change when the inputs do. The Unrelated set
// serves for that: it replaces even the data from files, and has no known answer.
bool UserData::mustShowDependence() const {
    return answers_.otherInputs.empty() && !answers_.lacksMemory && workload_.hasInputs() &&
           replacesAllData(workload_, InputSet::Unrelated);
}

void UserData::detectWrittenInputs(Trial& trial) {
    // Only the first run of a job is examined.
    if (writtenInputs_) {
        return;
    }
    std::vector<std::size_t> written;
    for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
        const std::optional<ArrayView> before = inputs_.valuesOf(index, InputSet::Timed);
        if (before && workload_.buffers[index].role == BufferRole::Input && !holds(trial, index, *before)) {
            trial.restoreBeforeEachRun(index, *before);
            written.push_back(index);
        }
    }
    writtenInputs_ = written;
}

bool UserData::isWrittenInput(std::size_t buffer) const {
    return writtenInputs_ && std::ranges::count(*writtenInputs_, buffer) > 0;
}

void UserData::giveAnswer(StartState state, const Expect& expect) {
    const Answer& answer = answers_.byState.at(state);
    const std::vector<std::shared_ptr<const HostArray>>& scales = scales_[state.inputs].byBuffer;
    for (std::size_t index = 0; index < answer.size(); ++index) {
        ArrayView right;
        if (answer[index]) {
            right = answer[index]->view();
        } else if (workload_.reference && isWrittenInput(index)) {
            // The kernel wrote an input that the reference leaves alone, so its start values are the answer.
            right = inputs_.valuesOf(index, state.inputs).value_or(ArrayView());
        }
        for (std::uint64_t first = 0; first < right.size(); first += pieceSizes_[index]) {
            Expected piece{index, right.slice(first, std::min(pieceSizes_[index], right.size() - first))};
            if (index < scales.size() && scales[index]) {
                piece.scales = scales[index]->view().slice(first, piece.values.size()).as<float>();
            }
            expect(piece);
        }
    }
}

// A Leeway holds the reasons to widen the tolerance: long sums, and the large values of the wide inputs.
Leeway UserData::leewayOf(InputSet set) const {
    Leeway leeway{.inputs = set};
    if (scales_.contains(set)) {
        leeway.terms = scales_.at(set).terms;
    }
    if (set == InputSet::Wide) {
        leeway.largestValue = answers_.largestWideValue;
    }
    return leeway;
}

bool UserData::allowForRounding(Trial& trial, StartState state, RunObserver& observer) {
    if (const auto& given = workload_.program->tolerance; given && given == Tolerance()) {
        return false; // The job asks for exact results.
    }
    const InexactRun run{
        trial, workload_, inputs_, state, answers_.byState.at(state), leewayOf(state.inputs)};
    // This launches the kernel again and raises the scales. False means that they do not explain every error.
    if (!measureRounding(run, scales_[state.inputs], observer)) {
        hasScalesOfWrongKernel_ = true;
    }
    // Compare again even after a failure, so that the message reflects the new scales.
    return true;
}

std::string UserData::addInputsToFault(const std::string& fault, InputSet set, const MismatchMap* map) {
    // Quote each generated input at the first wrong index, if it has as many elements as the wrong output.
    std::vector<std::string> values;
    for (std::size_t index = 0; map != nullptr && index < workload_.buffers.size(); ++index) {
        const UserBuffer& buffer = workload_.buffers[index];
        if (workload_.isGenerated(index) && buffer.count() == map->size) {
            // A view of all elements as one column reads any type as a double.
            const BufferColumn whole{/*field=*/"", buffer.type, /*offset=*/0,
                                     /*stride=*/byteSize(buffer.type)};
            const double value =
                ColumnView(inputs_.valuesOf(index, set).value_or(ArrayView()), whole)[map->firstWrong()];
            const int digits = isFloat(buffer.type) ? 8 : 16;
            values.push_back(fmt::format("{} is {:.{}g}", buffer.firstName, value, digits));
        }
    }
    const auto [whichInputs, advice] = describeOtherInputs(workload_, set);
    std::string text = fmt::format("{}, {}", whichInputs, fault);
    if (!values.empty()) {
        text += fmt::format("; at the first wrong index, {}", fmt::join(values, " and "));
    }
    if (!advice.empty()) {
        text += "; " + advice;
    }
    return text;
}

std::vector<std::size_t> UserData::buffersToVerify() const {
    std::vector<std::size_t> indices;
    if (!workload_.program->verifyFunction) {
        return indices;
    }
    for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
        if (workload_.buffers[index].role == BufferRole::Output) {
            indices.push_back(index);
        }
    }
    return indices;
}

std::vector<std::string> UserData::warnings() const {
    return answers_.warnings(workload_, writtenInputs_.value_or(std::vector<std::size_t>()));
}

// The answer may have been computed with other values of the parameters than this job has. If so, the
// parameters may be what changes the output, and the hint names them.
std::string UserData::mismatchHint() const {
    const Parameters& own = workload_.point.parameters;
    if (const auto& reference = workload_.reference) {
        return describeFixedParameters(own, reference->parameters, reference->usedParameters);
    }
    if (!workload_.answerSource) {
        return "";
    }
    const ParameterList differing = differingParameters(workload_.answerSource->point.parameters, own);
    if (differing.empty()) {
        return "the expected values are the output of the kernel that it is compared with, so the two do "
               "not compute the same thing";
    }
    return fmt::format("the expected values are the output with {}, so {} changes the answer",
                       formatParameters(differing), namesOf(differing));
}

} // namespace kernelscope
