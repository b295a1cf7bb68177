// A driver reports a parameter's type as it is spelt, such as "real*". To learn what that is, a small kernel
// is appended to the source, which asks the compiler and writes down its answers.
#include "opencl/signatures.hpp"

#include "opencl/buffer.hpp"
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

TypeFacts numberType(std::size_t index) {
    return TypeFacts::of(static_cast<ElementType>(index / vectorWidths.size()),
                         vectorWidths.at(index % vectorWidths.size()));
}

/// Defines KERNELSCOPE_WHICH(T) as 1 + the position of T among the types above, or 0. The types get new names
/// ahead of the user's source, in which a macro may redefine even `float`.
std::string knownTypes(const DeviceInfo& device) {
    const bool hasHalves = device.hasExtension("cl_khr_fp16");
    std::string text = device.hasDouble ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    text += hasHalves ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "";
    text += "typedef uint kernelscope_answer;\n";
    std::string which = "#define KERNELSCOPE_WHICH(T) 0";
    const auto add = [&](std::size_t index, const std::string& name) {
        text += fmt::format("typedef {} kernelscope_type{};\n", name, index);
        which += fmt::format(" + {} * __builtin_types_compatible_p(T, kernelscope_type{})", index + 1, index);
    };
    for (std::size_t index = 0; index < numberTypeCount; ++index) {
        const TypeFacts type = numberType(index);
        const ElementType element = type.element.value_or(ElementType::U8);
        if ((element != ElementType::F64 || device.hasDouble) &&
            (element != ElementType::F16 || hasHalves || type.width == 1)) {
            add(index, openclName(element, type.width));
        }
    }
    for (std::size_t index = 0; device.hasImages && index < otherTypes.size(); ++index) {
        add(numberTypeCount + index, otherTypes.at(index));
    }
    return text + which + '\n';
}

/// The type to ask the compiler about. Empty if the driver's word says it all.
std::string questionOf(const KernelSignature::Parameter& parameter) {
    const std::string& name = parameter.typeName;
    if (parameter.type.element || parameter.isSampler || name.empty() || name == "void*" ||
        parameter.imageDimensions() > 0) {
        return "";
    }
    if (name.ends_with('*')) {
        return name.substr(0, name.size() - 1);
    }
    return parameter.isPointer() ? fmt::format("__typeof__(*({})0)", name) : name;
}

struct Answer {
    std::uint32_t which = 0;
    std::uint32_t bytes = 0;
};

class TypeProbe {
public:
    TypeProbe(const Device& device, const std::string& source, const std::string& options,
              const IncludeFiles& includes)
        : device_(device), source_(source), options_(options), includes_(includes) {}

    void addQuestions(const KernelSignature& signature) {
        for (const KernelSignature::Parameter& parameter : signature.parameters) {
            if (const std::string type = questionOf(parameter); !type.empty()) {
                hasSize_[type] = !parameter.isImage;
            }
        }
    }

    /// One type that the compiler rejects, such as an incomplete struct, must not hide the others.
    void askAll() {
        if (!hasSize_.empty() && !ask(hasSize_) && hasSize_.size() > 1) {
            for (const auto& question : hasSize_) {
                ask({question});
            }
        }
    }

    void applyTo(KernelSignature::Parameter& parameter) const {
        const auto found = answers_.find(questionOf(parameter));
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
            parameter.isSampler = !parameter.isImage;
        }
    }

    void buildAll() const {
        try {
            std::ignore = hasSize_.empty() ? cl::Program() : programFor(hasSize_);
        } catch (const BuildError&) { // NOLINT(bugprone-empty-catch): askAll() will take them one by one
        }
    }

private:
    [[nodiscard]] cl::Program programFor(const std::map<std::string, bool>& questions) const {
        std::string probe =
            "\n__kernel void kernelscope_types(__global kernelscope_answer* kernelscope_out) {\n";
        for (const auto& [type, hasSize] : questions) {
            probe += fmt::format("*kernelscope_out++ = KERNELSCOPE_WHICH({});\n*kernelscope_out++ = {};\n",
                                 type, hasSize ? "sizeof(" + type + ")" : "0");
        }
        return device_.build(knownTypes(device_.info()) + source_ + probe + "}\n",
                             options_ + " -cl-opt-disable -w", includes_);
    }

    bool ask(const std::map<std::string, bool>& questions) {
        try {
            Kernel kernel(device_, programFor(questions), "kernelscope_types");
            const Buffer<std::uint32_t> out(device_, 2 * questions.size());
            kernel.setBuffer(0, out);
            kernel.enqueue({}, {}).wait();
            const std::vector<std::uint32_t> words = out.read();
            for (std::size_t at = 0; const auto& [type, hasSize] : questions) {
                answers_[type] = {words[at], words[at + 1]};
                at += 2;
            }
            return true;
        } catch (const BuildError&) {
            return false;
        }
    }

    const Device& device_;
    const std::string& source_;
    const std::string& options_;
    const IncludeFiles& includes_;
    std::map<std::string, bool> hasSize_; ///< For each type in question.
    std::map<std::string, Answer> answers_;
};

/// Finds the fields of structs. The source's text gives the names of the members, and the compiler the rest.
class FieldProbe {
public:
    FieldProbe(const Device& device, const std::string& source, const std::string& options,
               const IncludeFiles& includes)
        : device_(device), source_(source), options_(options), includes_(includes) {}

