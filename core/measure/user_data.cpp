#include "measure/user_data.hpp"

#include "measure/reference_run.hpp"
#include "measure/validator.hpp"

namespace kernelscope {

void UserData::switchTo(const UserWorkload& workload, Backend& backend, RunObserver& observer) {
    switchInputsTo(workload);
    if (const AnswerKey key = answerKey(); key != answerKey_) {
        answerKey_.reset();
        findAnswers(backend, observer);
        answerKey_ = key;
    }
}

void UserData::switchInputsTo(const UserWorkload& workload) {
    workload_ = workload;
    writtenInputs_.reset();
    generated_.resize(workload_.buffers.size());
    for (std::size_t index = 0; index < generated_.size(); ++index) {
        const UserBuffer& buffer = workload_.buffers[index];
        Generated& generated = generated_[index];
        const std::tuple recipe{buffer.type, buffer.count(), buffer.filling, buffer.image, workload_.seed};
        if (!buffer.filling || workload_.arrays.at(index).values) {
            generated = {};
        } else if (!generated.values || generated.recipe != recipe) {
            generated = {}; // Free the old values before making the new ones.
            generated = {recipe, std::make_shared<HostArray>(generateValues(buffer, workload_.seed))};
        }
    }
}

std::optional<ArrayView> UserData::filled(std::size_t buffer) const {
    const auto& given = workload_.arrays.at(buffer).values;
    const auto& values = given ? given : generated_[buffer].values;
    return values ? std::optional(values->view().slice(0, workload_.buffers[buffer].count())) : std::nullopt;
}

// The plan has the inputs themselves first, and then the originals of the other buffers that are filled.
std::vector<ArrayView> UserData::inputs() const {
    std::vector<ArrayView> views;
    for (const bool takesInputs : {true, false}) {
        for (std::size_t index = 0; index < generated_.size(); ++index) {
            if (const auto values = filled(index);
                values && (workload_.buffers[index].role == BufferRole::Input) == takesInputs) {
                views.push_back(*values);
            }
        }
    }
    return views;
}

std::vector<std::shared_ptr<const HostArray>> UserData::lastingArrays() const {
    std::vector<std::shared_ptr<const HostArray>> arrays;
    for (std::size_t index = 0; index < answers_.size(); ++index) {
        arrays.insert(arrays.end(), {workload_.arrays.at(index).values, generated_[index].values});
        std::ranges::copy(answers_[index].byPoison, std::back_inserter(arrays));
    }
    std::erase(arrays, nullptr);
    return arrays;
}

UserData::AnswerKey UserData::answerKey() const {
    const UserProgram& program = *workload_.program;
    AnswerKey key{program.source.label(), program.buildOptions, program.tolerance,
                  workload_.buffers,      workload_.arrays,     workload_.seed};
    // An edit that only moves lines of the job file leaves the answers as they are.
    std::ranges::for_each(key.buffers, [](UserBuffer& buffer) { buffer.title.clear(); });
    if (workload_.reference) {
        UserLaunch& launch = key.reference.emplace(*workload_.reference).launch;
        launch.kernel.line = launch.dispatchLine = 0;
        std::ranges::for_each(launch.arguments, [](UserArgument& argument) { argument.line = 0; });
    }
    return key;
}

void UserData::findAnswers(Backend& backend, RunObserver& observer) {
    answers_.assign(workload_.buffers.size(), {});
    std::vector<std::optional<ArrayView>> before;
    before.reserve(answers_.size());
    for (std::size_t index = 0; index < answers_.size(); ++index) {
        before.push_back(filled(index));
    }
    const ReferenceRun run =
        workload_.reference ? runReference(workload_, inputs(), before, backend, observer) : ReferenceRun();
    flaw_ = run.flaw;
    for (std::size_t index = 0; index < answers_.size(); ++index) {
        Answer& answer = answers_[index];
        if (const auto& expected = workload_.arrays.at(index).expected) {
            answer.byPoison = {expected};
        } else if (workload_.reference && !run.byPoison[index].empty()) {
            answer = {.byPoison = run.byPoison[index], .isFromKernel = true};
        } else {
            continue;
        }
        const ArrayView first = answer.byPoison.front()->view();
        answer.evidence = answer.byPoison.size() > 1 && !before[index]
                              ? weighEvidenceOfTwoRuns(first, answer.byPoison.back()->view())
                              : weighEvidence(first, before[index],
                                              workload_.program->toleranceOf(workload_.buffers[index]));
        if (!before[index] && answer.isFromKernel && answer.evidence.unchanged == answer.evidence.count) {
            throw InputError(workload_.program->place(workload_.reference->launch.kernel.line),
                             "the reference kernel writes nothing to the {}", workload_.buffers[index].title);
        }
    }
}

void UserData::noticeWrites(Trial& trial) {
    if (writtenInputs_) {
        return;
    }
    std::vector<std::size_t> written;
    for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
        if (const auto before = filled(index);
            before && workload_.buffers[index].role == BufferRole::Input && !holds(trial, index, *before)) {
            trial.keep(index, *before);
            written.push_back(index);
        }
    }
    writtenInputs_ = written;
}

bool UserData::isWrittenInput(std::size_t buffer) const {
    return writtenInputs_ && std::ranges::count(*writtenInputs_, buffer) > 0;
}

