// Gets the right answers for a user's job by running another kernel. That is the job's reference kernel, or
// its answer source: another job, whose outputs this one must match. Each run starts from a StartState, which
// is a set of inputs (Timed is the job's own data) and a kind of garbage.

#include "measure/reference_run.hpp"

#include "measure/evidence.hpp"
#include "measure/validator.hpp"

namespace kernelscope {
namespace {

/// Forwards only the waits, labelled as the reference kernel's. Other events would be mistaken for the job's.
class ReferenceObserver : public RunObserver {
public:
    explicit ReferenceObserver(RunObserver& observer) : observer_(observer) {}
    void waitBegan(const char* /*activity*/, double graceSeconds) override {
        observer_.waitBegan("the reference kernel", graceSeconds);
    }
    void waitEnded() override { observer_.waitEnded(); }

private:
    RunObserver& observer_;
};

/// The answer source, with the job's own input arrays. withAnswerOf() has put the job's buffers first in it,
/// so an index means the same buffer in both.
UserWorkload workloadOfAnswerSource(const UserWorkload& workload) {
    UserWorkload answerSource = *workload.answerSource;
    answerSource.arrays.assign(answerSource.buffers.size(), {});
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        answerSource.arrays[index].values = workload.arrays[index].values;
    }
    return answerSource;
}

/// The job with the reference kernel's launch, parameters and source in place of its own.
UserWorkload workloadOfReference(const UserWorkload& workload) {
    UserWorkload reference = workload;
    reference.launches = {workload.reference->launch};
    reference.point.parameters = workload.reference->parameters;
    if (const auto& source = workload.program->referenceSource) {
        UserProgram program = *workload.program;
        program.source = *source;
        reference.program = std::make_shared<UserProgram>(std::move(program));
    }
    return reference;
}

UserWorkload workloadThatAnswers(const UserWorkload& workload) {
    if (workload.answerSource) {
        return workloadOfAnswerSource(workload);
    }
    return workloadOfReference(workload);
}

/// Runs a workload's reference kernel or its answer source, and reads its answers.
class ReferenceRunner {
public:
    ReferenceRunner(const UserWorkload& workload, UserInputs& inputs, Backend& backend, RunObserver& observer)
        : workload_(workload), inputs_(inputs), observer_(observer) {
        const UserWorkload reference = workloadThatAnswers(workload);
        trial_ = build(reference, backend);
        // An answer source may have buffers of its own that start as zeros. It shares all others with the
        // job.
        UserInputs own = inputs;
        own.switchTo(reference);
        // This upload is not timed, so load() gets empty arrays, and the quicker setInput() sends the values.
        trial_->load(std::vector<ArrayView>(own.uploads().size()));
        for (std::size_t index = 0; index < reference.buffers.size(); ++index) {
            if (const auto values = own.valuesOf(index, InputSet::Timed)) {
                trial_->setInput(index, *values);
            }
        }
    }

    /// Adds an answer for the timed inputs with each kind of garbage, and sets the flaw if two runs disagree.
    void answerTimedInputs(ReferenceRuns& runs) {
        // This state is the timed inputs with NaN as garbage, so the loop below has the other three kinds.
        run(stateBeforeTiming);
        detectWrittenInputs();
        const Answer first = readAnswer(/*known=*/{});
        runs.answers[stateBeforeTiming] = first;
        // If the reference leaves elements unwritten, each garbage has an answer of its own. Once a second
        // run has given the same answer, the other garbage needs no run.
        bool mayDependOnGarbage = true;
        for (const Garbage garbage : {Garbage::Highest, Garbage::Lowest, Garbage::Zero}) {
            Answer answer = first;
            if (mayDependOnGarbage && !runs.flaw) {
                run({InputSet::Timed, garbage});
                answer = readAnswer(first);
                // This compares pointers, which is enough because readAnswer() shares the arrays that are
                // equal.
                mayDependOnGarbage = answer != first;
                runs.flaw = flawOf(first, answer, garbage);
            }
            runs.answers[{InputSet::Timed, garbage}] = answer;
        }
    }

