#include "jobs/argument_fit.hpp"

namespace kernelscope {
namespace {

/// Fits one argument to one parameter, with an overload for each kind of argument. Its errors say only what
/// is wrong, and the caller adds where. `isDescribed` is false if the driver does not report the kernel's
/// parameters, and then any kind of argument is accepted.
class Fitter {
public:
    Fitter(const UserWorkload& workload, const KernelSignature::Parameter& parameter, bool isDescribed,
           const DeviceInfo& device)
        : workload_(workload), parameter_(parameter), type_(parameter.type), isDescribed_(isDescribed),
          device_(device) {}

    /// A buffer or an image. A buffer that is passed with an offset reaches the kernel as a sub-buffer.
    Argument operator()(const BufferUse& use) const {
        const UserBuffer& buffer = workload_.buffers.at(use.buffer);
        const std::uint64_t offsetBytes = use.offset * byteSize(buffer.type);
        if (buffer.image) {
            fitImage(buffer);
        } else {
            requireKind(parameter_.isPointer() && parameter_.space != AddressSpace::Local);
            fitContents(buffer);
        }
        if (offsetBytes % device_.subBufferAlignment != 0) {
            throw Unsupported(
                "its offset is {} bytes, and this device's sub-buffers start at multiples of {}", offsetBytes,
                device_.subBufferAlignment);
        }
        if (parameter_.space == AddressSpace::Constant &&
            buffer.bytes() - offsetBytes > device_.constantBytes) {
            throw Unsupported("it takes {}, and the device's limit for constant memory is {}",
                              formatBytes(buffer.bytes() - offsetBytes), formatBytes(device_.constantBytes));
        }
        return use;
    }

    /// A number or a vector. It is converted to the type that the job gives, or else to the parameter's.
    Argument operator()(const Numbers& numbers) const {
        requireKind(parameter_.isValue());
        std::optional<ElementType> element = type_.element;
        if (numbers.type) {
            requireType(*numbers.type);
            element = numbers.type;
        }

        if (!element && type_.bytes == 0) {
            throw Unsupported(
                "the driver does not say what type that is; give the value as a struct of one field");
        }
        // The parameter is a struct, or it takes another number of values than the job gives.
        if (!element || (type_.element && numbers.values.size() != type_.width)) {
            throw InputError("{}", remedy());
        }
        ValueBytes all;
        for (const Number value : numbers.values) {
            const auto one = bytesOf(value, *element);
            if (!one) {
                throw InputError("the value is {}, which {} does not hold", static_cast<double>(value),
                                 nameOf(*element));
            }
            all.bytes.insert(all.bytes.end(), one->bytes.begin(), one->bytes.end());
        }
        if (type_.element) {
            all.bytes.resize(type_.bytes); // A vector of 3 is padded to 4.
        }
        return (*this)(all); // The overload for bytes compares the sizes.
    }

    Argument operator()(const ValueBytes& value) const {
        requireKind(parameter_.isValue());
        if (type_.bytes == 0 || type_.bytes == value.bytes.size()) {
            return value;
        }
        std::string misfit =
            fmt::format("it takes {} bytes, and the job gives {}", type_.bytes, value.bytes.size());
        if (!type_.element) {
            misfit += "; " + remedy();
        }
        throw InputError("{}", misfit);
    }

    /// An array in local memory. The job counts its elements, and the launch needs its bytes.
    Argument operator()(const LocalElements& local) const {
        requireKind(parameter_.space == AddressSpace::Local);
        if (local.type) {
            requireType(*local.type);
            return LocalMemory{local.count * byteSize(*local.type)};
        }
        if (!isDescribed_) {
            throw Unsupported("the driver does not say what type that is; add a type beside local");
        }
        // If the size of an element is not known, the count is taken as bytes.
        return LocalMemory{local.count * std::max<std::uint64_t>(type_.bytes, 1)};
    }

    Argument operator()(const NullPointer& null) const {
        requireKind(parameter_.isPointer() && parameter_.space != AddressSpace::Local);
        return null;
    }

    Argument operator()(const Sampler& sampler) const {
        requireKind(parameter_.isSampler);
        return sampler;
    }

private:
    /// Advice on what to give the parameter, in the words of a job file.
    [[nodiscard]] std::string remedy() const {
        if (parameter_.isImage) {
            return R"(give it a buffer with image = "r", "rg" or "rgba")";
        }
        if (parameter_.isSampler) {
            return R"(give it a sampler, such as { sampler = "clamp_to_edge nearest" })";
        }
        if (parameter_.space == AddressSpace::Local) {
            return "give it { local = COUNT }";
        }
        if (parameter_.isPointer()) {
            return "give it a buffer, which has a count";
        }
        if (!type_.element) {
            return R"(give its fields, such as { struct = [["f32", 0.5], ["i32", 7]] })";
        }
        if (type_.width > 1) {
            return fmt::format("give it a list of {} numbers", type_.width);
        }
        return "give it a value, which is one number";
    }

    /// Refuses the argument unless the parameter takes its kind, such as a buffer or a number.
    void requireKind(bool isOfItsKind) const {
        if (isDescribed_ && !isOfItsKind) {
            throw InputError("{}", remedy());
        }
    }

