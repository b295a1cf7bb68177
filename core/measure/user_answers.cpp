// findAnswers() collects the right answers of a user's job, and judges each buffer's Evidence: whether a
// wrong kernel could match its answer too. isConclusive() and warnings() draw the consequences.
//
// Answers come from arrays that the job gives, from its reference kernel, or from an answer source, which is
// another job whose outputs this one must match. They are stored by StartState: a set of inputs (Timed is the
// job's own data) and a kind of garbage.

#include "measure/user_answers.hpp"

namespace kernelscope {
namespace {

/// Runs the reference kernel or the answer source, if there is one. An answer source whose own runs disagree
/// gives no answers and no flaw, since that is no fault of the kernel under test.
ReferenceRuns runKernelThatAnswers(const UserWorkload& workload, UserInputs& inputs, Backend& backend,
                                   RunObserver& observer) {
    if (!workload.reference && !workload.answerSource) {
        return {.otherInputs = workload.otherInputs};
    }
    ReferenceRuns runs = runReference(workload, inputs, backend, observer);
    if (workload.answerSource && runs.flaw) {
        return {};
    }
    return runs;
}

/// Adds the expected arrays that came with the job. They take precedence over a reference kernel's answers.
/// `expected` holds for the timed inputs, and `otherExpected` for each set of other inputs.
void addGivenAnswers(const UserWorkload& workload, UserAnswers& answers) {
    // Fills in the answer for `state`. `givenFor` picks the array for that state from a buffer's given ones.
    const auto give = [&](StartState state, const auto& givenFor) {
        Answer& answer = answers.byState[state];
        answer.resize(workload.buffers.size());
        for (std::size_t index = 0; index < answer.size(); ++index) {
            if (workload.arrays[index].expected) {
                answer[index] = givenFor(workload.arrays[index]);
            }
        }
    };
    for (const Garbage garbage : {Garbage::NotANumber, Garbage::Highest, Garbage::Lowest, Garbage::Zero}) {
        give({InputSet::Timed, garbage}, [](const BufferArrays& arrays) { return arrays.expected; });
    }
    for (std::size_t other = 0; other < answers.otherInputs.size(); ++other) {
        give({answers.otherInputs[other], garbageAfterTiming.at(other)},
             [=](const BufferArrays& arrays) { return arrays.otherExpected.at(other); });
    }
}

/// Finds the Evidence of each buffer. Throws InputError if the reference kernel leaves an output unwritten.
void collectEvidence(const UserWorkload& workload, const LaunchPlan& plan, UserInputs& inputs,
                     UserAnswers& answers) {
    // Both states have the timed inputs, and differ only in their garbage.
    const Answer& first = answers.byState.at(stateBeforeTiming);
    const Answer& second = answers.byState.at(stateOfSamples);
    answers.evidence.resize(first.size());
    answers.isFromKernel.resize(first.size());
    for (std::size_t index = 0; index < first.size(); ++index) {
        if (!first[index]) {
            continue;
        }
        // Empty if the buffer starts out as garbage.
        const auto before = inputs.valuesOf(index, InputSet::Timed);
        std::optional<ArrayView> afterOtherGarbage;
        // Equal answers share one array, so the pointers differ only if the values do.
        if (second[index] != first[index]) {
            afterOtherGarbage = second[index]->view();
        }
        const Evidence evidence =
            evidenceOf(plan.buffers[index], first[index]->view(), before, afterOtherGarbage);
        answers.evidence[index] = evidence;
        answers.isFromKernel[index] = workload.reference && !workload.arrays[index].expected;
        if (!before && answers.isFromKernel[index] && evidence.unchanged == evidence.count && !answers.flaw) {
            throw InputError(workload.program->place(workload.reference->launch.kernel.line),
                             "the reference kernel writes nothing to the {}", workload.buffers[index].title);
        }
    }
}

/// Whether the answer changes with the inputs. It is unknown if no buffer has an answer for other inputs.
enum class Dependence : std::uint8_t { Unknown, None, Shown };

Dependence dependenceOnInputs(const UserAnswers& answers, const LaunchPlan& plan) {
    Dependence dependence = Dependence::Unknown;
    for (const auto& [state, other] : answers.byState) {
        if (state.inputs == InputSet::Timed) {
            continue;
        }
        const Answer& timed = answers.byState.at({InputSet::Timed, state.garbage});
        for (std::size_t index = 0; index < other.size(); ++index) {
            if (!other[index]) {
                continue;
            }
            const RunOutput ofTimed{timed[index]->view(), state.garbage};
            const RunOutput ofOther{other[index]->view(), state.garbage};
            if (countDifferences(plan.buffers[index], ofTimed, ofOther, /*most=*/1) > 0) {
                return Dependence::Shown;
            }
            dependence = Dependence::None;
        }
    }
    return dependence;
}

/// Finds UserAnswers::largestWideValue: about the largest magnitude that both the wide inputs and their
/// answers reach. Returns 0 if the job has no run with wide inputs.
double largestWideValueOf(const UserAnswers& answers, const LaunchPlan& plan, UserInputs& inputs) {
    const StartState state{InputSet::Wide, garbageAfterTiming.front()};
    if (!answers.byState.contains(state)) {
        return 0;
    }
    const Answer& answer = answers.byState.at(state);
    double ofInputs = 0;
    double ofOutputs = HUGE_VAL; // The output with the smallest values sets the limit for all.
    for (std::size_t index = 0; index < answer.size(); ++index) {
        for (const BufferColumn& column : plan.buffers[index].columns()) {
            if (const auto values = inputs.valuesOf(index, state.inputs); values && isFloat(column.type)) {
                ofInputs = std::max(ofInputs, quantileOfMagnitudes(column, {*values}, /*share=*/1));
            }
            if (answer[index] && isFloat(column.type)) {
                ofOutputs =
                    std::min(ofOutputs, quantileOfMagnitudes(column, {answer[index]->view(), state.garbage},
                                                             /*share=*/1));
            }
        }
    }
    return std::min(ofInputs, ofOutputs);
}

bool acceptsAWrongOutput(const Evidence& evidence) {
    return !evidence.acceptedWrongOutput.empty();
}

/// Whether the reference kernel seems to have left part of a buffer unchanged because it had too few
/// work-items.
bool hasTooSmallAGrid(const UserWorkload& workload, const UserAnswers& answers, std::size_t buffer) {
    if (!answers.isFromKernel[buffer]) {
        return false;
    }
    const Evidence& evidence = answers.evidence[buffer];
    const std::uint64_t grid = workload.reference->launch.grid.volume();
    // A quarter of the buffer must be unchanged, and the changes must look bounded by the grid: there are
    // more than half as many as work-items, or the last lies in the upper half of the grid's ids.
    const bool leavesMany = grid < evidence.count && 4 * evidence.unchanged >= evidence.count;
    const bool changesOneForEachWorkItem = 2 * (evidence.count - evidence.unchanged) > grid;
    const bool changesEndWithGrid = evidence.changesEnd <= grid && 2 * evidence.changesEnd > grid;
    return leavesMany && (changesOneForEachWorkItem || changesEndWithGrid);
}

/// Whether the reference is the very kernel under test, with the same parameters, grid and group.
bool isItsOwnReference(const UserWorkload& workload) {
    const auto& reference = workload.reference;
    const UserLaunch& launch = workload.launches.front();
    return reference && !workload.program->referenceSource &&
           reference->launch.kernel.text == launch.kernel.text &&
           reference->parameters == workload.point.parameters && reference->launch.grid == launch.grid &&
           reference->launch.group == launch.group;
}

/// Adds a warning for each reason why comparing the buffer at `index` shows little.
void warnOfEvidence(const UserWorkload& workload, const UserAnswers& answers, std::size_t index,
                    std::vector<std::string>& warnings) {
    const UserBuffer& buffer = workload.buffers[index];
    const Evidence& evidence = answers.evidence[index];
    if (evidence.count > 0 && 2 * evidence.notFinite >= evidence.count) {
        warnings.push_back(
            fmt::format("{} of the {} expected values of the {} are NaN or infinite, and comparing "
                        "those shows nothing; choose another range of data",
                        withThousands(evidence.notFinite), withThousands(evidence.count), buffer.title));
    }
    // A buffer without a filling starts as garbage, so its unchanged elements were never written.
    if (hasTooSmallAGrid(workload, answers, index) || (evidence.unchanged > 0 && !buffer.filling)) {
        warnings.push_back(
            fmt::format("the reference left {} of {} elements {} in the {}; if its grid is too "
                        "small, give reference_grid",
                        withThousands(evidence.unchanged), withThousands(evidence.count),
                        buffer.filling ? "unchanged" : "unwritten", buffer.title));
    } else if (evidence.count > 0 && !evidence.showsAChange && evidence.notFinite < evidence.count &&
               buffer.role == BufferRole::Output) {
        warnings.push_back(fmt::format("the {} is expected to keep its values within the tolerance, as it "
                                       "would if the kernel did nothing",
                                       buffer.title));
        return; // The warning below would only say the same again.
    }
    if (acceptsAWrongOutput(evidence)) {
        warnings.push_back(fmt::format("the check cannot fail: in the {}, {} would be within the tolerance; "
                                       "lower the tolerance, or choose another range of data",
                                       buffer.title, evidence.acceptedWrongOutput));
    }
}

/// The warnings that concern no single buffer.
std::vector<std::string> warningsOfJob(const UserWorkload& workload, const UserAnswers& answers,
                                       bool isUnchecked) {
    std::vector<std::string> warnings;
    // A job file in JSON is in the T1 format, which has its own key for a reference.
    const bool isT1File = workload.program->jobName.ends_with(".json");
    if (isUnchecked && isT1File) {
        warnings.emplace_back("nothing checks the output: give the file ReferenceArguments");
    } else if (isUnchecked) {
        warnings.emplace_back("nothing checks the output: give the job a reference or an expect file");
    }
    if (isItsOwnReference(workload)) {
        warnings.emplace_back("the kernel is its own reference here, so comparing them shows nothing");
    }
    if (answers.ignoresInputs) {
        warnings.emplace_back(
            "the answer does not depend on the inputs: the reference gives the same one for "
            "others, so a kernel that ignores them would match it");
    }
    // Spared inputs got no negative or large values, since those might decide an address or a loop.
    if (const std::string spared = describeSparedInputs(workload);
        !spared.empty() && !isUnchecked && !answers.otherInputs.empty()) {
        warnings.push_back(spared);
    }
    if (answers.lacksMemory) {
        warnings.emplace_back("the host has too little memory to validate with other inputs too");
    }
    return warnings;
}

} // namespace

UserAnswers findAnswers(const UserWorkload& workload, const LaunchPlan& plan, UserInputs& inputs,
                        Backend& backend, RunObserver& observer) {
    ReferenceRuns runs = runKernelThatAnswers(workload, inputs, backend, observer);
    UserAnswers answers{std::move(runs.answers), std::move(runs.otherInputs), std::move(runs.flaw)};
    addGivenAnswers(workload, answers);
    collectEvidence(workload, plan, inputs, answers);
    // Drop the other inputs if they can show nothing. A job with a verify function or an answer source always
    // retains them.
    if (!workload.program->verifyFunction && !workload.answerSource) {
        const Dependence dependence = dependenceOnInputs(answers, plan);
        const bool isTooLoose = std::ranges::any_of(answers.evidence, acceptsAWrongOutput);
        // An unchanged answer proves nothing if some buffer kept its data, since it may depend on that one.
        answers.ignoresInputs = dependence == Dependence::None && workload.hasInputs() && !isTooLoose &&
                                replacesAllData(workload, InputSet::Reseeded);
        // Other inputs are worth a run only if they have another answer. They are also left out if the
        // tolerance is too loose for the timed inputs, since the row is then unchecked whatever they show.
        if (dependence != Dependence::Shown || isTooLoose) {
            answers.otherInputs.clear();
            std::erase_if(answers.byState,
                          [](const auto& each) { return each.first.inputs != InputSet::Timed; });
        }
    }
    answers.largestWideValue = largestWideValueOf(answers, plan, inputs);
    // Generate the other inputs now, so that they are among the arrays that a trial can make resident.
    for (const InputSet set : answers.otherInputs) {
        for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
            inputs.valuesOf(index, set);
        }
    }
    return answers;
}

