// Reads the arguments of a T1 file, which is JSON. An Entry is a value in that JSON, or the place where one
// is missing. Its choice() returns the listed word that the value matches, and takes a default as its second
// argument. Its allowOnly() refuses unknown keys, and its refuse() throws an InputError that names the key
// and the line. The Translator turns T1's Python expressions into those of a job file. Where a result goes to
// std::ignore, the call is made only to refuse a bad value.
#include "jobs/file/t1_arguments.hpp"

#include "base/tokens.hpp"
#include "jobs/file/job_toml.hpp"
#include "model/kernel_signature.hpp"

#include <cmath>

namespace kernelscope::t1 {
namespace {

/// KTT's default for how far a value may be from the expected one. Its relative comparison always allows this
/// absolute difference too.
constexpr double defaultThreshold = 1e-4;

struct ArgumentType {
    ElementType element;
    std::uint64_t width = 1;

    [[nodiscard]] std::uint64_t bytes() const { return byteSize(element) * width; }
};

/// Reads an argument's Type, and makes sure that its TypeSize agrees.
ArgumentType typeIn(const Entry& argument) {
    // The integers come first, in the order of ElementType, so a name's position is its type. The other names
    // are looked up as OpenCL's. Integers cannot be: T1's int8 has 8 bits, while OpenCL's has 8 elements.
    const std::initializer_list<std::string_view> names{
        "int8",   "uint8",   "int16",  "uint16",  "int32",   "uint32",  "int64",   "uint64",
        "half",   "half2",   "half4",  "half8",   "half16",  "float",   "float2",  "float4",
        "float8", "float16", "double", "double2", "double4", "double8", "double16"};
    const std::string_view name = argument["Type"].choice(names);
    ArgumentType type{static_cast<ElementType>(std::ranges::find(names, name) - names.begin())};
    if (const auto facts = TypeFacts::ofBuiltIn(name);
        facts && facts->element && name.find("int") == std::string_view::npos) {
        type = {*facts->element, facts->width};
    }
    if (const Entry size = argument["TypeSize"]; size.isGiven() && size.number() != type.bytes()) {
        size.refuse("a {} has {} bytes, not {}", name, type.bytes(), size.text().text);
    }
    return type;
}

/// Reads a FillValue, and refuses one that the type does not hold.
Number fillValueIn(const Entry& entry, ElementType type) {
    const Entry value = entry["FillValue"];
    if (!bytesOf(value.number(), type)) {
        value.refuse("{} does not hold {}", nameOf(type), excerpt(value.text().text));
    }
    return value.number();
}

/// Reads a FillType whose values the job loader provides: a constant, a formula or a file. Returns the text
/// for the buffer's `file` or `expect`, and how to read that text.
std::pair<LocatedText, ValuesFrom> contentsIn(const Entry& entry, std::string_view fill, ArgumentType type) {
    if (fill == "Constant") {
        std::ignore = fillValueIn(entry, type.element);
        return {entry["FillValue"].text(), ValuesFrom::Formula};
    }
    const Entry source = entry["DataSource"];
    LocatedText text = source.text();
    if (fill == "BinaryRaw") {
        return {text, ValuesFrom::RawFile};
    }
    if (type.width > 1) {
        entry["FillType"].refuse("a Generator gives single numbers; use the Type {} and a larger Size",
                                 openclName(type.element));
    }
    source.withLocation([&] {
        text.text = fromPython(text.text, /*namesMayBeNegative=*/false);
        // Evaluating the formula once reports a mistake together with the key that has it.
        std::ignore = Expression(text.text).evaluate({{"i", 0}});
    });
    return {text, ValuesFrom::Formula};
}

/// Makes the worker fill the buffer with data of this kind and range.
void setGeneratedData(JobBuffer& buffer, DataKind kind, double low, double high) {
    buffer.data = {nameOf(kind), buffer.line};
    buffer.range = {{fmt::to_string(low), buffer.line}, {fmt::to_string(high), buffer.line}};
}

/// Reads the FillType "Random". The two tuners mean different values by it.
void readRandom(const Entry& entry, ElementType type, bool isForKernelTuner, JobBuffer& buffer) {
    if (const Entry seed = entry["RandomSeed"]; seed.isGiven()) {
        // Equal seeds give equal values. Adding maxJobBuffers keeps them apart from the buffers without a
        // seed, which use their positions.
        constexpr Number seedModulus = 0x1p63L; // Keeps the sum within 64 bits.
        buffer.seedOffset =
            maxJobBuffers + static_cast<std::uint64_t>(std::fmod(std::abs(seed.number()), seedModulus));
    }
    // FillValue is one end of the range of random values, and 0 is the other.
    const Entry given = entry["FillValue"];
    double end = isFloat(type) ? 1 : 256; // The default, without a FillValue.
    if (given.isGiven()) {
        end = static_cast<double>(given.number());
    }
    if (isForKernelTuner && isFloat(type)) {
        // Kernel Tuner draws standard normal values. Over this range, DataKind::Normal has the same variance.
        // It is the mean of five uniform values, so its variance is width^2 / 60, which is 1 here.
        setGeneratedData(buffer, DataKind::Normal, -std::sqrt(15.0), std::sqrt(15.0));
    } else if (end == 0) {
        buffer.data = {zeroData, buffer.line};
    } else {
        setGeneratedData(buffer, DataKind::Uniform, std::min(end, 0.0), std::max(end, 0.0));
    }
}

/// Reads the values that a buffer starts with. Where it can, it lets the worker generate them. Otherwise they
/// come from a formula or a file, and are sent to the worker.
void readFilling(const Entry& entry, ArgumentType type, bool isForKernelTuner, JobBuffer& buffer) {
    const std::string_view fill =
        entry["FillType"].choice({"Constant", "Random", "Generator", "BinaryRaw"}, "Constant");
    if (fill == "Random") {
        readRandom(entry, type.element, isForKernelTuner, buffer);
        return;
    }
    if (fill == "Constant") {
        Number value = 0;
        if (entry["FillType"].isGiven() || entry["FillValue"].isGiven()) {
            value = fillValueIn(entry, type.element);
        }
        const auto rounded = static_cast<double>(value);
        if (value == 0) {
            buffer.data = {zeroData, buffer.line};
            return;
        }
        // With a range that holds only this value, the worker can fill the buffer itself. The ends of a range
        // are doubles, so an integer that a double cannot hold becomes a formula below instead.
        if (isFloat(type.element) || rounded == value) {
            setGeneratedData(buffer, DataKind::Constant, rounded, std::nextafter(rounded, HUGE_VAL));
            return;
        }
    }
    std::tie(buffer.file, buffer.fileHolds) = contentsIn(entry, fill, type);
}

/// Reads T1's arguments one at a time, and adds their buffers to the job. T1's "Vector" means a buffer, and a
/// float4 that is passed by value is a "Scalar".
class ArgumentReader {
public:
    ArgumentReader(const Translator& translator, JobFile& job) : translator_(translator), job_(job) {}

