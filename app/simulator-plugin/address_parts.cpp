#include "address_parts.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

namespace kernelscope {
namespace {

/// The value of an index, if it is known before the kernel runs. That includes a product of two constants,
/// which Oclgrind leaves as an instruction.
std::optional<std::int64_t> constantIn(const llvm::Value* index) {
    using namespace llvm::PatternMatch;
    const llvm::APInt* left = nullptr;
    const llvm::APInt* right = nullptr;
    if (match(index, m_APInt(left))) {
        return left->getSExtValue();
    }
    if (match(index, m_Mul(m_APInt(left), m_APInt(right)))) {
        return left->getSExtValue() * right->getSExtValue();
    }
    return std::nullopt;
}

/// Whether an index into this type is one that Oclgrind has added when it split a vector's store into its
/// elements. The type is then a scalar, or a vector of one element, which the plugin puts in the scalar's
/// place so that Oclgrind can run the store.
bool isSplitVector(const llvm::Type& type) {
    if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type)) {
        return vector->getNumElements() == 1;
    }
    return !type.isArrayTy();
}

} // namespace

AddressParts::AddressParts(const llvm::Value* pointer, const llvm::DataLayout& layout) : base_(pointer) {
    // Walk back from the pointer to its base, through casts and through GEPs (getelementptr), which are
    // LLVM's additions of indices to a pointer. In both, operand 0 is the pointer before that step.
    while (llvm::isa<llvm::GEPOperator, llvm::BitCastOperator>(base_)) {
        if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(base_)) {
            addIndicesOf(*step, layout);
        }
        base_ = llvm::cast<llvm::User>(base_)->getOperand(0);
    }
}

void AddressParts::addIndicesOf(const llvm::GEPOperator& step, const llvm::DataLayout& layout) {
    // The first index counts objects of the source type, and each later one goes into such an object.
    llvm::Type* type = step.getSourceElementType();
    for (unsigned operand = 1; operand < step.getNumOperands(); ++operand) {
        const llvm::Value* index = step.getOperand(operand);
        const std::optional<std::int64_t> constant = constantIn(index);
        // An index into a struct picks a field, which lies at a fixed offset.
        if (auto* fields = llvm::dyn_cast<llvm::StructType>(type); operand > 1 && fields != nullptr) {
            const auto field =
                std::min(static_cast<unsigned>(constant.value_or(0)), fields->getNumElements() - 1);
            const std::uint64_t offset = layout.getStructLayout(fields)->getElementOffset(field);
            constantBytes_ += static_cast<std::int64_t>(offset);
            type = fields->getElementType(field);
            continue;
        }
        // Any other index after the first picks an element, so `type` becomes the element's type.
        if (operand > 1) {
            if (constant == 0 && isSplitVector(*type)) {
                startsSplitVector_ = true;
            }
            if (type->isArrayTy() || type->isVectorTy()) {
                type = type->getContainedType(0);
            }
        }
        const std::uint64_t stride = layout.getTypeAllocSize(type);
        if (constant) {
            constantBytes_ += *constant * static_cast<std::int64_t>(stride);
        } else {
            bytesPerIndex_[index] += static_cast<std::int64_t>(stride);
        }
    }
}

std::optional<std::int64_t> AddressParts::distanceTo(const AddressParts& other) const {
    if (base_ != other.base_ || bytesPerIndex_ != other.bytesPerIndex_) {
        return std::nullopt;
    }
    return other.constantBytes_ - constantBytes_;
}

} // namespace kernelscope
