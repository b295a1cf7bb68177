#include "jobs/python/functions.hpp"

#include "base/system.hpp"
#include "formats/files.hpp"
#include "formats/json_values.hpp"
#include "jobs/file/axis_values.hpp"
#include "plan/garbage.hpp"
#include "plan/other_inputs.hpp"

#include <QScopeGuard>
#include <QTemporaryDir>

#include <cmath>
#include <future>

namespace kernelscope {
namespace {

QJsonArray buffersOf(const UserWorkload& workload) {
    QJsonArray buffers;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const UserBuffer& buffer = workload.buffers[index];
        const char kind = isFloat(buffer.type) ? 'f' : nameOf(buffer.type).front();
        buffers.append(
            QJsonObject{{"name", json(buffer.name)},
                        {"is_compared", workload.reference || workload.arrays[index].expected},
                        {"role", json(nameOf(buffer.role))},
                        {"dtype", json(fmt::format("{}{}", kind, byteSize(buffer.type)))},
                        {"shape", jsonList(buffer.shape,
                                           [](std::uint64_t length) { return static_cast<qint64>(length); })},
                        {"records", json(buffer.recordType)},
                        {"first_name", json(buffer.firstName)},
                        {"garbage", static_cast<int>(garbageByte(stateBeforeTiming.garbage, buffer.type))},
                        {"is_normalised", buffer.image && buffer.image->isNormalised}});
    }
    return buffers;
}

/// The temporary folder through which arrays go to Python and come back.
class Exchange {
public:
    Exchange(const UserWorkload& workload, const PythonFunction& function)
        : workload_(workload), function_(function) {
        if (!folder_.isValid()) {
            throw InputError("a temporary folder cannot be made: {}", folder_.errorString().toStdString());
        }
    }

    /// Writes the buffers as they are filled, and returns them by name, with `suffix` and without.
    QJsonObject addFilledBuffers(InputSet set, const std::string& suffix) {
        QJsonObject arrays;
        for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
            const UserBuffer& buffer = workload_.buffers[index];
            if (!buffer.filling) {
                continue;
            }
            const auto recipe = recipeOf(workload_, index, set);
            QJsonObject& array = written_[{index, recipe ? recipe->set : InputSet::Timed}];
            if (array.isEmpty() && recipe) {
                array = add(index, generateValues(*recipe).view(), false);
            } else if (array.isEmpty()) {
                array = add(index, workload_.arrays[index].values->view().slice(0, buffer.count()), false);
            }
            arrays[QString::fromStdString(buffer.firstName)] = array;
            arrays[QString::fromStdString(buffer.firstName + suffix)] = array;
        }
        return arrays;
    }

    QJsonObject add(std::size_t buffer, ArrayView values, bool isFromDevice) {
        QFile file(folder_.filePath(QString("array%1").arg(arrayCount_++)));
        if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
            throwWriteError(file);
        }
        appendWhole(file, {reinterpret_cast<const char*>(values.bytes.data()), values.bytes.size()});
        return {{"file", file.fileName()},
                {"buffer", static_cast<qint64>(buffer)},
                {"is_from_device", isFromDevice}};
    }

    /// `request` holds what is particular to a reference or a verify function.
    QJsonDocument call(QJsonObject request, PythonRun& run) {
        QJsonObject numbers;
        QJsonObject words;
        for (const Parameters* values : {&workload_.point.sizes, &workload_.parametersForPython()}) {
            for (const auto& [name, text] : *values) {
                const auto literal = pythonLiteralOf(text);
                (literal ? numbers : words)[QString::fromStdString(name)] = json(literal.value_or(text));
            }
        }
        request["file"] = json(function_.file);
        request["function"] = json(function_.name);
        request["buffers"] = buffersOf(workload_);
        request["numbers"] = numbers;
        request["words"] = words;
        writeFileAtomically(folder_.filePath("request.json").toStdString(), jsonText(request));
        runPython(function_, folder_.path(), run);
        return readReply();
    }

    /// Null if the function gave nothing for this buffer.
    [[nodiscard]] std::shared_ptr<const HostArray> expected(std::size_t index) const {
        QFile file(folder_.filePath(QString("expected%1").arg(index)));
        if (!file.open(QIODevice::ReadOnly)) {
            return nullptr;
        }
        auto values =
            std::make_shared<HostArray>(workload_.buffers[index].type, workload_.buffers[index].count());
        const std::span<std::byte> bytes = values->bytes();
        preferHugePages(bytes);
        if (file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes)) {
            throw InputError("its answer in {} is cut short", file.fileName().toStdString());
        }
        return values;
    }

