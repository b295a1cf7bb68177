#include "model/kernel_signature.hpp"

namespace kernelscope {

TypeFacts TypeFacts::of(ElementType element, std::uint64_t width) {
    return {element, width, byteSize(element) * (width == 3 ? 4 : width)};
}

std::optional<TypeFacts> TypeFacts::ofBuiltIn(std::string_view name) {
    for (std::size_t index = 0; index < EnumNames<ElementType>::names.size(); ++index) {
        for (const std::uint64_t width : vectorWidths) {
            if (const auto element = static_cast<ElementType>(index); openclName(element, width) == name) {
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
    if (isImage) {
        return fmt::format("{}{} {}", isConst ? "read_only " : "", typeName, name);
    }
    return fmt::format("{}{}{} {}", space == AddressSpace::Private ? "" : nameOf(space) + ' ',
                       isConst && space == AddressSpace::Global ? "const " : "", typeName, name);
}

} // namespace kernelscope
