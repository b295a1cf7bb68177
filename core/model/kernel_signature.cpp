#include "model/kernel_signature.hpp"

namespace kernelscope {

std::optional<ElementType> KernelSignature::Parameter::elementType() const {
    const std::string base = typeName.substr(0, typeName.find_first_of("*0123456789"));
    const auto* found =
        std::ranges::find(allElementTypes, base, [](ElementType type) { return openclName(type); });
    return found == allElementTypes.end() ? std::nullopt : std::optional(*found);
}

std::string KernelSignature::Parameter::declaration() const {
    return fmt::format("{}{}{} {}", space == AddressSpace::Private ? "" : nameOf(space) + ' ',
                       isConst && space == AddressSpace::Global ? "const " : "", typeName, name);
}

} // namespace kernelscope
