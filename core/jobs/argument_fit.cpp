#include "jobs/argument_fit.hpp"

namespace kernelscope {
namespace {

/// Fits one argument to one parameter. Its errors say only what is wrong, and the caller adds where.
class Fitter {
public:
    Fitter(const UserWorkload& workload, const KernelSignature::Parameter& parameter, bool isDescribed,
           const DeviceInfo& device)
        : workload_(workload), parameter_(parameter), type_(parameter.type), isDescribed_(isDescribed),
          device_(device) {}

    Argument operator()(const BufferUse& use) const {
        const UserBuffer& buffer = workload_.buffers.at(use.buffer);
        const std::uint64_t skipped = use.offset * byteSize(buffer.type);
        if (buffer.image) {
            fitImage(buffer);
        } else {
            require(parameter_.isPointer() && parameter_.space != AddressSpace::Local);
            fitContents(buffer);
        }
        if (skipped % device_.subBufferAlignment != 0) {
            throw Unsupported(
                "its offset is {} bytes, and this device's sub-buffers start at multiples of {}", skipped,
                device_.subBufferAlignment);
        }
        if (parameter_.space == AddressSpace::Constant && buffer.bytes() - skipped > device_.constantBytes) {
            throw Unsupported("it takes {}, and the device's limit for constant memory is {}",
                              formatBytes(buffer.bytes() - skipped), formatBytes(device_.constantBytes));
        }
        return use;
    }

    Argument operator()(const Numbers& numbers) const {
        require(parameter_.isValue());
        if (numbers.type) {
            requireType(*numbers.type);
        }
        const auto element = numbers.type ? numbers.type : type_.element;
        if (!element && type_.bytes == 0) {
            throw Unsupported(
                "the driver does not say what type that is; give the value as a struct of one field");
        }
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
        all.bytes.resize(type_.element ? type_.bytes : all.bytes.size()); // A vector of 3 is padded to 4.
        return (*this)(all);
    }

    Argument operator()(const ValueBytes& value) const {
        require(parameter_.isValue());
        if (type_.bytes != 0 && type_.bytes != value.bytes.size()) {
            throw InputError("it takes {} bytes, and the job gives {}{}", type_.bytes, value.bytes.size(),
                             type_.element ? "" : "; " + remedy());
        }
        return value;
    }

    Argument operator()(const LocalElements& local) const {
        require(parameter_.space == AddressSpace::Local);
        if (local.type) {
            requireType(*local.type);
        } else if (!isDescribed_) {
            throw Unsupported("the driver does not say what type that is; add a type beside local");
        }
        const std::uint64_t each =
            local.type ? byteSize(*local.type) : std::max<std::uint64_t>(type_.bytes, 1);
        return LocalMemory{local.count * each};
    }

    Argument operator()(const NullPointer& null) const {
        require(parameter_.isPointer() && parameter_.space != AddressSpace::Local);
        return null;
    }

    Argument operator()(const Sampler& sampler) const {
        require(parameter_.isSampler);
        return sampler;
    }

private:
    /// What the parameter takes, in the words of a job file.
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
        return type_.width > 1 ? fmt::format("give it a list of {} numbers", type_.width)
                               : "give it a value, which is one number";
    }

    void require(bool isOfItsKind) const {
        if (isDescribed_ && !isOfItsKind) {
            throw InputError("{}", remedy());
        }
    }

    void requireType(ElementType given) const {
        const bool isBitsOfHalf = type_.element == ElementType::F16 && withoutSign(given) == ElementType::U16;
        if (type_.element && withoutSign(*type_.element) != withoutSign(given) && !isBitsOfHalf) {
            throw InputError("its type must be {}, not {}", nameOf(*type_.element), nameOf(given));
        }
    }

    void fitContents(const UserBuffer& buffer) const {
        const std::uint64_t recordBytes = buffer.shape.back() * byteSize(buffer.type);
        const bool isStruct = !type_.element && type_.bytes > 0;
        requireType(buffer.type);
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
        require(parameter_.isImage);
        const std::size_t dimensions =
            buffer.shape.size() - (buffer.image && buffer.image->channels > 1 ? 1 : 0);
        if (isDescribed_ && parameter_.imageDimensions() == 0) {
            throw InputError("job files have only image1d_t, image2d_t and image3d_t");
        }
        if (isDescribed_ && parameter_.imageDimensions() != dimensions) {
            throw InputError("its shape needs {} lengths, not {}", parameter_.imageDimensions(), dimensions);
        }
    }

    const UserWorkload& workload_;
    const KernelSignature::Parameter& parameter_;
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
    std::ranges::transform(kernel.parameters, std::back_inserter(declarations),
                           &KernelSignature::Parameter::declaration);
    const std::size_t odd = std::min(kernel.parameters.size() + 1, launch.arguments.size());
    throw InputError(program.place(odd > 0 ? launch.arguments[odd - 1].line : launch.kernel.line),
                     "the job has {} arguments, and the kernel takes {}: {}({})", launch.arguments.size(),
                     kernel.parameters.size(), kernel.name, fmt::join(declarations, ", "));
}

/// Whether the job's only launch can reach an output only through this const parameter.
bool isUnwritableOutput(const UserWorkload& workload, const KernelSignature& kernel, std::size_t index) {
    const UserLaunch& launch = workload.launches.front();
    const auto* use =
        workload.launches.size() == 1 ? std::get_if<BufferUse>(&launch.arguments[index].value) : nullptr;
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
            return Diagnostic{
                fmt::format("argument {} of {}{}: {}", index + 1, kernel.name,
                            kernel.describesParameters ? " is `" + parameter.declaration() + '`' : "",
                            misfit),
                workload.program->place(launch.arguments[index].line)};
        };
        try {
            arguments.push_back(std::visit(Fitter(workload, parameter, kernel.describesParameters, device),
                                           launch.arguments[index].value));
        } catch (const InputError& misfit) {
            throw InputError(located(misfit.what()));
        } catch (const Unsupported& lack) {
            throw Unsupported(located(lack.what()));
        }
        if (isUnwritableOutput(workload, kernel, index)) {
            throw InputError(located("the kernel cannot write it, so it is no output"));
        }
    }
    return arguments;
}

} // namespace kernelscope