private:
    /// Empty if the value is neither a finite number nor a truth value.
    static std::optional<std::string> pythonLiteralOf(const std::string& text) {
        if (text == "true" || text == "false") {
            return text == "true" ? "True" : "False";
        }
        const auto number = numberOfValue(text);
        if (!number || !std::isfinite(*number)) {
            return std::nullopt;
        }
        return *number == std::floor(*number) && text.find('.') == std::string::npos
                   ? fmt::format("{:.0f}", *number)
                   : fmt::format("{:#}", static_cast<double>(*number));
    }

    [[nodiscard]] QJsonDocument readReply() const {
        QFile file(folder_.filePath("reply.json"));
        const QJsonDocument reply =
            file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()) : QJsonDocument();
        if (reply["mistake"].isString()) {
            throw InputError("{}", reply["mistake"].toString().toStdString());
        }
        if (!reply.isObject() || reply["raised"].isString()) {
            throw PythonFailure(
                Status::RuntimeError,
                fmt::format("{} failed:\n{}", function_.label(),
                            reply["raised"].toString("Python ended without an answer").toStdString()));
        }
        return reply;
    }

    const UserWorkload& workload_;
    const PythonFunction& function_;
    QTemporaryDir folder_;
    int arrayCount_ = 0;
    /// By buffer and the set of its values.
    std::map<std::pair<std::size_t, InputSet>, QJsonObject> written_;
};

auto atFunction(const UserWorkload& workload, const PythonFunction& function, const auto& action) {
    return inContext(workload.program->place(function.line),
                     [&] { return inContext(function.label(), action); });
}

std::vector<std::string> namesIn(const QJsonDocument& reply) {
    std::vector<std::string> names;
    for (const auto& name : reply["names"].toArray()) {
        names.push_back(name.toString().toStdString());
    }
    return names;
}

PythonAnswer askReference(const UserWorkload& workload, const PythonFunction& function, InputSet set,
                          PythonRun& run) {
    Exchange exchange(workload, function);
    const QJsonObject round{{"arrays", exchange.addFilledBuffers(set, "")}, {"inputs", json(nameOf(set))}};
    const QJsonDocument reply = exchange.call({{"verifies", false}, {"rounds", QJsonArray{round}}}, run);
    PythonAnswer answer;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        answer.expected.push_back(exchange.expected(index));
    }
    answer.usedNames = namesIn(reply);
    return answer;
}

/// Any failure only means that the inputs are outside the function's domain. What it prints is dropped, since
/// the user did not choose them.
ArraysByBuffer askForOtherInputs(const UserWorkload& workload, const PythonFunction& function, InputSet set,
                                 PythonRun run) {
    try {
        return askReference(workload, function, set, run).expected;
    } catch (const Error&) {
        return ArraysByBuffer(workload.buffers.size());
    }
}

bool isUsable(const ArraysByBuffer& other, const ArraysByBuffer& timed) {
    return std::ranges::equal(other, timed, [](const auto& one, const auto& usual) {
        return one && usual ? isUsableAnswer(one->view(), usual->view()) : one == usual;
    });
}

bool holdsOnlyGarbage(const std::shared_ptr<const HostArray>& output) {
    const auto isGarbage = [&](std::byte each) {
        return each == garbageByte(stateBeforeTiming.garbage, output->type());
    };
    return output && std::ranges::all_of(output->view().bytes, isGarbage);
}

std::string circumstancesOf(const UserWorkload& workload, const RunToVerify& run) {
    const StartState state = run.state;
    if (state.inputs != InputSet::Timed) {
        const auto [circumstance, cure] = describeOtherInputs(workload, state.inputs);
        return cure.empty() ? ' ' + circumstance : fmt::format(" {} ({})", circumstance, cure);
    }
    const std::string cure = "may depend on what the output held before (try data = \"zero\")";
    if (state != stateBeforeTiming) {
        return " after the timed runs, which " + cure;
    }
    return std::ranges::any_of(run.outputs, holdsOnlyGarbage) ? ", which is unwritten or " + cure : "";
}

} // namespace

