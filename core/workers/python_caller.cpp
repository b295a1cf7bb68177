#include "workers/python_caller.hpp"

namespace kernelscope {

bool PythonCaller::Known::serves(const UserWorkload& workload) const {
    const auto valueIn = [](const JobPoint& point, const std::string& name) {
        return point.sizes.contains(name)        ? point.sizes.at(name)
               : point.parameters.contains(name) ? point.parameters.at(name)
                                                 : "";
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
               return valueIn(question.point, name) == valueIn(workload.point, name);
           });
}

void PythonCaller::Known::fillIn(UserWorkload& workload) const {
    for (std::size_t index = 0; index < workload.arrays.size(); ++index) {
        auto& expected = workload.arrays[index].expected;
        expected = expected ? expected : answer.expected[index];
    }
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
    auto& rounds = left_[part.buffer];
    if (part.piece.first == 0 || rounds.empty()) {
        rounds.push_back(std::make_shared<HostArray>(buffer.type, buffer.count()));
    }
    const auto rest =
        rounds.back()->bytes().subspan(std::min(part.piece.first, buffer.count()) * byteSize(buffer.type));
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
    std::vector<ArraysByBuffer> rounds(1, ArraysByBuffer(job.user().buffers.size()));
    for (const auto& [buffer, arrays] : std::exchange(left_, {})) {
        rounds.resize(std::max(rounds.size(), arrays.size()), rounds.front());
        for (std::size_t round = 0; round < arrays.size(); ++round) {
            rounds[round][buffer] = arrays[round];
        }
    }
    start(
        job.method.timeoutSeconds,
        [workload = job.user(), function = *function, rounds](PythonRun& run) {
            return callCheck(workload, function, rounds, run);
        },
        done);
    return true;
}

void PythonCaller::cancel() {
    thread_ = {};
    left_.clear();
}

} // namespace kernelscope