    JobArgument read(const Entry& entry, std::size_t position) {
        entry.allowOnly({"Name", "Type", "TypeSize", "Size", "MemoryType", "AccessType", "FillType",
                         "FillValue", "DataSource", "RandomSeed", "Output", "MemType"});
        // In OpenCL, the kernel's declaration says whether a buffer is in constant memory.
        std::ignore = entry["MemType"].choice({"Constant", "Global"}, "Global");
        const std::string_view memory = entry["MemoryType"].choice({"Scalar", "Vector", "Local"});
        const ArgumentType type = typeIn(entry);
        const LocatedText element{nameOf(type.element), entry.line()};
        if (memory == "Vector") {
            return JobArgument::ofText(JobArgument::Kind::Buffer, addBuffer(entry, type, position),
                                       entry.line());
        }
        if (memory == "Local") {
            LocatedText count = translator_.count(entry["Size"]);
            if (type.width > 1) {
                count.text = fmt::format("({}) * {}", count.text, type.width);
            }
            return JobArgument::ofValues(JobArgument::Kind::Local, {count}, element, entry.line());
        }
        // What remains is a Scalar. All elements of a vector get the same value.
        std::ignore = entry["FillType"].choice({"Constant"}, "Constant");
        const LocatedText value = translator_.expression(entry["FillValue"]);
        if (parseNumber(value.text)) {
            std::ignore = fillValueIn(entry, type.element);
        }
        return JobArgument::ofValues(JobArgument::Kind::Numbers, std::vector(type.width, value), element,
                                     entry.line());
    }

    /// Reads an entry of ReferenceArguments, which gives the expected values of one buffer.
    void readReference(const Entry& entry) {
        entry.allowOnly({"Name", "TargetName", "FillType", "FillValue", "DataSource", "RandomSeed",
                         "ValidationMethod", "ValidationThreshold"});
        const Entry name = entry["TargetName"];
        if (buffersByName_.count(name.text().text) != 1) {
            name.refuse("{} must be the Name of exactly one Vector argument", excerpt(name.text().text));
        }
        const auto [place, type] = buffersByName_.find(name.text().text)->second;
        JobBuffer& buffer = job_.buffers[place];
        if (buffer.expect.isGiven()) {
            name.refuse("{} already has a reference", excerpt(name.text().text));
        }
        std::tie(buffer.expect, buffer.expectHolds) =
            contentsIn(entry, entry["FillType"].choice({"Constant", "Generator", "BinaryRaw"}), type);
        buffer.role = BufferRole::Output;
        readTolerance(entry);
    }

