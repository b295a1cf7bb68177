// A call goes through a temporary folder. Each array is written to a file of raw bytes, and request.json
// describes them. The scripts in script/ call the user's function, and leave reply.json and any expected
// arrays in the folder.
//
// An InputSet names the values that the buffers start with. The "timed" inputs are those that the job asks
// for. The "other" inputs are further sets, with which the kernel is validated after the timing.
#include "jobs/python/functions.hpp"

#include "base/system.hpp"
#include "formats/files.hpp"
#include "formats/json_reader.hpp"
#include "formats/json_writer.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/number_literal.hpp"
#include "plan/garbage.hpp"
#include "plan/other_inputs.hpp"

#include <QScopeGuard>
#include <QTemporaryDir>

#include <cmath>
#include <future>
#include <limits>
#include <map>

namespace kernelscope {
namespace {

/// An array that has been written to a file, for Python to read.
struct ArrayFile {
    std::string path;
    std::size_t buffer = 0;    ///< A position among the workload's buffers.
    bool isFromDevice = false; ///< Whether it is what a run left in the buffer, and not its starting values.
};

/// The arrays for one call of the function, by the names under which it gets them.
struct CallArrays {
    InputSet inputs = InputSet::Timed;
    std::map<std::string, ArrayFile> byName;
};

/// What Python needs to know about a verify function, but not about a reference.
struct VerifySettings {
    /// Whether the other inputs change every buffer that has data. Only then is it a fault of the function to
    /// accept the same outputs for all inputs.
    bool replacesAllInputs = false;
    /// Whether the function has been tested with wrong outputs already, so that this is not repeated.
    bool isKnownToReject = false;
};

void writeBuffers(JsonWriter& json, const UserWorkload& workload) {
    json.beginList("buffers");
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const UserBuffer& buffer = workload.buffers[index];
        // NumPy names a type by a letter (f, i or u) and a number of bytes, such as f4.
        const char numpyKind = isFloat(buffer.type) ? 'f' : nameOf(buffer.type).front();
        json.beginObject();
        json.member("name", buffer.name);
        // Whether a reference or an expect file already judges the buffer, without the verify function.
        json.member("is_compared", workload.reference || workload.arrays[index].expected);
        json.member("role", nameOf(buffer.role));
        json.member("dtype", fmt::format("{}{}", numpyKind, byteSize(buffer.type)));
        json.member("shape", buffer.shape);
        json.member("records", buffer.recordType);
        json.member("first_name", buffer.firstName);
        // The byte that fills a buffer without data before the first run, by which Python tells what is
        // unwritten.
        json.member("garbage", static_cast<int>(garbageByte(stateBeforeTiming.garbage, buffer.type)));
        json.member("is_normalised", buffer.image && buffer.image->isNormalised);
        json.endObject();
    }
    json.endList();
}

void writeCalls(JsonWriter& json, const std::vector<CallArrays>& calls) {
    // The scripts' word for one call of the function, with one set of inputs, is a round.
    json.beginList("rounds");
    for (const CallArrays& call : calls) {
        json.beginObject();
        json.member("inputs", nameOf(call.inputs));
        json.beginObject("arrays");
        for (const auto& [name, array] : call.byName) {
            json.beginObject(name);
            json.member("file", array.path);
            json.member("buffer", array.buffer);
            json.member("is_from_device", array.isFromDevice);
            json.endObject();
        }
        json.endObject();
        json.endObject();
    }
    json.endList();
}

/// Empty if the value is neither a finite number nor a truth value.
std::optional<std::string> pythonLiteralOf(const std::string& text) {
    if (text == "true") {
        return "True";
    }
    if (text == "false") {
        return "False";
    }
    const auto number = numberOfValue(text);
    if (!number || !std::isfinite(*number)) {
        return std::nullopt;
    }
    return numberLiteral(*number, text);
}

/// Writes the job's sizes and parameters: as Python literals under "numbers", and the others under "words".
void writeSizesAndParameters(JsonWriter& json, const UserWorkload& workload) {
    std::map<std::string, std::string> numbers;
    std::map<std::string, std::string> words;
    for (const Parameters* values : {&workload.point.sizes, &workload.parametersForPython()}) {
        for (const auto& [name, text] : *values) {
            if (const auto literal = pythonLiteralOf(text)) {
                numbers[name] = *literal;
            } else {
                words[name] = text;
            }
        }
    }
    json.beginObject("numbers");
    for (const auto& [name, literal] : numbers) {
        json.member(name, literal);
    }
    json.endObject();
    json.beginObject("words");
    for (const auto& [name, text] : words) {
        json.member(name, text);
    }
    json.endObject();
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

    /// Writes the buffers as they are filled before a run. Python gets each under its name, and also under
    /// its name with `suffix`.
    CallArrays addFilledBuffers(InputSet set, const std::string& suffix) {
        CallArrays arrays{set};
        for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
            const UserBuffer& buffer = workload_.buffers[index];
            if (buffer.filling) {
                const ArrayFile file = addFilledBuffer(index, set);
                // A job's launches may swap buffers. `firstName` is the name when the buffer is filled, and
                // `name` the one after the last launch.
                arrays.byName[buffer.firstName] = file;
                arrays.byName[buffer.firstName + suffix] = file;
            }
        }
        return arrays;
    }

