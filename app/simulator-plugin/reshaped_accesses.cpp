#include "reshaped_accesses.hpp"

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

llvm::APInt usedElementsOf(const llvm::Value& vector, unsigned count) {
    llvm::APInt used(count, 0);
    for (const llvm::Use& use : vector.uses()) {
        const llvm::User* user = use.getUser();
        const auto* index = llvm::isa<llvm::ExtractElementInst>(user)
                                ? llvm::dyn_cast<llvm::ConstantInt>(user->getOperand(1))
                                : nullptr;
        if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user)) {
            const llvm::ArrayRef<int> mask = shuffle->getShuffleMask();
            const llvm::APInt wanted = usedElementsOf(*shuffle, static_cast<unsigned>(mask.size()));
            for (unsigned element = 0; element < mask.size(); ++element) {
                if (const unsigned own = static_cast<unsigned>(mask[element]) - (use.getOperandNo() * count);
                    wanted[element] && own < count) {
                    used.setBit(own);
                }
            }
        } else if (index != nullptr && index->getValue().ult(count)) {
            used.setBit(static_cast<unsigned>(index->getZExtValue()));
        } else if (llvm::isa<llvm::InsertElementInst>(user)) {
            used |= usedElementsOf(*user, count);
        } else {
            used.setAllBits();
        }
    }
    return used;
}

MovedBytes bytesOfElements(const llvm::APInt& elements, const PlainAccess& access) {
    const std::uint64_t each = access.bytes / elements.getBitWidth();
    const std::uint64_t first = elements.isZero() ? 0 : elements.countTrailingZeros();
    return {first * each, (elements.getActiveBits() - first) * each};
}

/// `v[i].x = …` may come as a load of the whole vector, a shuffle, and a store of the whole.
void narrowUpdate(const PlainAccess& store,
                  std::unordered_map<const llvm::Instruction*, MovedBytes>& reshaped) {
    const auto* shuffle = llvm::isa<llvm::StoreInst>(store.instruction)
                              ? llvm::dyn_cast<llvm::ShuffleVectorInst>(store.instruction->getOperand(0))
                              : nullptr;
    for (unsigned side = 0; shuffle != nullptr && shuffle->isSelect() && side < 2; ++side) {
        const auto* old = llvm::dyn_cast<llvm::LoadInst>(shuffle->getOperand(side));
        if (old != nullptr && old->getPointerOperand() == store.pointer && old->hasOneUse()) {
            const auto count = static_cast<unsigned>(shuffle->getShuffleMask().size());
            llvm::APInt changed(count, 0);
            for (unsigned element = 0; element < count; ++element) {
                changed.setBitVal(element,
                                  static_cast<unsigned>(shuffle->getMaskValue(element)) / count != side);
            }
            reshaped[store.instruction] = bytesOfElements(changed, store);
            reshaped[old] = {};
        }
    }
}

} // namespace

std::unordered_map<const llvm::Instruction*, MovedBytes> reshapedAccessesIn(const llvm::BasicBlock& block) {
    const llvm::DataLayout& layout = block.getModule()->getDataLayout();
    const std::vector<PlainAccess> accesses = plainAccessesIn(block, layout);
    std::unordered_map<const llvm::Instruction*, MovedBytes> joined;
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
                joined[part.instruction] = {};
                joined[first.instruction].count =
                    std::max({joined[first.instruction].count, first.bytes, end});
            }
        }
    }
    for (const PlainAccess& access : accesses) {
        narrowUpdate(access, joined);
        if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(access.instruction->getType())) {
            joined.try_emplace(
                access.instruction,
                bytesOfElements(usedElementsOf(*access.instruction, vector->getNumElements()), access));
        }
    }
    return joined;
}

} // namespace kernelscope