    /// The bytes that one launch moves, as an expression. A job file's default would count a WriteOnly buffer
    /// twice, because T1 fills every buffer. The result is empty if a buffer has no Size.
    [[nodiscard]] LocatedText bytes(std::uint64_t line) const {
        if (traffic_.size() != job_.buffers.size()) {
            return {"", line};
        }
        return {fmt::to_string(fmt::join(traffic_, " + ")), line};
    }

private:
    /// Adds the buffer that a Vector argument describes, and returns its name in the job.
    std::string addBuffer(const Entry& entry, ArgumentType type, std::size_t position) {
        std::string given;
        if (entry["Name"].isGiven()) {
            given = entry["Name"].text().text;
        }
        JobBuffer buffer{.name = given, .line = entry.line(), .seedOffset = job_.buffers.size()};
        if (!isIdentifier(given)) {
            buffer.name = fmt::format("argument{}", position + 1);
        }
        while (job_.findBuffer(buffer.name) ||
               std::ranges::count(job_.parameters, buffer.name, &JobAxis::name) > 0) {
            buffer.name += fmt::format("_{}", position + 1);
        }
        buffer.title = "buffer " + buffer.name;
        buffer.type = {nameOf(type.element), entry.line()};
        // Only Kernel Tuner's files have a ProblemSize.
        readFilling(entry, type, /*isForKernelTuner=*/!translator_.problemSize().empty(), buffer);
        // Without an AccessType the buffer counts as an input, since the kernel may take it as a const
        // parameter.
        const std::string_view access =
            entry["AccessType"].choice({"ReadOnly", "WriteOnly", "ReadWrite"}, "ReadOnly");
        const std::string_view outputFlag = entry["Output"].choice({"0", "1", "false", "true"}, "0");
        if (access != "ReadOnly" || outputFlag == "1" || outputFlag == "true") {
            buffer.role = BufferRole::Output;
        }
        // Only a buffer from a raw file may lack a Size, and then takes the file's length.
        if (entry["Size"].isGiven() || buffer.fileHolds != ValuesFrom::RawFile) {
            buffer.shape = {translator_.count(entry["Size"])};
            const std::uint64_t transfers = access == "ReadWrite" ? 2 : 1;
            traffic_.push_back(fmt::format("({}) * {}", buffer.shape.front().text, type.bytes() * transfers));
            if (type.width > 1) {
                buffer.shape.push_back({fmt::to_string(type.width), entry.line()});
            }
        }
        buffersByName_.emplace(given, std::pair(job_.buffers.size(), type));
        job_.buffers.push_back(buffer);
        return buffer.name;
    }

    /// Sets the job's tolerance from an entry of ReferenceArguments.
    void readTolerance(const Entry& entry) {
        const Entry given = entry["ValidationThreshold"];
        double threshold = defaultThreshold;
        if (given.isGiven()) {
            threshold = static_cast<double>(given.number());
        }
        if (threshold < 0) {
            given.refuse("it cannot be negative");
        }
        constexpr std::string_view absolute = "SideBySideComparison";
        const std::string_view method =
            entry["ValidationMethod"].choice({absolute, "SideBySideRelativeComparison"}, absolute);
        Tolerance tolerance{.relative = 0, .absolute = threshold};
        if (method != absolute) {
            tolerance = {.relative = threshold, .absolute = defaultThreshold};
        }
        if (job_.tolerance.value_or(tolerance) != tolerance) {
            given.refuse("a job has one tolerance, so all references need the same method and threshold");
        }
        job_.tolerance = tolerance;
        // If the file gives neither key, each type also gets its usual relative tolerance.
        job_.usesUsualRelativeTolerance = !given.isGiven() && !entry["ValidationMethod"].isGiven();
    }

    const Translator& translator_;
    JobFile& job_;
    /// Each buffer's position and type, by its Name in the file.
    std::multimap<std::string, std::pair<std::size_t, ArgumentType>> buffersByName_;
    std::vector<std::string> traffic_; ///< The bytes moved, for each buffer that has a Size.
};

} // namespace

void readArguments(const Entry& kernel, const Translator& translator, JobFile& job) {
    ArgumentReader reader(translator, job);
    std::vector<JobArgument>& arguments = job.launches.front().arguments;
    for (const Entry& entry : kernel["Arguments"].items(maxJobBuffers)) {
        arguments.push_back(reader.read(entry, arguments.size()));
    }
    job.bytes = reader.bytes(kernel["Arguments"].line());
    for (const Entry& entry : kernel["ReferenceArguments"].items(maxJobBuffers)) {
        reader.readReference(entry);
    }
}

} // namespace kernelscope::t1