    /// Writes the values to a new file in the folder.
    ArrayFile add(std::size_t buffer, ArrayView values, bool isFromDevice) {
        QFile file(folder_.filePath(QString("array%1").arg(arrayCount_)));
        ++arrayCount_;
        if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
            throwWriteError(file);
        }
        appendWhole(file, {reinterpret_cast<const char*>(values.bytes.data()), values.bytes.size()});
        return {file.fileName().toStdString(), buffer, isFromDevice};
    }

    /// Runs Python, and returns its reply. Without `verify`, the function is called as a reference.
    JsonNode call(const std::vector<CallArrays>& calls, const std::optional<VerifySettings>& verify,
                  PythonRun& run) {
        JsonWriter json;
        json.beginObject();
        json.member("file", function_.file);
        json.member("function", function_.name);
        json.member("verifies", verify.has_value());
        if (verify) {
            json.member("replaces_all_inputs", verify->replacesAllInputs);
            json.member("is_known_to_reject", verify->isKnownToReject);
        }
        writeBuffers(json, workload_);
        writeSizesAndParameters(json, workload_);
        writeCalls(json, calls);
        json.endObject();
        writeFileAtomically(folder_.filePath("request.json").toStdString(), json.takeText());
        runPython(function_, folder_.path(), run);

        JsonNode reply = readReply();
        // A "mistake" means that the function does not fit the job, and "raised" that it threw an exception.
        if (!reply["mistake"].isNull()) {
            throw InputError("{}", reply["mistake"].text);
        }
        if (!reply["raised"].isNull()) {
            fail(reply["raised"].text);
        }
        return reply;
    }

    /// Reads the array that a reference gave for this buffer. Null if it gave none.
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
    /// Writes each buffer's values only once, however many calls use them.
    ArrayFile addFilledBuffer(std::size_t index, InputSet set) {
        // A filled buffer without a recipe has its values from a data file.
        const auto recipe = recipeOf(workload_, index, set);
        // Sets that leave a buffer's values as they are share the file of the timed inputs.
        ArrayFile& file = written_[{index, recipe ? recipe->set : InputSet::Timed}];
        if (!file.path.empty()) {
            return file;
        }
        if (recipe) {
            file = add(index, generateValues(*recipe).view(), /*isFromDevice=*/false);
        } else {
            const std::uint64_t count = workload_.buffers[index].count();
            file = add(index, workload_.arrays[index].values->view().slice(0, count), /*isFromDevice=*/false);
        }
        return file;
    }

    [[nodiscard]] JsonNode readReply() const {
        try {
            QFile file(folder_.filePath("reply.json"));
            openForReading(file, std::numeric_limits<std::uint64_t>::max());
            return parseJsonObject(file.readAll().toStdString());
        } catch (const InputError&) {
            fail("Python ended without an answer");
        }
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw PythonFailure(Status::RuntimeError, fmt::format("{} failed:\n{}", function_.label(), cause));
    }

    const UserWorkload& workload_;
    const PythonFunction& function_;
    QTemporaryDir folder_;
    int arrayCount_ = 0;
    /// The files that addFilledBuffer() has written, by the buffer's position and the set of inputs.
    std::map<std::pair<std::size_t, InputSet>, ArrayFile> written_;
};