void UserData::giveAnswer(std::byte poison, const Expect& expect) {
    for (std::size_t index = 0; index < answers_.size(); ++index) {
        ArrayView right;
        if (const auto& both = answers_[index].byPoison; !both.empty()) {
            right = (poison == poisonBefore ? both.front() : both.back())->view();
        } else if (workload_.reference && isWrittenInput(index)) {
            right = filled(index).value_or(ArrayView()); // as the reference leaves it
        }
        for (std::uint64_t first = 0; first < right.size(); first += pieceSize) {
            expect({index, right.slice(first, std::min(pieceSize, right.size() - first))});
        }
    }
}

// A reference that leaves many elements was launched with too few work-items if it changes about one element
// for each, or if its changes end about where its grid does.
bool UserData::hasTooSmallAGrid(const Answer& answer) const {
    const Evidence& evidence = answer.evidence;
    const std::uint64_t grid =
        answer.isFromKernel ? workload_.reference->launch.grid.volume() : evidence.count;
    return grid < evidence.count && 4 * evidence.unchanged >= evidence.count &&
           (2 * (evidence.count - evidence.unchanged) > grid ||
            (evidence.changesEnd <= grid && 2 * evidence.changesEnd > grid));
}

bool UserData::isItsOwnReference() const {
    const auto& reference = workload_.reference;
    const UserLaunch& launch = workload_.launches.front();
    return reference && reference->launch.kernel.text == launch.kernel.text &&
           reference->parameters == workload_.point.parameters && reference->launch.grid == launch.grid &&
           reference->launch.group == launch.group;
}

bool UserData::checksAnything() const {
    const auto tells = [](const Answer& answer) { return answer.evidence.isTelling; };
    const auto misleads = [&](const Answer& answer) {
        return (answer.evidence.count > 0 && answer.evidence.notFinite == answer.evidence.count) ||
               (hasTooSmallAGrid(answer) && !workload_.reference->hasOwnGrid) ||
               (answer.isFromKernel && isItsOwnReference());
    };
    const auto isCovered = [](const UserBuffer& buffer, const Answer& answer) {
        return buffer.role != BufferRole::Output || !answer.byPoison.empty();
    };
    // What a verify function covers is known only when it is called.
    return workload_.program->pythonCheck ||
           (std::ranges::any_of(answers_, tells) && std::ranges::none_of(answers_, misleads) &&
            std::ranges::equal(workload_.buffers, answers_, isCovered));
}

std::vector<std::size_t> UserData::buffersToVerify() const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; workload_.program->pythonCheck && index < answers_.size(); ++index) {
        if (workload_.buffers[index].role == BufferRole::Output) {
            indices.push_back(index);
        }
    }
    return indices;
}

void UserData::addWarnings(std::size_t buffer, std::vector<std::string>& warnings) const {
    const std::string& title = workload_.buffers[buffer].title;
    const Answer& answer = answers_[buffer];
    const auto [count, notFinite, unchanged, changesEnd, isTelling] = answer.evidence;
    const bool isCompared = !answer.byPoison.empty() || workload_.reference;
    if (workload_.buffers[buffer].role == BufferRole::Input &&
        (isWrittenInput(buffer) || answer.isFromKernel)) {
        warnings.push_back(
            fmt::format("the {} writes the {}, which the job calls an input; it is restored before "
                        "each launch and {}. Mark it as an output, or as scratch",
                        isWrittenInput(buffer) ? "kernel" : "reference", title,
                        isCompared ? "compared" : "not compared"));
    } else if (workload_.buffers[buffer].role == BufferRole::Output && !isCompared &&
               !workload_.program->pythonCheck) {
        warnings.push_back("nothing checks the " + title);
    }
    if (count > 0 && 2 * notFinite >= count) {
        warnings.push_back(
            fmt::format("{} of the {} expected values of the {} are NaN or infinite, and comparing "
                        "those shows nothing; choose another range of data",
                        withThousands(notFinite), withThousands(count), title));
    }
    if (hasTooSmallAGrid(answer) || (unchanged > 0 && !filled(buffer))) {
        warnings.push_back(
            fmt::format("the reference left {} of {} elements {} in the {}; if its grid is too "
                        "small, give reference_grid",
                        withThousands(unchanged), withThousands(count),
                        filled(buffer) ? "unchanged" : "unwritten", title));
    } else if (count > 0 && !isTelling && notFinite < count &&
               workload_.buffers[buffer].role == BufferRole::Output) {
        warnings.push_back(fmt::format("the {} is expected to keep its values within the tolerance, as it "
                                       "would if the kernel did nothing",
                                       title));
    }
}

std::vector<std::string> UserData::warnings() const {
    const bool hasAnswer =
        std::ranges::any_of(answers_, [](const Answer& each) { return !each.byPoison.empty(); });
    const bool isUnchecked = !hasAnswer && !workload_.program->pythonCheck;
    std::vector<std::string> warnings(
        isUnchecked ? 1 : 0, workload_.program->jobName.ends_with(".json")
                                 ? "nothing checks the output: give the file ReferenceArguments"
                                 : "nothing checks the output: give the job a reference or an expect file");
    if (isItsOwnReference()) {
        warnings.emplace_back("the kernel is its own reference here, so comparing them shows nothing");
    }
    for (std::size_t index = 0; index < answers_.size(); ++index) {
        if (!flaw_ && (!isUnchecked || isWrittenInput(index))) {
            addWarnings(index, warnings);
        }
    }
    return warnings;
}

} // namespace kernelscope