    /// Adds the answer for the inputs `wanted`. If that is nearly all NaN or infinite, the inputs are outside
    /// the reference's domain. This then tries ever milder ones, and adds nothing if none will do.
    void answerOtherInputs(InputSet wanted, ReferenceRuns& runs) {
        // The kernel under test will get the same garbage with these inputs: the n-th set has the n-th kind.
        const Garbage garbage = garbageAfterTiming.at(runs.otherInputs.size());
        for (std::optional<InputSet> set = wanted; set; set = milderThan(*set)) {
            run({*set, garbage});
            const Answer answer = readAnswer(/*known=*/{});
            // Each buffer's answer is held against the one for the timed inputs, which may be mostly NaN by
            // design. A buffer that has no answer is null.
            const auto isUsable = [](const auto& other, const auto& timed) {
                return !other || isUsableAnswer(other->view(), timed->view());
            };
            if (std::ranges::equal(answer, runs.answers.at(stateBeforeTiming), isUsable)) {
                runs.answers[{*set, garbage}] = answer;
                runs.otherInputs.push_back(*set);
                return;
            }
        }
    }

private:
    /// A reference is built with the first value of each parameter, which may not compile on this device. It
    /// is then built again with the job's own values for the parameters that it does not use.
    std::unique_ptr<Trial> build(UserWorkload reference, Backend& backend) {
        Result unused;
        try {
            return backend.prepare(Job{reference}, unused, observer_);
        } catch (const BuildError&) {
            if (!workload_.reference) {
                throw;
            }
        }
        for (const auto& [name, value] : workload_.point.parameters) {
            if (std::ranges::count(workload_.reference->usedParameters, name) == 0) {
                reference.point.parameters[name] = value;
            }
        }
        return backend.prepare(Job{reference}, unused, observer_);
    }

    /// Gives the trial the inputs and the garbage of `state`, and launches it once.
    void run(StartState state) {
        inputs_.change(*trial_, loaded_, state.inputs);
        loaded_ = state.inputs;
        trial_->fillWithGarbage(state.garbage);
        const ObservedWait wait(observer_, ""); // ReferenceObserver supplies the name.
        trial_->run();
    }

    /// Finds the buffers that have an answer: the outputs, and the inputs that a reference kernel writes. It
    /// also has the trial restore every written input before each run.
    void detectWrittenInputs() {
        for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
            const BufferRole role = workload_.buffers[index].role;
            const ArrayView before = inputs_.valuesOf(index, InputSet::Timed).value_or(ArrayView());
            const bool isWrittenInput = role == BufferRole::Input && !holds(*trial_, index, before);
            if (isWrittenInput) {
                trial_->restoreBeforeEachRun(index, before);
            }
            isAnswered_.push_back(role == BufferRole::Output || (isWrittenInput && !workload_.answerSource));
        }
    }

    /// Reads the buffers. Where one equals its array in `known`, the result shares that array.
    Answer readAnswer(Answer known) {
        known.resize(isAnswered_.size());
        for (std::size_t index = 0; index < known.size(); ++index) {
            if (isAnswered_[index] && !(known[index] && holds(*trial_, index, known[index]->view()))) {
                known[index] = std::make_shared<HostArray>(downloadWhole(*trial_, index));
            }
        }
        return known;
    }

    /// Describes how two runs on the same inputs disagree, if they do. The second started from `garbage`.
    std::optional<std::string> flawOf(const Answer& first, const Answer& second, Garbage garbage) {
        for (std::size_t index = 0; index < first.size(); ++index) {
            if (first[index] == second[index]) {
                continue;
            }
            const PlannedBuffer& buffer = trial_->plan().buffers[index];
            const RunOutput firstRun{first[index]->view(), stateBeforeTiming.garbage};
            const std::uint64_t count = countDifferences(buffer, firstRun, {second[index]->view(), garbage});
            if (count == 0) {
                continue;
            }
            const std::string fact =
                fmt::format("two runs of the reference differ in {} of the {} elements of the {}", count,
                            buffer.size, buffer.name);
            // A third run, from the first garbage again, shows whether the result depends on the garbage or
            // is random.
            run(stateBeforeTiming);
            const HostArray again = downloadWhole(*trial_, index);
            if (countDifferences(buffer, firstRun, {again.view(), stateBeforeTiming.garbage}) == 0) {
                return fmt::format("{}: {}", fact, dependenceOnGarbage);
            }
            return fact + ", so it gives no right answer. It may need another group; if the order may vary, "
                          "check with a verify function";
        }
        return std::nullopt;
    }

    const UserWorkload& workload_;
    UserInputs& inputs_;
    ReferenceObserver observer_;
    std::unique_ptr<Trial> trial_;
    InputSet loaded_ = InputSet::Timed; ///< The inputs that the trial holds now.
    std::vector<bool> isAnswered_;      ///< By buffer: whether its contents after a run are an answer.
};

} // namespace

ReferenceRuns runReference(const UserWorkload& workload, UserInputs& inputs, Backend& backend,
                           RunObserver& observer) {
    ReferenceRunner runner(workload, inputs, backend, observer);
    ReferenceRuns runs;
    runner.answerTimedInputs(runs);
    for (const InputSet set : workload.otherInputs) {
        if (!runs.flaw) {
            runner.answerOtherInputs(set, runs);
        }
    }
    return runs;
}

} // namespace kernelscope