/// Runs `action`, and adds the function's name and its line in the job file to any InputError.
auto inContextOfFunction(const UserWorkload& workload, const PythonFunction& function, const auto& action) {
    return inContext(workload.program->place(function.line),
                     [&] { return inContext(function.label(), action); });
}

/// The buffers, sizes and parameters that the function takes, as the reply lists them.
std::vector<std::string> namesIn(const JsonNode& reply) {
    std::vector<std::string> names;
    for (const JsonNode& name : reply["names"].children) {
        names.push_back(name.text);
    }
    return names;
}

/// Calls the reference in one Python process, for one set of inputs.
PythonAnswer askReference(const UserWorkload& workload, const PythonFunction& function, InputSet set,
                          PythonRun& run) {
    Exchange exchange(workload, function);
    const JsonNode reply =
        exchange.call({exchange.addFilledBuffers(set, /*suffix=*/"")}, /*verify=*/std::nullopt, run);
    PythonAnswer answer;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        answer.expected.push_back(exchange.expected(index));
    }
    answer.usedNames = namesIn(reply);
    return answer;
}

/// Calls a reference with inputs that the user did not choose. A failure only means that they are outside the
/// function's domain, and gives null arrays. What the function prints is dropped.
ArraysByBuffer askForOtherInputs(const UserWorkload& workload, const PythonFunction& function, InputSet set,
                                 PythonRun run) {
    try {
        return askReference(workload, function, set, run).expected;
    } catch (const Error&) {
        return ArraysByBuffer(workload.buffers.size());
    }
}

/// Whether the answer for other inputs covers the same buffers as that for the timed ones, with usable
/// values.
bool isUsable(const ArraysByBuffer& other, const ArraysByBuffer& timed) {
    return std::ranges::equal(other, timed, [](const auto& one, const auto& usual) {
        if (!one || !usual) {
            return !one && !usual;
        }
        return isUsableAnswer(one->view(), usual->view());
    });
}

bool holdsOnlyGarbage(const std::shared_ptr<const HostArray>& output) {
    const auto isGarbage = [&](std::byte each) {
        return each == garbageByte(stateBeforeTiming.garbage, output->type());
    };
    return output && std::ranges::all_of(output->view().bytes, isGarbage);
}

/// The words that follow "rejects the output" in a message: in which run the function rejected it, and what
/// may help. May be empty.
std::string describeRejectedRun(const UserWorkload& workload, const RunToVerify& run) {
    const StartState state = run.state;
    if (state.inputs != InputSet::Timed) {
        const auto [circumstance, cure] = describeOtherInputs(workload, state.inputs);
        if (cure.empty()) {
            return ' ' + circumstance;
        }
        return fmt::format(" {} ({})", circumstance, cure);
    }
    const std::string cure = "may depend on what the output held before (try data = \"zero\")";
    if (state != stateBeforeTiming) {
        return " after the timed runs, which " + cure;
    }
    if (std::ranges::any_of(run.outputs, holdsOnlyGarbage)) {
        return ", which is unwritten or " + cure;
    }
    return "";
}

} // namespace

