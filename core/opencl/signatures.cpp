// A driver reports a parameter's type as it is spelt, such as "real*". To learn what that is, a small kernel
// is appended to the source, which asks the compiler and writes down its answers. That kernel is called a
// probe. TypeProbe resolves the types of parameters, and FieldProbe the fields of structs.
#include "opencl/signatures.hpp"

#include "opencl/buffer.hpp"
#include "opencl/extensions.hpp"
#include "opencl/kernel.hpp"
#include "opencl/struct_members.hpp"

#include <map>
#include <span>
#include <utility>

namespace kernelscope {
namespace {

constexpr std::size_t elementTypeCount = EnumNames<ElementType>::names.size();
constexpr std::size_t numberTypeCount = elementTypeCount * vectorWidths.size();
constexpr std::array otherTypes{"sampler_t", "image1d_t", "image2d_t", "image3d_t"};

/// The known types are numbered: first each element type in each vector width, and then `otherTypes`. This
/// returns the type for a number below `numberTypeCount`.
TypeFacts numberType(std::size_t index) {
    return TypeFacts::of(static_cast<ElementType>(index / vectorWidths.size()),
                         vectorWidths.at(index % vectorWidths.size()));
}

/// OpenCL C that goes before the user's source. It defines KERNELSCOPE_WHICH(T) as 1 + the number of T, or as
/// 0 if T is no known type. The macro is a sum with one term for each known type, and only the term whose
/// type is T is not zero. Each type gets a new name, since a macro in the user's source may redefine even
/// `float`.
std::string knownTypesPreamble(const DeviceInfo& device) {
    const bool hasHalves = hasExtension(device, "cl_khr_fp16");
    std::string text;
    if (device.hasDouble) {
        text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    }
    if (hasHalves) {
        text += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
    }
    text += "typedef uint kernelscope_answer;\n";
    std::string which = "#define KERNELSCOPE_WHICH(T) 0";
    const auto add = [&](std::size_t index, const std::string& name) {
        text += fmt::format("typedef {} kernelscope_type{};\n", name, index);
        which += fmt::format(" + {} * __builtin_types_compatible_p(T, kernelscope_type{})", index + 1, index);
    };
    for (std::size_t index = 0; index < numberTypeCount; ++index) {
        const TypeFacts type = numberType(index);
        const ElementType element = type.element.value_or(ElementType::U8);
        const bool needsDoubles = element == ElementType::F64;
        const bool needsHalves = element == ElementType::F16 && type.width > 1; // Any device knows `half`.
        if ((!needsDoubles || device.hasDouble) && (!needsHalves || hasHalves)) {
            add(index, openclName(element, type.width));
        }
    }
    if (device.hasImages) {
        for (std::size_t index = 0; index < otherTypes.size(); ++index) {
            add(numberTypeCount + index, otherTypes.at(index));
        }
    }
    return text + which + '\n';
}

/// The type to ask the compiler about: the parameter's own or, for a pointer, the one that it points to.
/// Empty if the driver's own description is enough.
std::string typeToAskAbout(const KernelSignature::Parameter& parameter) {
    const std::string& name = parameter.typeName;
    if (parameter.type.element || parameter.isSampler || name.empty() || name == "void*" ||
        parameter.imageDimensions() > 0) {
        return "";
    }
    if (name.ends_with('*')) {
        return name.substr(0, name.size() - 1);
    }
    if (parameter.isPointer()) { // through a typedef
        return fmt::format("__typeof__(*({})0)", name);
    }
    return name;
}

/// The user's source, to which a probe appends its kernel.
struct ProbedSource {
    const Device& device;
    const std::string& text;
    const std::string& options;
    const IncludeFiles& includes;

    /// Builds the source with `probe` appended, without optimisation or warnings. Throws BuildError.
    [[nodiscard]] cl::Program buildWith(const std::string& probe) const {
        return device.build(knownTypesPreamble(device.info()) + text + probe, options + " -cl-opt-disable -w",
                            includes);
    }

