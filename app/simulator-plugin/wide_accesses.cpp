#include "wide_accesses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

namespace kernelscope {
namespace {

constexpr std::uint64_t widestAccess = 16;

struct PlainAccess {
    const llvm::Instruction* instruction = nullptr;
    const llvm::Value* pointer = nullptr;
    std::uint64_t bytes = 0;
    std::uint64_t room = 0; ///< The widest access that may start here.
};

PlainAccess plainAccess(const auto& access, llvm::Type* type, const llvm::DataLayout& layout) {
    const std::uint64_t bytes = layout.getTypeStoreSize(type);
    std::uint64_t alignment = access.getAlign().value();
    // Oclgrind stores a vector's elements one by one, and forgets that the first is aligned.
    if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(access.getPointerOperand());
        element != nullptr && element->getSourceElementType()->isVectorTy() && element->hasAllZeroIndices()) {
        alignment = layout.getTypeAllocSize(element->getSourceElementType());
    }
    return {&access, access.getPointerOperand(), bytes, std::max(bytes, std::min(alignment, widestAccess))};
}

/// Those with the most room come first.
std::vector<PlainAccess> plainAccessesIn(const llvm::BasicBlock& block, const llvm::DataLayout& layout) {
    std::vector<PlainAccess> accesses;
    for (const llvm::Instruction& each : block) {
        if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&each); load != nullptr && load->isSimple()) {
            accesses.push_back(plainAccess(*load, load->getType(), layout));
        } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&each);
                   store != nullptr && store->isSimple()) {
            accesses.push_back(plainAccess(*store, store->getValueOperand()->getType(), layout));
        }
    }
    std::ranges::sort(accesses, [](const PlainAccess& one, const PlainAccess& other) {
        return one.room != other.room ? one.room > other.room
                                      : one.instruction->comesBefore(other.instruction);
    });
    return accesses;
}

} // namespace

std::unordered_map<const llvm::Instruction*, std::uint64_t> joinedAccessesIn(const llvm::BasicBlock& block) {
    const llvm::DataLayout& layout = block.getModule()->getDataLayout();
    const std::vector<PlainAccess> accesses = plainAccessesIn(block, layout);
    std::unordered_map<const llvm::Instruction*, std::uint64_t> joined;
    for (const PlainAccess& first : accesses) {
        if (joined.contains(first.instruction)) {
            continue;
        }
        for (const PlainAccess& part : accesses) {
            if (part.bytes >= first.room || part.instruction->getOpcode() != first.instruction->getOpcode() ||
                joined.contains(part.instruction)) {
                continue;
            }
            const std::int64_t offset =
                llvm::isPointerOffset(first.pointer, part.pointer, layout).getValueOr(-1);
            const std::uint64_t end = static_cast<std::uint64_t>(offset) + part.bytes;
            if (offset >= 0 && end <= first.room && (offset > 0 || end < first.bytes)) {
                joined[part.instruction] = 0;
                joined[first.instruction] = std::max({joined[first.instruction], first.bytes, end});
            }
        }
    }
    return joined;
}

} // namespace kernelscope
