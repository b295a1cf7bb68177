// Two kinds of parameter meet here. A DeclaredParameter is in the kernel's signature, and its ParameterUse
// says whether the kernel's text reads or writes through it. `job_.parameters` are the defines that the job
// varies. Every value in a JobFile is text, which is why the guessed numbers are strings.
#include "jobs/file/draft.hpp"

#include "jobs/file/kernel_reading.hpp"

#include <QRegularExpression>

namespace kernelscope {
namespace {

using DeclaredParameter = KernelSignature::Parameter;

/// The guess for the elements of a local array is one for each work-item of a group of this size, unless the
/// kernel requires another group.
constexpr std::uint64_t guessedGroupSize = 256;

/// Whether one of the words of a name such as x_offset or imageWidth matches the pattern.
bool hasWord(const std::string& name, const char* pattern) {
    static const QRegularExpression camelCaseBoundary("(?<=[a-z])(?=[A-Z])");
    const QString words = QString::fromStdString(name).replace(camelCaseBoundary, "_").toLower();
    return words.contains(QRegularExpression(QString("(^|_)(%1)(_|\\d*$)").arg(pattern)));
}

/// The guess for the length of each side of the grid, which gives one or two million work-items in all. All
/// sides are equal, so that the kernel stays in bounds even if the draft mixes up its width and height.
std::string guessedSide(std::size_t dimensions) {
    if (dimensions == 1) {
        return "1048576";
    }
    if (dimensions == 2) {
        return "1024";
    }
    return "128";
}

/// The names of the sizes that the draft defines, one for each side of the grid. `mainSizeName` is "n".
std::vector<std::string> namesOfSides(std::size_t dimensions) {
    if (dimensions == 1) {
        return {mainSizeName};
    }
    if (dimensions == 2) {
        return {"W", "H"};
    }
    return {"W", "H", "D"};
}

/// The type of an image's channels, by the function that reads or writes it, such as read_imageui.
const char* channelTypeFor(const std::string& imageFunction) {
    if (imageFunction.ends_with("ui")) {
        return "u8";
    }
    if (imageFunction.ends_with('i')) {
        return "i32";
    }
    return "f32";
}

const char* reasonForOutput(const ParameterUse& use) {
    if (!use.isWritten) {
        return "a guess: it is not const";
    }
    if (use.isRead) {
        return "a guess: the kernel reads and writes it";
    }
    return "a guess: the kernel writes it";
}

/// Builds a job of one launch, one argument at a time.
class Drafter {
public:
    Drafter(const KernelSignature& kernel, std::size_t dimensions, const std::vector<JobAxis>& parameters)
        : kernel_(kernel), job_{.name = kernel.name + ".toml", .parameters = parameters} {
        const std::string side = guessedSide(dimensions);
        for (const std::string& name : namesOfSides(dimensions)) {
            sides_.push_back({unusedName(name)});
            job_.sizes.push_back({.name = sides_.back().text, .values = {side}, .declared = {side}});
            job_.comments[sides_.back().text] = "a guess";
        }
        job_.comments["reference"] =
            R"(Nothing checks the output until you add a reference: a kernel, or "FILE.py:FUNCTION".)";
        launch_.kernel = {kernel.name};
        launch_.grid = sides_;
        launch_.comments["grid"] =
            fmt::format("a guess: its ids have {} dimension{}", dimensions, dimensions > 1 ? "s" : "");
        addGroup();
    }

