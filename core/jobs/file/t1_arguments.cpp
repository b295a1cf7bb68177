#include "jobs/file/t1_arguments.hpp"

#include "base/tokens.hpp"
#include "jobs/file/job_toml.hpp"
#include "model/kernel_signature.hpp"

#include <cmath>

namespace kernelscope::t1 {
namespace {

/// KTT's default threshold, and the difference that its relative comparison always allows.
constexpr double usualThreshold = 1e-4;

struct ArgumentType {
    ElementType element;
    std::uint64_t width = 1;

    [[nodiscard]] std::uint64_t bytes() const { return byteSize(element) * width; }
};

ArgumentType typeIn(const Entry& argument) {
    // The integers come first, in the order of ElementType. Their digits count bits, where those of
    // OpenCL's vector types count elements.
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

Number fillValueIn(const Entry& entry, ElementType type) {
    const Entry value = entry["FillValue"];
    if (!bytesOf(value.number(), type)) {
        value.refuse("{} does not hold {}", nameOf(type), excerpt(value.text().text));
    }
    return value.number();
}

/// Reads a FillType whose values the loader provides: a constant, a formula or a file.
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
    source.blame([&] {
        text.text = fromPython(text.text, false);
        std::ignore = Expression(text.text).evaluate({{"i", 0}});
    });
    return {text, ValuesFrom::Formula};
}

void generate(JobBuffer& buffer, DataKind kind, double low, double high) {
    buffer.data = {nameOf(kind), buffer.line};
    buffer.range = {{fmt::to_string(low), buffer.line}, {fmt::to_string(high), buffer.line}};
}

void readRandom(const Entry& entry, ElementType type, bool isForKernelTuner, JobBuffer& buffer) {
    if (const Entry seed = entry["RandomSeed"]; seed.isGiven()) {
        // Equal seeds give equal values. Adding maxJobBuffers keeps them apart from the buffers without a
        // seed, which use their positions.
        buffer.seedOffset =
            maxJobBuffers + static_cast<std::uint64_t>(std::fmod(std::abs(seed.number()), 0x1p63L));
    }
    const Entry given = entry["FillValue"];
    double end = isFloat(type) ? 1 : 256;
    if (given.isGiven()) {
        end = static_cast<double>(given.number());
    }
    if (isForKernelTuner && isFloat(type)) {
        // Kernel Tuner draws standard normal values. Over this range, our bell curve has their variance.
        generate(buffer, DataKind::Normal, -std::sqrt(15.0), std::sqrt(15.0));
    } else if (end == 0) {
        buffer.data = {zeroData, buffer.line};
    } else {
        generate(buffer, DataKind::Uniform, std::min(end, 0.0), std::max(end, 0.0));
    }
}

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
        // A range that holds one value lets the worker fill the buffer. The ends of a range are doubles, so
        // an integer that a double cannot hold is computed here instead.
        if (isFloat(type.element) || rounded == value) {
            generate(buffer, DataKind::Constant, rounded, std::nextafter(rounded, HUGE_VAL));
            return;
        }
    }
    std::tie(buffer.file, buffer.fileHolds) = contentsIn(entry, fill, type);
}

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
        std::ignore = entry["FillType"].choice({"Constant"}, "Constant");
        const LocatedText value = translator_.expression(entry["FillValue"]);
        if (parseNumber(value.text)) {
            std::ignore = fillValueIn(entry, type.element);
        }
        return JobArgument::ofValues(JobArgument::Kind::Numbers, std::vector(type.width, value), element,
                                     entry.line());
    }

    void readReference(const Entry& entry) {
        entry.allowOnly({"Name", "TargetName", "FillType", "FillValue", "DataSource", "RandomSeed",
                         "ValidationMethod", "ValidationThreshold"});
        const Entry name = entry["TargetName"];
        if (targets_.count(name.text().text) != 1) {
            name.refuse("{} must be the Name of exactly one Vector argument", excerpt(name.text().text));
        }
        const auto [place, type] = targets_.find(name.text().text)->second;
        JobBuffer& buffer = job_.buffers[place];
        if (buffer.expect.isGiven()) {
            name.refuse("{} already has a reference", excerpt(name.text().text));
        }
        std::tie(buffer.expect, buffer.expectHolds) =
            contentsIn(entry, entry["FillType"].choice({"Constant", "Generator", "BinaryRaw"}), type);
        buffer.role = BufferRole::Output;
        readTolerance(entry);
    }

    /// The bytes that one launch moves. A job file's default would count a WriteOnly buffer twice, as it is
    /// filled. Not given if a buffer has no Size.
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
        readFilling(entry, type, !translator_.problemSize().empty(), buffer);
        // Without an AccessType it is an input until the kernel writes it, as it may be a const parameter.
        const std::string_view access =
            entry["AccessType"].choice({"ReadOnly", "WriteOnly", "ReadWrite"}, "ReadOnly");
        const std::string_view mark = entry["Output"].choice({"0", "1", "false", "true"}, "0");
        if (access != "ReadOnly" || mark == "1" || mark == "true") {
            buffer.role = BufferRole::Output;
        }
        if (entry["Size"].isGiven() || buffer.fileHolds != ValuesFrom::RawFile) {
            buffer.shape = {translator_.count(entry["Size"])};
            const std::uint64_t passes = access == "ReadWrite" ? 2 : 1;
            traffic_.push_back(fmt::format("({}) * {}", buffer.shape.front().text, type.bytes() * passes));
            if (type.width > 1) {
                buffer.shape.push_back({fmt::to_string(type.width), entry.line()});
            }
        }
        targets_.emplace(given, std::pair(job_.buffers.size(), type));
        job_.buffers.push_back(buffer);
        return buffer.name;
    }

    void readTolerance(const Entry& entry) {
        const Entry given = entry["ValidationThreshold"];
        double threshold = usualThreshold;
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
            tolerance = {.relative = threshold, .absolute = usualThreshold};
        }
        if (job_.tolerance.value_or(tolerance) != tolerance) {
            given.refuse("a job has one tolerance, so all references need the same method and threshold");
        }
        job_.tolerance = tolerance;
        job_.usesUsualRelativeTolerance = !given.isGiven() && !entry["ValidationMethod"].isGiven();
    }

    const Translator& translator_;
    JobFile& job_;
    /// Each buffer's position and type, by its Name in the file.
    std::multimap<std::string, std::pair<std::size_t, ArgumentType>> targets_;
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