    /// Runs a probe's kernel, and returns the `count` answers that it writes.
    [[nodiscard]] std::vector<std::uint32_t> answersOf(const cl::Program& program, const std::string& name,
                                                       std::size_t count) const {
        Kernel kernel(device, program, name);
        const Buffer<std::uint32_t> out(device, count);
        kernel.setBuffer(0, out);
        kernel.enqueue(/*grid=*/{}, /*group=*/{}).wait();
        return out.read();
    }
};

/// What a probe has found out about one type.
struct TypeAnswer {
    std::uint32_t which = 0; ///< As KERNELSCOPE_WHICH gives it.
    std::uint32_t bytes = 0;
};

/// Finds what the types of parameters are behind their typedefs and macros. Call addQuestions() for each
/// kernel, then askAll(), and then applyTo() for each parameter.
class TypeProbe {
public:
    explicit TypeProbe(const ProbedSource& source) : source_(source) {}

    void addQuestions(const KernelSignature& signature) {
        for (const KernelSignature::Parameter& parameter : signature.parameters) {
            if (const std::string type = typeToAskAbout(parameter); !type.empty()) {
                questions_[type] = !parameter.isImage;
            }
        }
    }

    /// Asks about all types in one probe. If the compiler rejects that, as for an incomplete struct, this
    /// asks about each type alone, so that one bad type does not hide the others.
    void askAll() {
        if (questions_.empty()) {
            return;
        }
        const bool isAnswered = ask(questions_);
        if (!isAnswered && questions_.size() > 1) {
            for (const auto& question : questions_) {
                ask({question});
            }
        }
    }

    /// Fills in the parameter's type from the answers. Of an unknown type, such as a struct, it gets only the
    /// size.
    void applyTo(KernelSignature::Parameter& parameter) const {
        const auto found = answers_.find(typeToAskAbout(parameter));
        if (found == answers_.end()) {
            return;
        }
        const auto [which, bytes] = found->second;
        if (which == 0) {
            parameter.type.bytes = bytes;
        } else if (which <= numberTypeCount) {
            parameter.type = numberType(which - 1);
        } else if (which <= numberTypeCount + otherTypes.size()) {
            parameter.typeName = otherTypes.at(which - 1 - numberTypeCount);
            // Each of `otherTypes` is an image or a sampler, and the driver has already said if it is an
            // image.
            parameter.isSampler = !parameter.isImage;
        }
    }

    /// Builds the program that askAll() would run first.
    void buildAll() const {
        if (questions_.empty()) {
            return;
        }
        try {
            std::ignore = programFor(questions_);
        } catch (const BuildError&) { // NOLINT(bugprone-empty-catch): askAll() will take them one by one
        }
    }

private:
    /// Builds a probe that writes two words for each type, which make a TypeAnswer. Throws BuildError.
    [[nodiscard]] cl::Program programFor(const std::map<std::string, bool>& questions) const {
        std::string probe =
            "\n__kernel void kernelscope_types(__global kernelscope_answer* kernelscope_out) {\n";
        for (const auto& [type, hasSize] : questions) {
            probe += fmt::format("*kernelscope_out++ = KERNELSCOPE_WHICH({});\n", type);
            if (hasSize) {
                probe += fmt::format("*kernelscope_out++ = sizeof({});\n", type);
            } else {
                probe += "*kernelscope_out++ = 0;\n";
            }
        }
        return source_.buildWith(probe + "}\n");
    }

    /// Runs a probe for these types, and stores its answers. Returns false if the compiler rejects one of
    /// them.
    bool ask(const std::map<std::string, bool>& questions) {
        try {
            const std::vector<std::uint32_t> words =
                source_.answersOf(programFor(questions), "kernelscope_types", 2 * questions.size());
            std::size_t at = 0;
            for (const auto& [type, hasSize] : questions) {
                answers_[type] = {words[at], words[at + 1]};
                at += 2;
            }
            return true;
        } catch (const BuildError&) {
            return false;
        }
    }

    const ProbedSource& source_;
    std::map<std::string, bool> questions_; ///< For each type to ask about: whether `sizeof` applies to it.
    std::map<std::string, TypeAnswer> answers_;
};

/// Stands for the index of an array in a member's path, as in "near[0].id".
constexpr std::string_view anyIndex = "[0]";

/// Finds the fields of structs. The source's text gives the names of the members, and the compiler the rest.
class FieldProbe {
public:
    explicit FieldProbe(const ProbedSource& source) : source_(source) {}