    /// Refuses a type other than the parameter's. Signs may differ, and 16-bit integers may stand for halves.
    void requireType(ElementType given) const {
        const bool isBitsOfHalf = type_.element == ElementType::F16 && withoutSign(given) == ElementType::U16;
        if (type_.element && withoutSign(*type_.element) != withoutSign(given) && !isBitsOfHalf) {
            throw InputError("its type must be {}, not {}", nameOf(*type_.element), nameOf(given));
        }
    }

    /// Refuses a buffer whose type or records do not match what the pointer points to.
    void fitContents(const UserBuffer& buffer) const {
        // In a buffer of records (structs from a data file), the last axis spans one record.
        const std::uint64_t recordBytes = buffer.shape.back() * byteSize(buffer.type);
        const bool isStruct = !type_.element && type_.bytes > 0;
        requireType(buffer.type);
        // A file's records must be as large as the kernel's elements. The two can differ for a struct, and
        // for a vector of 3, which OpenCL pads to 4.
        if (!buffer.recordType.empty() && (isStruct || type_.width == 3) && recordBytes != type_.bytes) {
            throw InputError(
                "its elements take {} bytes, and the file's records {}; check the fields and their "
                "padding, which NumPy adds with align=True for all but vectors",
                type_.bytes, recordBytes);
        }
        if (isStruct && buffer.bytes() < type_.bytes) {
            throw InputError("one element takes {} bytes, and the buffer has {}", type_.bytes,
                             buffer.bytes());
        }
    }

    void fitImage(const UserBuffer& buffer) const {
        requireKind(parameter_.isImage);
        std::size_t dimensions = buffer.shape.size();
        if (buffer.image && buffer.image->channels > 1) {
            --dimensions; // The last length counts the channels.
        }
        if (isDescribed_ && parameter_.imageDimensions() == 0) {
            throw InputError("job files have only image1d_t, image2d_t and image3d_t");
        }
        if (isDescribed_ && parameter_.imageDimensions() != dimensions) {
            throw InputError("its shape needs {} lengths, not {}", parameter_.imageDimensions(), dimensions);
        }
    }

    const UserWorkload& workload_;
    const KernelSignature::Parameter& parameter_;
    /// For a pointer, the type that it points to. `element` is empty unless that is a number or a vector, and
    /// `bytes` is 0 if the type has no size, as void, or if the size is not known.
    const TypeFacts& type_;
    bool isDescribed_;
    const DeviceInfo& device_;
};

void requireAsManyArguments(const UserProgram& program, const UserLaunch& launch,
                            const KernelSignature& kernel) {
    if (launch.arguments.size() == kernel.parameters.size()) {
        return;
    }
    std::vector<std::string> declarations;
    for (const KernelSignature::Parameter& parameter : kernel.parameters) {
        declarations.push_back(parameter.declaration());
    }
    // The message points at the first argument too many or, if some are missing, at the last one.
    std::uint64_t line = launch.kernel.line;
    if (!launch.arguments.empty()) {
        line = launch.arguments[std::min(kernel.parameters.size(), launch.arguments.size() - 1)].line;
    }
    throw InputError(program.place(line), "the job has {} arguments, and the kernel takes {}: {}({})",
                     launch.arguments.size(), kernel.parameters.size(), kernel.name,
                     fmt::join(declarations, ", "));
}

/// Whether the argument at `index` is an output that nothing can write. That is so if the job has only one
/// launch, which passes the buffer only to const parameters.
bool isUnwritableOutput(const UserWorkload& workload, const KernelSignature& kernel, std::size_t index) {
    if (workload.launches.size() != 1) {
        return false;
    }
    const UserLaunch& launch = workload.launches.front();
    const auto* use = std::get_if<BufferUse>(&launch.arguments[index].value);
    // With `swapped`, two buffers trade places after each repeat, so this one may get another parameter.
    if (use == nullptr || launch.swapped || workload.buffers[use->buffer].role != BufferRole::Output) {
        return false;
    }
    for (std::size_t each = 0; each < launch.arguments.size(); ++each) {
        const auto* other = std::get_if<BufferUse>(&launch.arguments[each].value);
        if (other != nullptr && other->buffer == use->buffer && !kernel.parameters[each].isConst) {
            return false;
        }
    }
    return true;
}

} // namespace

std::vector<Argument> fitArguments(const UserWorkload& workload, const UserLaunch& launch,
                                   const KernelSignature& kernel, const DeviceInfo& device) {
    requireAsManyArguments(*workload.program, launch, kernel);
    std::vector<Argument> arguments;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const KernelSignature::Parameter& parameter = kernel.parameters[index];
        const auto located = [&](std::string_view misfit) {
            std::string argument = fmt::format("argument {} of {}", index + 1, kernel.name);
            if (kernel.describesParameters) {
                argument += fmt::format(" is `{}`", parameter.declaration());
            }
            return Diagnostic{fmt::format("{}: {}", argument, misfit),
                              workload.program->place(launch.arguments[index].line)};
        };
        try {
            arguments.push_back(std::visit(Fitter(workload, parameter, kernel.describesParameters, device),
                                           launch.arguments[index].value));
        } catch (const InputError& misfit) {
            throw InputError(located(misfit.what()));
        } catch (const Unsupported& unsupported) {
            throw Unsupported(located(unsupported.what()));
        }
        if (isUnwritableOutput(workload, kernel, index)) {
            throw InputError(located("the kernel cannot write it, so it is no output"));
        }
    }
    return arguments;
}

} // namespace kernelscope