PythonAnswer callReference(const UserWorkload& workload, const PythonFunction& function, PythonRun& run) {
    return inContextOfFunction(workload, function, [&] {
        // Each set of other inputs has a Python process of its own, which runs beside that of the timed
        // inputs.
        std::stop_source stopSourceOfOthers;
        std::vector<std::future<ArraysByBuffer>> others;
        const auto stopOthers = [&] { stopSourceOfOthers.request_stop(); };
        const std::stop_callback ifCancelled(run.stop, stopOthers);
        // A future's destructor waits for its task, so an exception must first stop those processes.
        const auto ifFailed = qScopeGuard(stopOthers);
        const PythonRun otherRun{run.timeoutSeconds, stopSourceOfOthers.get_token()};
        others.reserve(workload.otherInputs.size());
        for (const InputSet set : workload.otherInputs) {
            others.push_back(std::async(std::launch::async, [&, set, otherRun] {
                return askForOtherInputs(workload, function, set, otherRun);
            }));
        }
        const auto start = std::chrono::steady_clock::now();
        PythonAnswer answer = askReference(workload, function, InputSet::Timed, run);
        // A function that takes far longer for other inputs than for the timed ones may never end for them.
        // So those calls get four times as long, plus five seconds.
        const std::chrono::duration<double> timeLimit =
            (4 * (std::chrono::steady_clock::now() - start)) + std::chrono::seconds(5);
        // The limits for the calls with milder inputs, further below.
        const PythonRun milderRun{timeLimit.count(), run.stop};
        for (const auto& other : others) {
            if (other.wait_until(start + timeLimit) == std::future_status::timeout) {
                stopOthers();
            }
        }
        // If a set has no usable answer, the sets that milderThan() gives are tried in its place, one after
        // another.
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

PythonVerdict callVerifyFunction(const UserWorkload& workload, const PythonFunction& function,
                                 std::span<const RunToVerify> runs, bool isKnownToReject, PythonRun& run) {
    const JsonNode reply = inContextOfFunction(workload, function, [&] {
        Exchange exchange(workload, function);
        std::vector<CallArrays> calls;
        for (const auto& [state, outputs] : runs) {
            // The function gets the starting values of a buffer x as x_before. If x is an output, the values
            // that the run left then replace those under the name x.
            CallArrays arrays = exchange.addFilledBuffers(state.inputs, "_before");
            for (std::size_t index = 0; index < outputs.size(); ++index) {
                if (outputs[index]) {
                    arrays.byName[workload.buffers[index].name] =
                        exchange.add(index, outputs[index]->view(), /*isFromDevice=*/true);
                }
            }
            calls.push_back(std::move(arrays));
        }
        // `run.calls` only sets the time limit: Python gets the timeout once for each call.
        run.calls = std::ssize(runs);
        if (!isKnownToReject) {
            // Testing the function with wrong values takes about this many calls for one output.
            constexpr std::int64_t callsWithWrongValues = 8;
            run.calls += callsWithWrongValues;
        }
        const bool replacesAllInputs = workload.hasInputs() && replacesAllData(workload, InputSet::Reseeded);
        return exchange.call(calls, VerifySettings{replacesAllInputs, isKnownToReject}, run);
    });
    // "wrong" says why the function rejected the outputs, and "round" is the position of that run.
    if (!reply["wrong"].isNull()) {
        const std::size_t rejectedRun =
            std::min<std::size_t>(parseCount(reply["round"].text), runs.size() - 1);
        std::string circumstances = describeRejectedRun(workload, runs[rejectedRun]);
        // The function may have been given other values of the parameters than the kernel. The hint names
        // those that it uses, and is empty if there are none.
        const std::string hint = describeFixedParameters(workload.point.parameters,
                                                         workload.parametersForPython(), namesIn(reply));
        if (!hint.empty()) {
            circumstances += "; " + hint;
        }
        throw PythonFailure(Status::Mismatch, fmt::format("{} rejects the output{}:\n{}", function.label(),
                                                          circumstances, reply["wrong"].text));
    }
    return {reply["note"].text, reply["is_unchecked"].isTrue()};
}

} // namespace kernelscope