    /// Fills in the fields of a parameter that points to a struct. TypeProbe must have found its size first.
    void applyTo(KernelSignature::Parameter& parameter) {
        if (!parameter.isPointer() || parameter.type.element || parameter.type.bytes == 0) {
            return;
        }
        const std::string type = typeToAskAbout(parameter);
        if (!fields_.contains(type)) {
            fields_[type] = ask(type);
        }
        parameter.type.fields = fields_[type];
    }

    /// Builds the programs that applyTo() may run for this kernel.
    void buildFor(const KernelSignature& signature) {
        for (const KernelSignature::Parameter& parameter : signature.parameters) {
            const std::string type = typeToAskAbout(parameter);
            if (!parameter.isPointer() || type.empty()) {
                continue;
            }
            if (const auto members = membersOf(type)) {
                std::ignore = programFor(type, *members);
            }
        }
    }

private:
    /// Reads a struct's members from the text. The source is parsed on first use, and only if it has a
    /// struct.
    std::optional<StructMembers> membersOf(const std::string& type) {
        if (!finder_) {
            std::vector<std::string_view> texts{source_.text};
            for (const auto& [path, text] : source_.includes.texts) {
                texts.emplace_back(text);
            }
            if (std::ranges::none_of(texts,
                                     [](auto text) { return text.find("struct") != std::string::npos; })) {
                return std::nullopt;
            }
            finder_.emplace();
            for (const std::string_view text : texts) {
                finder_->addSource(text);
            }
        }
        return finder_->membersOf(type);
    }

    /// The expressions whose values the probe writes, in the order in which addFields() reads them. For each
    /// member, they are its type and its offset, and then for each array on its path, the size of the array
    /// and of one element.
    static std::vector<std::string> probeExpressionsFor(const std::string& type,
                                                        const StructMembers& members) {
        std::vector<std::string> questions;
        for (const std::string& path : members.paths) {
            const std::string member = fmt::format("(({}*)0)->{}", type, path);
            questions.push_back(fmt::format("KERNELSCOPE_WHICH(__typeof__({}))", member));
            questions.push_back(fmt::format("__builtin_offsetof({}, {})", type, path));
            for (auto at = member.find(anyIndex); at != std::string::npos;
                 at = member.find(anyIndex, at + 1)) {
                questions.push_back(fmt::format("sizeof({})", member.substr(0, at)));
                questions.push_back(fmt::format("sizeof({}[0])", member.substr(0, at)));
            }
        }
        return questions;
    }

    /// Builds the probe for one struct. Empty if the compiler does not confirm what the text suggests, as
    /// when a macro stands for several members.
    [[nodiscard]] std::optional<cl::Program> programFor(const std::string& type,
                                                        const StructMembers& members) const {
        // The probe fails to build if a macro makes any name mean more than it seems to.
        std::string probe = "\n";
        for (const std::string& name : members.structs) {
            probe += fmt::format("#ifdef {}\n#error\n#endif\n", name);
        }
        probe += "__kernel void kernelscope_fields(__global kernelscope_answer* kernelscope_out) {\n";
        // A struct with just `char NAME;` has one byte, unless NAME expands to an array or to several
        // members. Any other size gives an array of length -1, which does not compile.
        for (const std::string& name : members.names) {
            probe += fmt::format("(void)sizeof(char[sizeof(struct {{ char {}; }}) == 1 ? 1 : -1]);\n", name);
        }
        // This compiles only if the word is a whole type, or expands to one.
        for (const std::string& memberType : members.types) {
            probe += fmt::format("(void)sizeof({});\n", memberType);
        }
        for (const std::string& question : probeExpressionsFor(type, members)) {
            probe += fmt::format("*kernelscope_out++ = {};\n", question);
        }
        try {
            return source_.buildWith(probe + "}\n");
        } catch (const BuildError&) {
            return std::nullopt;
        }
    }