bool UserAnswers::hasAny() const {
    return std::ranges::any_of(evidence, [](const Evidence& each) { return each.count > 0; });
}

bool UserAnswers::isConclusive(const UserWorkload& workload) const {
    if (workload.program->verifyFunction) {
        return true; // What a verify function covers is known only when it is called.
    }
    if (workload.answerSource || ignoresInputs) {
        return false;
    }
    for (std::size_t index = 0; index < evidence.size(); ++index) {
        const Evidence& each = evidence[index];
        const bool isOutput = workload.buffers[index].role == BufferRole::Output;
        // This includes an output that has no answer at all.
        const bool hasNoFiniteValue = each.notFinite == each.count && (isOutput || each.count > 0);
        // A grid that the job gives for the reference itself is taken to be meant as it is.
        const bool isCutShort = hasTooSmallAGrid(workload, *this, index) && !workload.reference->hasOwnGrid;
        const bool isComparedWithItself = isFromKernel[index] && isItsOwnReference(workload);
        if (hasNoFiniteValue || acceptsAWrongOutput(each) || isCutShort || isComparedWithItself) {
            return false;
        }
    }
    return std::ranges::any_of(evidence, &Evidence::showsAChange);
}

std::vector<std::string> UserAnswers::warnings(const UserWorkload& workload,
                                               std::span<const std::size_t> writtenInputs) const {
    const UserProgram& program = *workload.program;
    // Matching an answer source shows only that two jobs agree, so it does not count as a check.
    const bool isUnchecked = workload.answerSource || (!hasAny() && !program.verifyFunction);
    std::vector<std::string> warnings = warningsOfJob(workload, *this, isUnchecked);
    for (std::size_t index = 0; index < evidence.size() && !flaw; ++index) {
        const UserBuffer& buffer = workload.buffers[index];
        const bool isWritten = std::ranges::count(writtenInputs, index) > 0;
        const bool isCompared = evidence[index].count > 0 || workload.reference;
        if (buffer.role == BufferRole::Input && (isWritten || isFromKernel[index])) {
            warnings.push_back(fmt::format(
                "the {} writes the {}, which the job calls an input; it is restored before "
                "each launch and {}. Mark it as an output, or as scratch",
                isWritten ? "kernel" : "reference", buffer.title, isCompared ? "compared" : "not compared"));
        }
        if (isUnchecked) {
            continue;
        }
        if (buffer.role == BufferRole::Output && !isCompared && !program.verifyFunction) {
            warnings.push_back("nothing checks the " + buffer.title);
        }
        warnOfEvidence(workload, *this, index, warnings);
    }
    return warnings;
}

} // namespace kernelscope
