// A driver reports a parameter's type as it is spelt, such as "real*". To learn what that is, a small kernel
// is appended to the source, which asks the compiler and writes down its answers.
#include "opencl/signatures.hpp"

#include "opencl/kernel.hpp"

#include <map>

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
            kernel.setArgument(0, out);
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
    for (KernelSignature& signature : signatures) {
        for (KernelSignature::Parameter& parameter : signature.parameters) {
            probe.applyTo(parameter);
        }
    }
    return signatures;
}

std::string buildForSignatures(const Device& device, const std::string& source, const std::string& options,
                               const IncludeFiles& includes, const std::vector<std::string>& names) {
    const cl::Program program = device.build(source, options, includes);
    TypeProbe probe(device, source, options, includes);
    std::string log;
    for (const std::string& name : names) {
        const Kernel kernel(device, program, name);
        probe.addQuestions(kernel.signature());
        log = kernel.buildLog();
    }
    probe.buildAll();
    return log;
}

} // namespace kernelscope
