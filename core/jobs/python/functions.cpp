#include "jobs/python/functions.hpp"

#include "formats/files.hpp"
#include "formats/json_values.hpp"
#include "jobs/file/axis_values.hpp"
#include "plan/garbage.hpp"
#include "plan/other_inputs.hpp"

#include <QTemporaryDir>

#include <cmath>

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
    QJsonDocument call(QJsonObject request, const Parameters& parameters, PythonRun& run) {
        QJsonObject numbers;
        QJsonObject words;
        for (const Parameters* values : {&workload_.point.sizes, &parameters}) {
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
        run.calls = request["rounds"].toArray().size();
        runPython(function_, folder_.path(), run);
        return readReply();
    }

    /// All are null if the function had no answer in this round.
    [[nodiscard]] ArraysByBuffer expected(std::size_t round) const {
        ArraysByBuffer arrays;
        for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
            arrays.push_back(expected(round, index));
        }
        return arrays;
    }

private:
    [[nodiscard]] std::shared_ptr<const HostArray> expected(std::size_t round, std::size_t index) const {
        QFile file(folder_.filePath(QString("expected%1-%2").arg(round).arg(index)));
        if (!file.open(QIODevice::ReadOnly)) {
            return nullptr;
        }
        auto values =
            std::make_shared<HostArray>(workload_.buffers[index].type, workload_.buffers[index].count());
        const std::span<std::byte> bytes = values->bytes();
        if (file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes)) {
            throw InputError("its answer in {} is cut short", file.fileName().toStdString());
        }
        return values;
    }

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
    std::map<std::pair<std::size_t, InputSet>, QJsonObject>
        written_; ///< By buffer and the set of its values.
};

auto atFunction(const UserWorkload& workload, const PythonFunction& function, const auto& action) {
    return inContext(workload.program->place(function.line),
                     [&] { return inContext(function.label(), action); });
}

/// Calls the reference once for each of `sets`, in one process.
std::vector<ArraysByBuffer> askReference(const UserWorkload& workload, const PythonFunction& function,
                                         std::span<const InputSet> sets, PythonAnswer& answer,
                                         PythonRun& run) {
    Exchange exchange(workload, function);
    QJsonArray rounds;
    for (const InputSet set : sets) {
        rounds.append(
            QJsonObject{{"arrays", exchange.addFilledBuffers(set, "")}, {"inputs", json(nameOf(set))}});
    }
    const QJsonDocument reply =
        exchange.call({{"verifies", false}, {"rounds", rounds}},
                      workload.parametersOfPython.value_or(workload.point.parameters), run);
    for (const auto& name : reply["names"].toArray()) {
        answer.usedNames.push_back(name.toString().toStdString());
    }
    std::vector<ArraysByBuffer> answers;
    answers.reserve(sets.size());
    for (std::size_t round = 0; round < sets.size(); ++round) {
        answers.push_back(exchange.expected(round));
    }
    return answers;
}

bool isUsable(const ArraysByBuffer& other, const ArraysByBuffer& timed) {
    return std::ranges::equal(other, timed, [](const auto& one, const auto& usual) {
        return one && usual ? isUsableAnswer(one->view(), usual->view()) : one == usual;
    });
}

/// `runs` has only one entry for runs that left the same outputs.
std::string circumstancesOf(const UserWorkload& workload, StartState state,
                            std::span<const RunToVerify> runs) {
    if (state.inputs != InputSet::Timed) {
        const auto [circumstance, cure] = describeOtherInputs(workload, state.inputs);
        return cure.empty() ? ' ' + circumstance : fmt::format(" {} ({})", circumstance, cure);
    }
    std::string words = state == stateBeforeTiming ? "" : " after the timed runs";
    if (std::ranges::count(runs, InputSet::Timed, [](const RunToVerify& run) { return run.state.inputs; }) >
        1) {
        words += ", which varies and may depend on what the output held before (try data = \"zero\")";
    }
    return words;
}

} // namespace

PythonAnswer callReference(const UserWorkload& workload, const PythonFunction& function, PythonRun& run) {
    return atFunction(workload, function, [&] {
        std::vector sets{InputSet::Timed};
        sets.insert(sets.end(), workload.otherInputs.begin(), workload.otherInputs.end());
        PythonAnswer answer;
        const std::vector<ArraysByBuffer> answers = askReference(workload, function, sets, answer, run);
        answer.expected = answers.front();
        for (std::size_t round = 1; round < sets.size(); ++round) {
            std::optional<InputSet> set = sets[round];
            ArraysByBuffer other = answers[round];
            while (set && !isUsable(other, answer.expected)) {
                set = milderThan(*set);
                if (set) {
                    other = askReference(workload, function, std::array{*set}, answer, run).front();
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
        return exchange.call({{"verifies", true},
                              {"rounds", rounds},
                              {"has_inputs", workload.hasInputs()},
                              {"is_known_to_reject", isKnownToReject}},
                             workload.point.parameters, run);
    });
    if (reply["wrong"].isString()) {
        const auto round = std::min(static_cast<std::size_t>(reply["round"].toInt()), runs.size() - 1);
        throw PythonFailure(Status::Mismatch, fmt::format("{} rejects the output{}:\n{}", function.label(),
                                                          circumstancesOf(workload, runs[round].state, runs),
                                                          reply["wrong"].toString().toStdString()));
    }
    return {reply["note"].toString().toStdString(), reply["is_unchecked"].toBool()};
}

} // namespace kernelscope