    void applyTo(KernelSignature::Parameter& parameter) {
        if (!parameter.isPointer() || parameter.type.element || parameter.type.bytes == 0) {
            return;
        }
        const std::string type = questionOf(parameter);
        if (!fields_.contains(type)) {
            fields_[type] = ask(type);
        }
        parameter.type.fields = fields_[type];
    }

    void buildFor(const KernelSignature& signature) {
        for (const KernelSignature::Parameter& parameter : signature.parameters) {
            const std::string type = questionOf(parameter);
            if (!parameter.isPointer() || type.empty()) {
                continue;
            }
            if (const auto members = membersOf(type)) {
                std::ignore = programFor(type, *members);
            }
        }
    }

private:
    std::optional<StructMembers> membersOf(const std::string& type) {
        if (!finder_) {
            std::vector<std::string_view> texts{source_};
            for (const auto& [path, text] : includes_.texts) {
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

    /// For each member: its type and its offset, and then the size of each array on its path and of an
    /// element.
    static std::vector<std::string> questionsOn(const std::string& type, const StructMembers& members) {
        std::vector<std::string> questions;
        for (const std::string& path : members.paths) {
            const std::string member = fmt::format("(({}*)0)->{}", type, path);
            questions.push_back(fmt::format("KERNELSCOPE_WHICH(__typeof__({}))", member));
            questions.push_back(fmt::format("__builtin_offsetof({}, {})", type, path));
            for (std::size_t at = 0; (at = member.find("[0]", at + 1)) != std::string::npos;) {
                questions.push_back(fmt::format("sizeof({})", member.substr(0, at)));
                questions.push_back(fmt::format("sizeof({}[0])", member.substr(0, at)));
            }
        }
        return questions;
    }

    /// Empty if the compiler does not bear out the text, as when a macro stands for several members.
    [[nodiscard]] std::optional<cl::Program> programFor(const std::string& type,
                                                        const StructMembers& members) const {
        std::string probe = "\n";
        for (const std::string& name : members.structs) {
            probe += fmt::format("#ifdef {}\n#error\n#endif\n", name);
        }
        probe += "__kernel void kernelscope_fields(__global kernelscope_answer* kernelscope_out) {\n";
        for (const std::string& name : members.names) {
            probe += fmt::format("(void)sizeof(char[sizeof(struct {{ char {}; }}) == 1 ? 1 : -1]);\n", name);
        }
        for (const std::string& memberType : members.types) {
            probe += fmt::format("(void)sizeof({});\n", memberType);
        }
        for (const std::string& question : questionsOn(type, members)) {
            probe += fmt::format("*kernelscope_out++ = {};\n", question);
        }
        try {
            return device_.build(knownTypes(device_.info()) + source_ + probe + "}\n",
                                 options_ + " -cl-opt-disable -w", includes_);
        } catch (const BuildError&) {
            return std::nullopt;
        }
    }

    /// Appends the fields of one member, and drops its answers. Returns false unless they are numbers, and
    /// few.
    static bool addFields(const std::string& path, std::span<const std::uint32_t>& answers,
                          std::vector<RecordField>& fields) {
        const auto next = [&] { return std::exchange(answers, answers.subspan(1)).front(); };
        const std::uint32_t which = next();
        if (which == 0 || which > numberTypeCount) {
            return false;
        }
        const TypeFacts type = numberType(which - 1);
        const ElementType element = type.element.value_or(ElementType::U8);
        std::vector<RecordField> own{{"", element, next()}};
        // Names the fields up to the next index, and repeats them for each value of it.
        const auto repeat = [&](const std::string& name, std::uint64_t count, std::uint64_t stride) {
            if (count == 0 || fields.size() + (own.size() * count) > RecordLayout::mostFields) {
                return false;
            }
            for (const RecordField& field : std::exchange(own, {})) {
                for (std::uint64_t index = 0; index < count; ++index) {
                    own.push_back({fmt::format("{}{}[{}]", field.name, name, index), element,
                                   field.offset + (index * stride)});
                }
            }
            return true;
        };
        std::size_t done = 0;
        for (std::size_t at = 0; (at = path.find("[0]", done)) != std::string::npos; done = at + 3) {
            const std::uint32_t bytes = next();
            const std::uint32_t stride = next();
            if (stride == 0 || !repeat(path.substr(done, at - done), bytes / stride, stride)) {
                return false;
            }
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

    std::vector<RecordField> ask(const std::string& type) {
        const auto members = membersOf(type);
        const auto program = members ? programFor(type, *members) : std::nullopt;
        if (!members || !program) {
            return {};
        }
        Kernel kernel(device_, *program, "kernelscope_fields");
        const Buffer<std::uint32_t> out(device_, questionsOn(type, *members).size());
        kernel.setBuffer(0, out);
        kernel.enqueue({}, {}).wait();
        const std::vector<std::uint32_t> words = out.read();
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

    const Device& device_;
    const std::string& source_;
    const std::string& options_;
    const IncludeFiles& includes_;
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
    TypeProbe probe(device, source, options, includes);
    for (const std::string& name : names) {
        probe.addQuestions(signatures.emplace_back(Kernel(device, program, name).signature()));
    }
    probe.askAll();
    FieldProbe fieldProbe(device, source, options, includes);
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
    TypeProbe probe(device, source, options, includes);
    FieldProbe fieldProbe(device, source, options, includes);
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
