#include "program_map.hpp"

#include "oclgrind_api.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

namespace kernelscope {
namespace {

/// About this many rounds of a long loop are run for each unit of its density.
constexpr double roundsForDensity = 4;

llvm::StringRef calleeName(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return call != nullptr ? call->getCalledOperand()->stripPointerCasts()->getName() : "";
}

bool isBarrier(const llvm::Instruction& instruction) {
    return calleeName(instruction).startswith("_Z7barrier") ||
           calleeName(instruction).startswith("_Z18work_group_barrier");
}

/// These leave nothing in a GPU's code.
bool isFree(const llvm::Instruction& instruction) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    return llvm::isa<llvm::PHINode, llvm::BitCastInst, llvm::TruncInst, llvm::ZExtInst, llvm::FreezeInst,
                     llvm::AllocaInst, llvm::ReturnInst, llvm::ExtractElementInst, llvm::InsertElementInst,
                     llvm::ShuffleVectorInst>(instruction) ||
           (branch != nullptr && branch->isUnconditional()) ||
           (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic());
}

/// Roughly how many instructions a GPU needs for it. It has none for dividing, and none for vectors.
double instructionsFor(const llvm::Instruction& instruction) {
    static const llvm::Regex longFunction(
        "^_Z[0-9]+(a?sin|a?cos|a?tan|exp|log|pow|erf|[lt]gamma|cbrt|hypot|fmod)");
    static const llvm::Regex shortFunction("^_Z[0-9]+(r?sqrt|length|normalize|distance)");
    const llvm::StringRef callee = calleeName(instruction);
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
    const bool isLoad =
        llvm::isa<llvm::LoadInst>(instruction) || callee.contains("vload") || callee.contains("_image");
    const double elements = vector != nullptr && !isLoad ? vector->getNumElements() : 1;
    if ((instruction.isIntDivRem() && !llvm::isa<llvm::Constant>(instruction.getOperand(1))) ||
        longFunction.match(callee)) {
        return 20 * elements;
    }
    return instruction.getOpcode() == llvm::Instruction::FDiv || shortFunction.match(callee) ? 8 * elements
                                                                                             : elements;
}

const llvm::DILocation* ownLocation(const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast_or_null<llvm::Instruction>(value);
    const llvm::DILocation* location = instruction != nullptr ? instruction->getDebugLoc().get() : nullptr;
    return location != nullptr && location->getLine() > 0 ? location : nullptr;
}

/// An instruction that the optimiser has merged or moved has no line. It takes that of its address, or else
/// of a neighbour.
const llvm::DILocation* nearestLocation(const llvm::Instruction& instruction) {
    const llvm::DILocation* found = ownLocation(&instruction);
    found = found != nullptr ? found : ownLocation(llvm::getLoadStorePointerOperand(&instruction));
    for (const auto* each = &instruction; found == nullptr && each != nullptr; each = each->getNextNode()) {
        found = ownLocation(each);
    }
    for (const auto* each = &instruction; found == nullptr && each != nullptr; each = each->getPrevNode()) {
        found = ownLocation(each);
    }
    return found;
}

bool pointsInto(const llvm::Instruction& access, oclgrind::AddressSpace space) {
    return llvm::any_of(access.operand_values(), [&](const llvm::Value* operand) {
        return operand->getType()->isPointerTy() && operand->getType()->getPointerAddressSpace() == space;
    });
}

bool mayPoll(const llvm::Instruction& access) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
    return (load != nullptr ? load->isVolatile() : calleeName(access).contains("atom")) &&
           !access.use_empty();
}

} // namespace

const llvm::Function* calledBody(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const auto* function = call != nullptr
                               ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCasts())
                               : nullptr;
    return function != nullptr && !function->isDeclaration() ? function : nullptr;
}

std::size_t ProgramMap::lineOf(const llvm::DILocation* location) {
    const SourceLine place =
        location != nullptr ? SourceLine{location->getFilename().str(), location->getLine()} : SourceLine();
    const auto [entry, isNew] = lines_.try_emplace({place.file, place.line}, places_.size());
    if (isNew) {
        places_.push_back(place);
    }
    return entry->second;
}

const llvm::LoopInfo& ProgramMap::loopsOf(const llvm::Function& function) {
    const auto [entry, isNew] = loopInfos_.try_emplace(&function);
    if (isNew) {
        entry->second.analyze(llvm::DominatorTree(const_cast<llvm::Function&>(function)));
    }
    return entry->second;
}