    /// Adds the argument for the kernel's next parameter. With `mayHideWrites`, any pointer that is not const
    /// is taken to be read and written.
    void add(const DeclaredParameter& parameter, const ParameterUse& use, bool mayHideWrites) {
        using enum JobArgument::Kind;
        JobArgument& argument = launch_.arguments.emplace_back();
        if (parameter.isSampler) {
            argument = JobArgument::ofText(Sampler, "clamp_to_edge nearest");
        } else if (parameter.space == AddressSpace::Local) {
            argument = JobArgument::ofValues(
                Local, {{fmt::to_string(kernel_.requiredGroup.value_or(Extent{guessedGroupSize}).volume())}});
        } else if (!parameter.isValue()) {
            argument = JobArgument::ofText(Buffer, addBuffer(parameter, use, mayHideWrites));
        } else if (parameter.type.element || parameter.type.bytes == 0) {
            // A number or a vector. A type whose size is unknown is taken to be a number too.
            argument =
                JobArgument::ofValues(Numbers, std::vector(parameter.type.width, guessNumber(parameter)));
        } else {
            // A struct gets zeros, with two hexadecimal digits for each byte.
            argument = JobArgument::ofText(Bytes, std::string(2 * parameter.type.bytes, '0'));
        }
        if (argument.kind != Buffer) {
            argument.comment = parameter.name + ": a guess";
        }
        if (argument.kind == Bytes) {
            argument.comment += R"(; give its fields as { struct = [["f32", 0.5], ...] })";
        }
    }

    JobFile finish() && {
        job_.launches = {launch_};
        return std::move(job_);
    }

private:
    /// Adds underscores until no buffer, size or parameter has the name.
    [[nodiscard]] std::string unusedName(std::string name) const {
        while (job_.findBuffer(name) || std::ranges::count(job_.sizes, name, &JobAxis::name) > 0 ||
               std::ranges::count(job_.parameters, name, &JobAxis::name) > 0) {
            name += '_';
        }
        return name;
    }

    /// Writes the group that the kernel requires, if any. With parameters the required group may vary, so the
    /// launch then gets only a comment.
    void addGroup() {
        if (!kernel_.requiredGroup) {
            return;
        }
        if (!job_.parameters.empty()) {
            launch_.comments["group"] =
                "The kernel requires its own group, and gets it for each value of the parameters.";
            return;
        }
        for (const std::uint64_t length : kernel_.requiredGroup->axes()) {
            launch_.group.push_back({fmt::to_string(length)});
        }
        // Leave out the lengths of 1 along axes that the grid does not have.
        while (launch_.group.size() > sides_.size() && launch_.group.back().text == "1") {
            launch_.group.pop_back();
        }
        launch_.comments["group"] = "the kernel requires it";
    }

    /// Guesses a value from the words in the name of a parameter, so that the kernel is likely to stay in
    /// bounds. Offsets and switches get 0, steps and small counts get 1, and any other integer is taken for
    /// the length of a side of the grid. The first rule that matches wins.
    [[nodiscard]] LocatedText guessNumber(const DeclaredParameter& parameter) const {
        const std::string& name = parameter.name;
        const ElementType type = parameter.type.element.value_or(ElementType::I32);
        const auto side = [&](std::size_t axis) { return sides_[std::min(axis, sides_.size() - 1)]; };
        if (hasWord(name, "\\w*off(set|s)?|start|begin|first|base|origin|do|is|use|has|rotated|transposed")) {
            return {"0"};
        }
        if (isFloat(type)) {
            return {"2"};
        }
        if (hasWord(name, "(block|group|local|tile)_?size") && byteSize(type) > 1) {
            return {"16"};
        }
        if (hasWord(name, "pitch|ld[a-z]?|stride") && sides_.size() > 1) {
            return side(0);
        }
        if (byteSize(type) < 4 ||
            hasWord(name, "inc[a-z]?|stride|steps?|iter(ation)?s?|r|rad(ius)?|mode|flags?")) {
            return {"1"};
        }
        if (hasWord(name, "d|depth|nz|layers")) {
            return side(2);
        }
        if (hasWord(name, "h|height|ny|rows")) {
            return side(1);
        }
        return side(0);
    }

