#include "jobs/python/functions.hpp"

#include "formats/files.hpp"
#include "formats/json_values.hpp"
#include "jobs/file/axis_values.hpp"
#include "plan/generator.hpp"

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
    QJsonObject addFilledBuffers(const std::string& suffix) {
        QJsonObject arrays;
        for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
            const UserBuffer& buffer = workload_.buffers[index];
            if (!buffer.filling) {
                continue;
            }
            const auto& given = workload_.arrays[index].values;
            const QJsonObject array = given
                                          ? add(index, given->view().slice(0, buffer.count()), false)
                                          : add(index, generateValues(buffer, workload_.seed).view(), false);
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

    QJsonDocument call(const QJsonArray& rounds, bool verifies, PythonRun& run) {
        QJsonObject numbers;
        QJsonObject words;
        for (const Parameters* values : {&workload_.point.sizes, &workload_.point.parameters}) {
            for (const auto& [name, text] : *values) {
                const auto literal = pythonLiteralOf(text);
                (literal ? numbers : words)[QString::fromStdString(name)] = json(literal.value_or(text));
            }
        }
        writeFileAtomically(folder_.filePath("request.json").toStdString(),
                            jsonText(QJsonObject{{"file", json(function_.file)},
                                                 {"function", json(function_.name)},
                                                 {"verifies", verifies},
                                                 {"buffers", buffersOf(workload_)},
                                                 {"numbers", numbers},
                                                 {"words", words},
                                                 {"rounds", rounds}}));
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
};

auto atFunction(const UserWorkload& workload, const PythonFunction& function, const auto& action) {
    return inContext(workload.program->place(function.line),
                     [&] { return inContext(function.label(), action); });
}

} // namespace

PythonAnswer callReference(const UserWorkload& workload, const PythonFunction& function, PythonRun& run) {
    return atFunction(workload, function, [&] {
        Exchange exchange(workload, function);
        const QJsonDocument reply = exchange.call({exchange.addFilledBuffers("")}, false, run);
        PythonAnswer answer;
        for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
            answer.expected.push_back(exchange.expected(index));
        }
        for (const auto& name : reply["names"].toArray()) {
            answer.usedNames.push_back(name.toString().toStdString());
        }
        return answer;
    });
}

PythonVerdict callCheck(const UserWorkload& workload, const PythonFunction& function,
                        std::span<const ArraysByBuffer> rounds, PythonRun& run) {
    const QJsonDocument reply = atFunction(workload, function, [&] {
        Exchange exchange(workload, function);
        const QJsonObject filled = exchange.addFilledBuffers("_before");
        QJsonArray arraysByRound;
        for (const ArraysByBuffer& left : rounds) {
            QJsonObject arrays = filled;
            for (std::size_t index = 0; index < left.size(); ++index) {
                if (left[index]) {
                    arrays[QString::fromStdString(workload.buffers[index].name)] =
                        exchange.add(index, left[index]->view(), true);
                }
            }
            arraysByRound.append(arrays);
        }
        return exchange.call(arraysByRound, true, run);
    });
    if (reply["wrong"].isString()) {
        throw PythonFailure(
            Status::Mismatch,
            fmt::format("{} rejects the output{}:\n{}", function.label(),
                        reply["round"].toInt() == 0
                            ? ""
                            : " after the timed runs, which may depend on what the output held "
                              "before (try data = \"zero\")",
                        reply["wrong"].toString().toStdString()));
    }
    return {reply["note"].toString().toStdString(), reply["is_unchecked"].toBool()};
}

} // namespace kernelscope
