#include "model/kernel_signature.hpp"

namespace kernelscope {

TypeFacts TypeFacts::of(ElementType element, std::uint64_t width) {
    const std::uint64_t storedWidth = width == 3 ? 4 : width; // A vector of three is padded to four.
    return {element, width, byteSize(element) * storedWidth};
}

std::optional<TypeFacts> TypeFacts::ofBuiltIn(std::string_view name) {
    // Try every element type with every vector width, until OpenCL's name for the pair is `name`.
    for (std::size_t index = 0; index < EnumNames<ElementType>::names.size(); ++index) {
        const auto element = static_cast<ElementType>(index);
        for (const std::uint64_t width : vectorWidths) {
            if (openclName(element, width) == name) {
                return of(element, width);
            }
        }
    }
    return std::nullopt;
}

std::size_t KernelSignature::Parameter::imageDimensions() const {
    for (std::size_t dimensions = 1; dimensions <= 3; ++dimensions) {
        if (typeName.ends_with(fmt::format("image{}d_t", dimensions))) {
            return dimensions;
        }
    }
    return 0;
}

std::string KernelSignature::Parameter::declaration() const {
    std::string qualifiers;
    if (isImage) {
        if (isConst) {
            qualifiers = "read_only ";
        }
    } else if (space != AddressSpace::Private) {
        qualifiers = nameOf(space) + ' ';
        if (isConst && space == AddressSpace::Global) {
            qualifiers += "const ";
        }
    }
    return fmt::format("{}{} {}", qualifiers, typeName, name);
}

} // namespace kernelscope
