#include "reshaped_accesses.hpp"

#include "address_parts.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <bit>

namespace kernelscope {
namespace {

/// The most bytes that one lane of a GPU loads or stores at once.
constexpr std::uint64_t widestAccess = 16;

/// A load or a store that is neither volatile nor atomic.
struct PlainAccess {
    const llvm::Instruction* instruction = nullptr;
    const llvm::Value* pointer = nullptr;
    std::uint64_t bytes = 0;
    /// The widest access that the alignment of `pointer` allows, and so the most that joining can make of
    /// this one.
    std::uint64_t joinableBytes = 0;
    AddressParts address;
};

/// `access` is a LoadInst or a StoreInst, and `type` is that of the value that it moves.
PlainAccess plainAccess(const auto& access, llvm::Type* type, const llvm::DataLayout& layout) {
    const std::uint64_t bytes = layout.getTypeStoreSize(type);
    std::uint64_t alignment = access.getAlign().value();
    // Oclgrind stores a vector's elements one by one, and forgets that the first is aligned.
    if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(access.getPointerOperand());
        element != nullptr && element->getSourceElementType()->isVectorTy() && element->hasAllZeroIndices()) {
        alignment = layout.getTypeAllocSize(element->getSourceElementType());
    }
    const AddressParts address(access.getPointerOperand(), layout);
    // Oclgrind 26.03 splits such stores in another way, which also loses the vector's type, so the widest
    // alignment is assumed.
    if (address.startsSplitVector()) {
        alignment = widestAccess;
    }
    return {&access, access.getPointerOperand(), bytes, std::max(bytes, std::min(alignment, widestAccess)),
            address};
}

/// Returns the accesses with the largest `joinableBytes` first, and otherwise in the block's order.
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
        if (one.joinableBytes != other.joinableBytes) {
            return one.joinableBytes > other.joinableBytes;
        }
        return one.instruction->comesBefore(other.instruction);
    });
    return accesses;
}

/// The element that `user` extracts from a vector. Null if it does something else, or if the index varies.
const llvm::ConstantInt* extractedIndexOf(const llvm::User& user) {
    if (!llvm::isa<llvm::ExtractElementInst>(user)) {
        return nullptr;
    }
    return llvm::dyn_cast<llvm::ConstantInt>(user.getOperand(1));
}

/// Returns a bit for each of the vector's `count` elements, which is set if anything uses that element.
llvm::APInt usedElementsOf(const llvm::Value& vector, unsigned count) {
    llvm::APInt used(count, 0);
    for (const llvm::Use& use : vector.uses()) {
        const llvm::User* user = use.getUser();
        const llvm::ConstantInt* index = extractedIndexOf(*user);
        if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user)) {
            // A shuffle makes a new vector from elements of two others, as its mask says. It uses an element
            // only if the new vector's own users need it.
            const llvm::ArrayRef<int> mask = shuffle->getShuffleMask();
            const llvm::APInt wanted = usedElementsOf(*shuffle, static_cast<unsigned>(mask.size()));
            for (unsigned element = 0; element < mask.size(); ++element) {
                // A mask numbers the elements of both operands in one series. After this subtraction, an
                // element of the other operand is out of range.
                const unsigned own = static_cast<unsigned>(mask[element]) - (use.getOperandNo() * count);
                if (wanted[element] && own < count) {
                    used.setBit(own);
                }
            }
        } else if (index != nullptr && index->getValue().ult(count)) {
            used.setBit(static_cast<unsigned>(index->getZExtValue()));
        } else if (llvm::isa<llvm::InsertElementInst>(user)) {
            // An insertion gives a copy with one element replaced, so the copy's users count.
            used |= usedElementsOf(*user, count);
        } else {
            used.setAllBits();
        }
    }
    return used;
}

/// The bytes from the first to the last of the given elements of a vector.
MovedBytes bytesOfElements(const llvm::APInt& elements, const PlainAccess& access) {
    if (elements.isZero()) {
        return {};
    }
    const std::uint64_t elementBytes = access.bytes / elements.getBitWidth();
    const std::uint64_t first = static_cast<std::uint64_t>(std::countr_zero(elements.getZExtValue()));
    return {first * elementBytes, (elements.getActiveBits() - first) * elementBytes};
}

