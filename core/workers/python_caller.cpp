// A job file may name two Python functions. A reference computes the expected outputs before the job is sent
// to a worker. A verify function judges the outputs that the worker sends back.

#include "workers/python_caller.hpp"

#include "plan/parallel_bytes.hpp"

namespace kernelscope {
namespace {

/// Whether two validated runs had the same inputs and gave the same outputs, so that only one needs
/// verifying.
bool areSameRun(const RunToVerify& one, const RunToVerify& other) {
    const auto areSameOutput = [](const auto& left, const auto& right) {
        if (!left || !right) {
            return left == right;
        }
        return haveSameBytes(left->view(), right->view());
    };
    return one.state.inputs == other.state.inputs &&
           std::ranges::equal(one.outputs, other.outputs, areSameOutput);
}

/// The value that a Python function gets for a parameter or a size. Empty for any other name.
std::string valueForPython(const UserWorkload& workload, const std::string& name) {
    const Parameters& parameters = workload.parametersForPython();
    if (parameters.contains(name)) {
        return parameters.at(name);
    }
    if (workload.point.sizes.contains(name)) {
        return workload.point.sizes.at(name);
    }
    return "";
}

} // namespace

bool PythonCaller::CachedAnswer::isValidFor(const UserWorkload& workload) const {
    // The program and the arrays are compared as pointers, and not by their contents.
    if (calledFor.program != workload.program || calledFor.seed != workload.seed ||
        calledFor.arrays != workload.arrays) {
        return false;
    }
    // These are the names of the buffers, sizes and parameters that the function takes.
    for (const std::string& name : answer.usedNames) {
        if (valueForPython(calledFor, name) != valueForPython(workload, name)) {
            return false;
        }
    }
    // A scratch buffer often grows with a parameter. That invalidates the answer only if the buffer is one of
    // the function's arguments.
    const auto areAlike = [&](const UserBuffer& one, const UserBuffer& other) {
        const bool areScratch = one.role == BufferRole::Scratch && other.role == BufferRole::Scratch;
        // A swap between launches may rename a buffer. The function knows it by `firstName`, the name that it
        // has before any swap.
        const bool isArgument = std::ranges::count(answer.usedNames, one.firstName) > 0;
        return one == other || (areScratch && !isArgument);
    };
    return std::ranges::equal(calledFor.buffers, workload.buffers, areAlike);
}

void PythonCaller::CachedAnswer::fillIn(UserWorkload& workload) const {
    for (std::size_t index = 0; index < workload.arrays.size(); ++index) {
        BufferArrays& arrays = workload.arrays[index];
        if (arrays.expected) {
            continue; // Expected values from a file take precedence over the function's.
        }
        arrays.expected = answer.expected[index];
        // Validation also runs the kernel on other inputs than the timed ones, and each has its answer.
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
        const auto reportUnlessCancelled = [stop, done, outcome] {
            if (!stop.stop_requested()) {
                done(outcome);
            }
        };
        QMetaObject::invokeMethod(&receiver_, reportUnlessCancelled, Qt::QueuedConnection);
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
    if (cached_ && cached_->isValidFor(job.user())) {
        cached_->fillIn(job.user());
        return false;
    }
    cached_.reset();
    // The thread's work writes the answer into `fresh`. Back on this thread, the second function then caches
    // it and gives it to the job.
    const auto fresh = std::make_shared<CachedAnswer>(CachedAnswer{job.user()});
    start(
        job.method.timeoutSeconds,
        [fresh, function = *function](PythonRun& run) {
            fresh->answer = callReference(fresh->calledFor, function, run);
            return PythonVerdict();
        },
        [this, fresh, &job, done](const Outcome& outcome) {
            if (!outcome.failure) {
                cached_.emplace(std::move(*fresh)).fillIn(job.user());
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
    // The pieces of one validated run arrive together, so a new start state begins a new run. That gets one
    // null array for each buffer.
    if (collected_.empty() || collected_.back().first != part.state) {
        collected_.emplace_back(part.state, workload.buffers.size());
    }
    std::shared_ptr<HostArray>& values = collected_.back().second[part.buffer];
    if (!values) {
        values = std::make_shared<HostArray>(buffer.type, buffer.count());
    }
    // The piece may come from another machine, so only the part that lies within the buffer is copied.
    const std::uint64_t firstByte = std::min(part.piece.first, buffer.count()) * byteSize(buffer.type);
    const auto target = values->bytes().subspan(firstByte);
    const auto bytes = part.piece.view().bytes;
    std::ranges::copy(bytes.first(std::min(bytes.size(), target.size())), target.begin());
}

std::vector<RunToVerify> PythonCaller::takeRunsToVerify() {
    std::vector<RunToVerify> runs;
    for (const auto& [state, outputs] : collected_) {
        const RunToVerify run{state, {outputs.begin(), outputs.end()}};
        if (std::ranges::none_of(runs, [&](const RunToVerify& known) { return areSameRun(known, run); })) {
            runs.push_back(run);
        }
    }
    collected_.clear();
    if (runs.empty()) {
        runs.emplace_back(); // The function is called even if the worker has sent no output.
    }
    return runs;
}

bool PythonCaller::startVerify(const Job& job, const Done& done) {
    if (job.isBuiltIn() || !isTimed(job.purpose)) {
        return false;
    }
    const auto& function = job.user().program->verifyFunction;
    if (!function) {
        return false;
    }
    const std::vector<RunToVerify> runs = takeRunsToVerify();
    const UserWorkload& workload = job.user();
    // A verify function that accepts everything proves nothing, so it is also tested with wrong outputs. That
    // test is skipped if the function has already passed it for this program and these buffers.
    const bool isKnownToReject = withTestedVerify_ && withTestedVerify_->program == workload.program &&
                                 withTestedVerify_->buffers == workload.buffers;
    start(
        job.method.timeoutSeconds,
        [workload, function = *function, runs, isKnownToReject](PythonRun& run) {
            return callVerifyFunction(workload, function, runs, isKnownToReject, run);
        },
        [this, workload, done](const Outcome& outcome) {
            // Unchecked means that the function's acceptance proves nothing about at least one output.
            if (!outcome.failure && !outcome.verdict.isUnchecked) {
                withTestedVerify_ = workload;
            }
            done(outcome);
        });
    return true;
}

std::string PythonCaller::mismatchHint(const Job& job) const {
    if (job.isBuiltIn() || !cached_ || !job.user().program->pythonReference) {
        return "";
    }
    return describeFixedParameters(job.user().point.parameters, job.user().parametersForPython(),
                                   cached_->answer.usedNames);
}

void PythonCaller::cancel() {
    thread_ = {}; // This asks the thread to stop, and waits for it.
    collected_.clear();
}

} // namespace kernelscope