// OpenCL C has no recursion, so this ends.
double ProgramMap::estimateInstructions(const llvm::Function& function, const llvm::Loop* within) {
    const llvm::LoopInfo& loops = loopsOf(function);
    double count = 0;
    for (const llvm::BasicBlock& block : function) {
        const llvm::Loop* innermost = loops.getLoopFor(&block);
        if (innermost == within) {
            for (const llvm::Instruction& instruction : block) {
                const llvm::Function* callee = calledBody(instruction);
                count +=
                    1 +
                    (callee != nullptr && callee != &function ? estimateInstructions(*callee, nullptr) : 0);
            }
        } else if (loops.isLoopHeader(&block) && innermost->getParentLoop() == within) {
            const Loop& inner = loopOf(*innermost);
            count += roundsForDensity * real(inner.density) * inner.instructions;
        }
    }
    return count;
}

const ProgramMap::Loop& ProgramMap::loopOf(const llvm::Loop& blocks) {
    if (const auto known = loops_.find(&blocks); known != loops_.end()) {
        return known->second;
    }
    const llvm::DILocation* start = blocks.getStartLoc().get();
    Loop loop{&blocks, LoopShape(blocks),
              lineOf(start != nullptr && start->getLine() > 0 ? start
                                                              : nearestLocation(blocks.getHeader()->front())),
              estimateInstructions(*blocks.getHeader()->getParent(), &blocks)};
    // An inner loop leaves some of the budget to those around it. Without a counter, all rounds look alike.
    const double highest = loop.shape.counters.empty() ? 1 : blocks.isOutermost() ? 32 : 16;
    loop.density = static_cast<std::uint64_t>(
        std::clamp(loopBudget_ / loop.instructions / roundsForDensity, 1.0, highest));
    return loops_.emplace(&blocks, loop).first->second;
}

const ProgramMap::Block& ProgramMap::blockOf(const llvm::BasicBlock& block) {
    const auto [entry, isNew] = blocks_.try_emplace(&block);
    Block& facts = entry->second;
    if (!isNew) {
        return facts;
    }
    if (const llvm::LoopInfo& loops = loopsOf(*block.getParent()); loops.isLoopHeader(&block)) {
        facts.startsLoop = &loopOf(*loops.getLoopFor(&block));
    }
    facts.reshapedAccesses = reshapedAccessesIn(block);
    for (const llvm::Instruction& instruction : block) {
        if (!isFree(instruction)) {
            const std::size_t line = lineOf(nearestLocation(instruction));
            const auto known = std::ranges::find(facts.shares, line, &Share::line);
            Share& share = known != facts.shares.end() ? *known : facts.shares.emplace_back(Share{line});
            share.instructions += instructionsFor(instruction);
            share.barriers += isBarrier(instruction) ? 1 : 0;
        }
    }
    return facts;
}

bool ProgramMap::mayWaitForGroups(const llvm::Function& function, bool isInLoop) {
    return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
        const bool repeats = isInLoop || loopsOf(function).getLoopFor(instruction.getParent()) != nullptr;
        const llvm::Function* callee = calledBody(instruction);
        return callee != nullptr
                   ? mayWaitForGroups(*callee, repeats)
                   : repeats && mayPoll(instruction) && pointsInto(instruction, oclgrind::AddrSpaceGlobal);
    });
}

const ProgramMap::Site& ProgramMap::siteOf(const llvm::Instruction& access) {
    const auto [entry, isNew] = sites_.try_emplace(&access);
    Site& site = entry->second;
    if (isNew) {
        const llvm::DILocation* location = nearestLocation(access);
        site = {.line = lineOf(location),
                .isCosted = !pointsInto(access, oclgrind::AddrSpaceConstant) &&
                            !calleeName(access).contains("_image"),
                .mayPoll = mayPoll(access)};
        if (const auto& reshaped = blockOf(*access.getParent()).reshapedAccesses;
            reshaped.contains(&access)) {
            site.reshaped = reshaped.at(&access);
        }
        std::uint32_t calls = 0;
        for (const auto* call = location; call != nullptr; call = call->getInlinedAt()) {
            calls = (calls * 1'000'003) + (call->getLine() * 256) + call->getColumn();
        }
        site.order = (std::uint64_t{location != nullptr ? location->getColumn() : 0} << 32U) + calls;
    }
    return site;
}

} // namespace kernelscope
