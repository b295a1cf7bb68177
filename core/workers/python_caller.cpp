#include "workers/python_caller.hpp"

#include "plan/parallel_bytes.hpp"

namespace kernelscope {
namespace {

bool areSameRun(const RunToVerify& one, const RunToVerify& other) {
    const auto areSameOutput = [](const auto& left, const auto& right) {
        return left && right ? haveSameBytes(left->view(), right->view()) : left == right;
    };
    return one.state.inputs == other.state.inputs &&
           std::ranges::equal(one.outputs, other.outputs, areSameOutput);
}

} // namespace

bool PythonCaller::Known::serves(const UserWorkload& workload) const {
    const auto valueIn = [](const UserWorkload& asked, const std::string& name) -> std::string {
        const Parameters& parameters = asked.parametersForPython();
        if (parameters.contains(name)) {
            return parameters.at(name);
        }
        return asked.point.sizes.contains(name) ? asked.point.sizes.at(name) : "";
    };
    // Scratch often grows with a parameter, and matters only if the function takes it.
    const auto isAlike = [&](const UserBuffer& one, const UserBuffer& other) {
        return one == other || (one.role == BufferRole::Scratch && other.role == BufferRole::Scratch &&
                                std::ranges::count(answer.usedNames, one.firstName) == 0);
    };
    return question.program == workload.program && question.seed == workload.seed &&
           question.arrays == workload.arrays &&
           std::ranges::equal(question.buffers, workload.buffers, isAlike) &&
           std::ranges::all_of(answer.usedNames, [&](const std::string& name) {
               return valueIn(question, name) == valueIn(workload, name);
           });
}

void PythonCaller::Known::fillIn(UserWorkload& workload) const {
    for (std::size_t index = 0; index < workload.arrays.size(); ++index) {
        BufferArrays& arrays = workload.arrays[index];
        if (arrays.expected) {
            continue; // A file takes precedence.
        }
        arrays.expected = answer.expected[index];
        for (std::size_t other = 0; other < answer.otherExpected.size(); ++other) {
            arrays.otherExpected.at(other) = answer.otherExpected[other][index];
        }
    }
    workload.otherInputs = answer.otherInputs;
}

void PythonCaller::start(double timeoutSeconds, const std::function<PythonVerdict(PythonRun&)>& work,
                         const Done& done) {
    thread_ = std::jthread([=, this](const std::stop_token& stop) {
        PythonRun run{timeoutSeconds, stop};
        Outcome outcome;
        try {
            outcome.verdict = work(run);
        } catch (const InputError& mistake) {
            outcome.failure = Status::BuildFailed;
            outcome.cause = mistake.diagnostic();
            outcome.isMistake = true;
        } catch (const PythonFailure& failure) {
            outcome.failure = failure.status;
            outcome.cause = failure.diagnostic();
        } catch (const std::bad_alloc&) {
            outcome.failure = Status::RuntimeError;
            outcome.cause.text = "this machine is out of memory";
        }
        outcome.printed = run.printed;
        QMetaObject::invokeMethod(
            &receiver_, [=] { stop.stop_requested() ? void() : done(outcome); }, Qt::QueuedConnection);
    });
}

bool PythonCaller::startReference(Job& job, const Done& done) {
    if (job.isBuiltIn() || !isTimed(job.purpose) || job.user().refusal) {
        return false;
    }
    const auto& function = job.user().program->pythonReference;
    if (!function) {
        return false;
    }
    if (known_ && known_->serves(job.user())) {
        known_->fillIn(job.user());
        return false;
    }
    known_.reset();
    const auto fresh = std::make_shared<Known>(Known{job.user()});
    start(
        job.method.timeoutSeconds,
        [fresh, function = *function](PythonRun& run) {
            fresh->answer = callReference(fresh->question, function, run);
            return PythonVerdict();
        },
        [this, fresh, &job, done](const Outcome& outcome) {
            if (!outcome.failure) {
                known_.emplace(std::move(*fresh)).fillIn(job.user());
            }
            done(outcome);
        });
    return true;
}

void PythonCaller::collect(const UserWorkload& workload, const reply::ToVerify& part) {
    if (part.buffer >= workload.buffers.size()) {
        return;
    }
    const UserBuffer& buffer = workload.buffers[part.buffer];
    if (left_.empty() || left_.back().first != part.state) {
        left_.emplace_back(part.state, workload.buffers.size());
    }
    std::shared_ptr<HostArray>& values = left_.back().second[part.buffer];
    if (!values) {
        values = std::make_shared<HostArray>(buffer.type, buffer.count());
    }
    const auto rest =
        values->bytes().subspan(std::min(part.piece.first, buffer.count()) * byteSize(buffer.type));
    const auto bytes = part.piece.view().bytes;
    std::ranges::copy(bytes.first(std::min(bytes.size(), rest.size())), rest.begin());
}

bool PythonCaller::startCheck(const Job& job, const Done& done) {
    if (job.isBuiltIn() || !isTimed(job.purpose)) {
        return false;
    }
    const auto& function = job.user().program->pythonCheck;
    if (!function) {
        return false;
    }
    std::vector<RunToVerify> runs;
    for (const auto& [state, outputs] : std::exchange(left_, {})) {
        const RunToVerify run{state, {outputs.begin(), outputs.end()}};
        if (std::ranges::none_of(runs, [&](const RunToVerify& known) { return areSameRun(known, run); })) {
            runs.push_back(run);
        }
    }
    runs.resize(std::max<std::size_t>(runs.size(), 1));
    const UserWorkload& workload = job.user();
    const bool isKnownToReject = withSoundCheck_ && withSoundCheck_->program == workload.program &&
                                 withSoundCheck_->buffers == workload.buffers;
    start(
        job.method.timeoutSeconds,
        [workload, function = *function, runs, isKnownToReject](PythonRun& run) {
            return callCheck(workload, function, runs, isKnownToReject, run);
        },
        [this, workload, done](const Outcome& outcome) {
            if (!outcome.failure && !outcome.verdict.isUnchecked) {
                withSoundCheck_ = workload;
            }
            done(outcome);
        });
    return true;
}

std::string PythonCaller::mismatchHint(const Job& job) const {
    if (job.isBuiltIn() || !known_ || !job.user().program->pythonReference) {
        return "";
    }
    return describeFixedParameters(job.user().point.parameters, job.user().parametersForPython(),
                                   known_->answer.usedNames);
}

void PythonCaller::cancel() {
    thread_ = {};
    left_.clear();
}

} // namespace kernelscope