    /// Appends one field for each number in the member at `path`, and takes its answers off the front of
    /// `answers`. Returns false if the member holds anything but numbers, or if there would be too many
    /// fields.
    static bool addFields(const std::string& path, std::span<const std::uint32_t>& answers,
                          std::vector<RecordField>& fields) {
        const auto next = [&] {
            const std::uint32_t answer = answers.front();
            answers = answers.subspan(1);
            return answer;
        };
        const std::uint32_t which = next();
        if (which == 0 || which > numberTypeCount) {
            return false;
        }
        const TypeFacts type = numberType(which - 1);
        const ElementType element = type.element.value_or(ElementType::U8);
        const std::uint32_t offset = next();
        // Start with one unnamed field, at the member's first number. Each array on the path then multiplies
        // the fields by its length, and so does a vector type: "near[0].id" gives near[0].id, near[1].id and
        // so on.
        std::vector<RecordField> own{{"", element, offset}};
        // Replaces each field by `count` of them, `stride` bytes apart, with "name[index]" added to their
        // names. Returns false if that gives no fields, or too many.
        const auto repeat = [&](const std::string& name, std::uint64_t count, std::uint64_t stride) {
            if (count == 0 || fields.size() + (own.size() * count) > RecordLayout::mostFields) {
                return false;
            }
            std::vector<RecordField> repeated;
            for (const RecordField& field : own) {
                for (std::uint64_t index = 0; index < count; ++index) {
                    repeated.push_back({fmt::format("{}{}[{}]", field.name, name, index), element,
                                        field.offset + (index * stride)});
                }
            }
            own = std::move(repeated);
            return true;
        };
        std::size_t done = 0; // how much of the path is in the names
        for (auto at = path.find(anyIndex); at != std::string::npos; at = path.find(anyIndex, done)) {
            const std::uint32_t bytes = next();
            const std::uint32_t stride = next();
            if (stride == 0 || !repeat(path.substr(done, at - done), bytes / stride, stride)) {
                return false;
            }
            done = at + anyIndex.size();
        }
        for (RecordField& field : own) {
            field.name += path.substr(done);
        }
        if (type.width > 1 && !repeat("", type.width, byteSize(element))) {
            return false;
        }
        fields.insert(fields.end(), own.begin(), own.end());
        return fields.size() <= RecordLayout::mostFields;
    }

    /// Runs the probe for a struct, and returns its fields by offset. Empty if they cannot all be found.
    std::vector<RecordField> ask(const std::string& type) {
        const auto members = membersOf(type);
        if (!members) {
            return {};
        }
        const auto program = programFor(type, *members);
        if (!program) {
            return {};
        }
        const std::vector<std::uint32_t> words =
            source_.answersOf(*program, "kernelscope_fields", probeExpressionsFor(type, *members).size());
        std::span<const std::uint32_t> answers = words;
        std::vector<RecordField> fields;
        for (const std::string& path : members->paths) {
            if (!addFields(path, answers, fields)) {
                return {};
            }
        }
        std::ranges::sort(fields, {}, &RecordField::offset);
        return fields;
    }

    const ProbedSource& source_;
    std::optional<StructFinder> finder_; ///< Made for the first type that may be a struct.
    std::map<std::string, std::vector<RecordField>> fields_;
};

} // namespace

std::vector<KernelSignature> signaturesIn(const Device& device, const std::string& source,
                                          const std::string& options, const IncludeFiles& includes,
                                          std::vector<std::string> names) {
    const cl::Program program = device.build(source, options, includes);
    if (names.empty()) {
        names = kernelNamesIn(program);
    }
    std::vector<KernelSignature> signatures;
    const ProbedSource probed{device, source, options, includes};
    TypeProbe probe(probed);
    for (const std::string& name : names) {
        signatures.push_back(Kernel(device, program, name).signature());
        probe.addQuestions(signatures.back());
    }
    probe.askAll();
    FieldProbe fieldProbe(probed);
    for (KernelSignature& signature : signatures) {
        for (KernelSignature::Parameter& parameter : signature.parameters) {
            probe.applyTo(parameter);
            fieldProbe.applyTo(parameter);
        }
    }
    return signatures;
}

std::string buildForSignatures(const Device& device, const std::string& source, const std::string& options,
                               const IncludeFiles& includes, const std::vector<std::string>& names) {
    const cl::Program program = device.build(source, options, includes);
    const ProbedSource probed{device, source, options, includes};
    TypeProbe probe(probed);
    FieldProbe fieldProbe(probed);
    std::string log;
    for (const std::string& name : names) {
        const Kernel kernel(device, program, name);
        const KernelSignature signature = kernel.signature();
        probe.addQuestions(signature);
        fieldProbe.buildFor(signature);
        log = kernel.buildLog();
    }
    probe.buildAll();
    return log;
}

} // namespace kernelscope