PythonAnswer callReference(const UserWorkload& workload, const PythonFunction& function, PythonRun& run) {
    return atFunction(workload, function, [&] {
        // Each set has a process of its own, so that they take no longer together than one does.
        std::stop_source endOfOthers;
        std::vector<std::future<ArraysByBuffer>> others;
        const auto endOthers = [&] { endOfOthers.request_stop(); };
        const std::stop_callback ifCancelled(run.stop, endOthers);
        const auto ifFailed = qScopeGuard(endOthers);
        const PythonRun otherRun{run.timeoutSeconds, endOfOthers.get_token()};
        others.reserve(workload.otherInputs.size());
        for (const InputSet set : workload.otherInputs) {
            others.push_back(std::async(std::launch::async, [&, set, otherRun] {
                return askForOtherInputs(workload, function, set, otherRun);
            }));
        }
        const auto start = std::chrono::steady_clock::now();
        PythonAnswer answer = askReference(workload, function, InputSet::Timed, run);
        // A function that takes far longer for other inputs may never end for them.
        const std::chrono::duration<double> patience =
            (4 * (std::chrono::steady_clock::now() - start)) + std::chrono::seconds(5);
        const PythonRun milderRun{patience.count(), run.stop};
        for (const auto& other : others) {
            if (other.wait_until(start + patience) == std::future_status::timeout) {
                endOthers();
            }
        }
        for (std::size_t index = 0; index < others.size(); ++index) {
            std::optional<InputSet> set = workload.otherInputs[index];
            ArraysByBuffer other = others[index].get();
            while (set && !isUsable(other, answer.expected)) {
                set = milderThan(*set);
                if (set) {
                    other = askForOtherInputs(workload, function, *set, milderRun);
                }
            }
            if (set) {
                answer.otherInputs.push_back(*set);
                answer.otherExpected.push_back(other);
            }
        }
        return answer;
    });
}

PythonVerdict callCheck(const UserWorkload& workload, const PythonFunction& function,
                        std::span<const RunToVerify> runs, bool isKnownToReject, PythonRun& run) {
    const QJsonDocument reply = atFunction(workload, function, [&] {
        Exchange exchange(workload, function);
        QJsonArray rounds;
        for (const auto& [state, outputs] : runs) {
            QJsonObject arrays = exchange.addFilledBuffers(state.inputs, "_before");
            for (std::size_t index = 0; index < outputs.size(); ++index) {
                if (outputs[index]) {
                    arrays[QString::fromStdString(workload.buffers[index].name)] =
                        exchange.add(index, outputs[index]->view(), true);
                }
            }
            rounds.append(QJsonObject{{"arrays", arrays}, {"inputs", json(nameOf(state.inputs))}});
        }
        constexpr std::int64_t callsToTestIt = 8; // about as many as one output takes
        run.calls = std::ssize(runs) + (isKnownToReject ? 0 : callsToTestIt);
        return exchange.call(
            {{"verifies", true},
             {"rounds", rounds},
             {"replaces_all_inputs", workload.hasInputs() && replacesAllData(workload, InputSet::Reseeded)},
             {"is_known_to_reject", isKnownToReject}},
            run);
    });
    if (reply["wrong"].isString()) {
        const auto round = std::min(static_cast<std::size_t>(reply["round"].toInt()), runs.size() - 1);
        const std::string hint = describeFixedParameters(workload.point.parameters,
                                                         workload.parametersForPython(), namesIn(reply));
        throw PythonFailure(Status::Mismatch, fmt::format("{} rejects the output{}{}:\n{}", function.label(),
                                                          circumstancesOf(workload, runs[round]),
                                                          hint.empty() ? "" : "; " + hint,
                                                          reply["wrong"].toString().toStdString()));
    }
    return {reply["note"].toString().toStdString(), reply["is_unchecked"].toBool()};
}

} // namespace kernelscope