    /// Guesses the buffer's type and shape.
    void guessTypeAndShape(const DeclaredParameter& parameter, const ParameterUse& use,
                           JobBuffer& buffer) const {
        // One element for each work-item. A shape lists its slowest axis first, so it is the grid reversed.
        buffer.shape.assign(sides_.rbegin(), sides_.rend());
        if (parameter.isImage) {
            buffer.type.text = channelTypeFor(use.imageFunction);
            buffer.image.text = "rgba";
            buffer.comments["type"] = "a guess";
            buffer.comments["image"] = "a guess";
            // The image may have more dimensions than the grid.
            const std::string extraSide = sides_.size() == 1 ? "1024" : sides_[0].text;
            buffer.shape.resize(std::max<std::size_t>(parameter.imageDimensions(), 1), {extraSide});
            return;
        }
        const TypeFacts& type = parameter.type;
        buffer.type.text = nameOf(type.element.value_or(ElementType::U8));
        // `type` is what the pointer points to. A struct has no `element`, and so becomes a row of bytes.
        const std::uint64_t numbersPerElement = type.bytes / byteSize(type.element.value_or(ElementType::U8));
        if (parameter.space == AddressSpace::Constant) {
            // A device may have as little as 64 KiB of constant memory, so the buffer is kept to 16 KiB and
            // to 1024 elements.
            buffer.shape = {{fmt::to_string(
                std::clamp<std::uint64_t>(16 * KiB / std::max<std::uint64_t>(type.bytes, 1), 1, 1024))}};
        }
        if (numbersPerElement > 1) {
            buffer.shape.push_back({fmt::to_string(numbersPerElement)});
        }
        if (!type.element) {
            buffer.comments["type"] = fmt::format("the bytes of {}; a .npy file of records can fill it",
                                                  split(parameter.typeName, '*').front());
        }
    }

    /// Adds the buffer for a pointer or an image, and returns the buffer's name.
    std::string addBuffer(const DeclaredParameter& parameter, const ParameterUse& use, bool mayHideWrites) {
        JobBuffer buffer{.name = unusedName(parameter.name), .seedOffset = job_.buffers.size()};
        guessTypeAndShape(parameter, use, buffer);
        buffer.comments[buffer.shape.size() > 1 ? "shape" : "count"] = "a guess";
        if (!parameter.isConst && (use.isWritten || parameter.isImage || mayHideWrites)) {
            buffer.role = BufferRole::Output;
            buffer.comments["output"] = reasonForOutput(use);
        }
        // A buffer that is read needs starting values. These are zeros for the target of atomics, which is
        // likely a counter, and for structs, whose fields random bytes would not suit.
        if (buffer.role == BufferRole::Input || use.isRead || mayHideWrites) {
            buffer.data.text = nameOf(DataKind::Uniform);
            buffer.comments["data"] = "a guess";
            if (use.isAtomic) {
                buffer.data.text = zeroData;
            } else if (!parameter.isImage && !parameter.type.element) {
                buffer.data.text = zeroData;
                buffer.comments["data"] = "a guess; zeros hide mistakes, so give it a file";
            }
        }
        job_.buffers.push_back(buffer);
        return buffer.name;
    }

    const KernelSignature& kernel_;
    JobFile job_;
    JobLaunch launch_;
    std::vector<LocatedText> sides_; ///< The names of the sizes, in the order of the grid.
};

/// The source, the sources that are compiled before it, and all included files, as one text.
std::string wholeTextOf(const CustomSource& source) {
    std::string text = source.text;
    for (const SourceFile& file : source.before) {
        text += '\n' + file.text;
    }
    for (const auto& [path, included] : source.includes.texts) {
        text += '\n' + included;
    }
    return text;
}

} // namespace

JobFile draftJob(const KernelSignature& kernel, const CustomSource& source,
                 const std::vector<JobAxis>& parameters) {
    std::vector<std::string> names;
    for (const DeclaredParameter& parameter : kernel.parameters) {
        names.push_back(parameter.name);
    }
    const KernelReading reading = readKernel(wholeTextOf(source), kernel.name, names);
    // If the text shows no write at all, a macro must be hiding them.
    const bool seesWrites = std::ranges::any_of(reading.uses, &ParameterUse::isWritten);
    Drafter drafter(kernel, reading.dimensions, parameters);
    for (std::size_t index = 0; index < names.size(); ++index) {
        drafter.add(kernel.parameters[index], reading.uses[index], /*mayHideWrites=*/!seesWrites);
    }
    return std::move(drafter).finish();
}

} // namespace kernelscope