using ReshapedAccesses = std::unordered_map<const llvm::Instruction*, MovedBytes>;

/// `v[i].x = …` may be compiled as a load of the whole vector, a shuffle, and a store of the whole. A GPU
/// would skip the load, and store only the elements that change.
void narrowUpdate(const PlainAccess& store, ReshapedAccesses& reshaped) {
    if (!llvm::isa<llvm::StoreInst>(store.instruction)) {
        return;
    }
    const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(store.instruction->getOperand(0));
    // A select is a shuffle in which each element stays in its place, and comes from one operand or the
    // other.
    if (shuffle == nullptr || !shuffle->isSelect()) {
        return;
    }
    // Either operand may be the old vector: a load from the same address, which nothing else uses.
    for (unsigned side = 0; side < 2; ++side) {
        const auto* old = llvm::dyn_cast<llvm::LoadInst>(shuffle->getOperand(side));
        if (old == nullptr || old->getPointerOperand() != store.pointer || !old->hasOneUse()) {
            continue;
        }
        const auto count = static_cast<unsigned>(shuffle->getShuffleMask().size());
        llvm::APInt changed(count, 0);
        for (unsigned element = 0; element < count; ++element) {
            const unsigned takenFromSide = static_cast<unsigned>(shuffle->getMaskValue(element)) / count;
            changed.setBitVal(element, takenFromSide != side);
        }
        reshaped[store.instruction] = bytesOfElements(changed, store);
        reshaped[old] = {};
    }
}

/// Widens `first` to cover the accesses of its kind that lie within its `joinableBytes`. Those accesses then
/// move no bytes themselves.
void joinNeighbours(const PlainAccess& first, const std::vector<PlainAccess>& accesses,
                    ReshapedAccesses& reshaped) {
    for (const PlainAccess& part : accesses) {
        const bool isSameKind = part.instruction->getOpcode() == first.instruction->getOpcode();
        if (part.bytes >= first.joinableBytes || !isSameKind || reshaped.contains(part.instruction)) {
            continue;
        }
        // If the distance between the two pointers is not a constant, -1 puts `part` out of reach.
        const std::int64_t offset = first.address.distanceTo(part.address).value_or(-1);
        const std::uint64_t end = static_cast<std::uint64_t>(offset) + part.bytes;
        const bool isWithinReach = offset >= 0 && end <= first.joinableBytes;
        // This excludes `first` itself, and any access that repeats it.
        const bool coversFirst = offset == 0 && end >= first.bytes;
        if (isWithinReach && !coversFirst) {
            reshaped[part.instruction] = {};
            MovedBytes& joined = reshaped[first.instruction];
            joined.count = std::max({joined.count, first.bytes, end});
        }
    }
}

} // namespace

std::unordered_map<const llvm::Instruction*, MovedBytes> reshapedAccessesIn(const llvm::BasicBlock& block) {
    const llvm::DataLayout& layout = block.getModule()->getDataLayout();
    const std::vector<PlainAccess> accesses = plainAccessesIn(block, layout);
    ReshapedAccesses reshaped;
    // First join neighbours. An access that is in `reshaped` already has been joined to another.
    for (const PlainAccess& access : accesses) {
        if (!reshaped.contains(access.instruction)) {
            joinNeighbours(access, accesses, reshaped);
        }
    }
    // Then narrow the accesses to vectors. Only a load has a vector as its own type, since a store has no
    // result.
    for (const PlainAccess& access : accesses) {
        narrowUpdate(access, reshaped);
        if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(access.instruction->getType())) {
            const llvm::APInt used = usedElementsOf(*access.instruction, vector->getNumElements());
            reshaped.try_emplace(access.instruction, bytesOfElements(used, access));
        }
    }
    return reshaped;
}

} // namespace kernelscope
