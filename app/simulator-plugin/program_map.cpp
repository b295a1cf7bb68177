#include "program_map.hpp"

#include "oclgrind_api.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

namespace kernelscope {
namespace {

/// Of a long loop, the simulator runs about this many rounds (iterations) times the loop's `density`.
constexpr double roundsForDensity = 4;

llvm::StringRef calleeName(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) {
        return "";
    }
    return call->getCalledOperand()->stripPointerCasts()->getName();
}

/// The names are the mangled ones of barrier() and work_group_barrier().
bool isBarrier(const llvm::Instruction& instruction) {
    const std::string_view callee = calleeName(instruction);
    return callee.starts_with("_Z7barrier") || callee.starts_with("_Z18work_group_barrier");
}

/// Whether the instruction would leave nothing in a GPU's code.
bool isFree(const llvm::Instruction& instruction) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    return llvm::isa<llvm::PHINode, llvm::BitCastInst, llvm::TruncInst, llvm::ZExtInst, llvm::FreezeInst,
                     llvm::AllocaInst, llvm::ReturnInst, llvm::ExtractElementInst, llvm::InsertElementInst,
                     llvm::ShuffleVectorInst>(instruction) ||
           (branch != nullptr && branch->isUnconditional()) ||
           (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic());
}

/// Roughly how many of a GPU's instructions this one takes. A GPU divides in software, and computes a vector
/// element by element.
double instructionsFor(const llvm::Instruction& instruction) {
    // A built-in function's mangled name starts with "_Z" and the length of its plain name.
    static const llvm::Regex slowFunction(
        "^_Z[0-9]+(a?sin|a?cos|a?tan|exp|log|pow|erf|[lt]gamma|cbrt|hypot|fmod)");
    static const llvm::Regex rootFunction("^_Z[0-9]+(r?sqrt|length|normalize|distance)");
    const llvm::StringRef callee = calleeName(instruction);
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
    const bool isLoad =
        llvm::isa<llvm::LoadInst>(instruction) || callee.contains("vload") || callee.contains("_image");
    double elements = 1;
    // A load fetches a whole vector in one instruction.
    if (vector != nullptr && !isLoad) {
        elements = vector->getNumElements();
    }
    const bool dividesByVariable =
        instruction.isIntDivRem() && !llvm::isa<llvm::Constant>(instruction.getOperand(1));
    constexpr double instructionsOfSlowOperation = 20;
    constexpr double instructionsOfDivisionOrRoot = 8;
    if (dividesByVariable || slowFunction.match(callee)) {
        return instructionsOfSlowOperation * elements;
    }
    if (instruction.getOpcode() == llvm::Instruction::FDiv || rootFunction.match(callee)) {
        return instructionsOfDivisionOrRoot * elements;
    }
    return elements;
}

/// Null unless `value` is an instruction with a line.
const llvm::DILocation* ownLocation(const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast_or_null<llvm::Instruction>(value);
    if (instruction == nullptr) {
        return nullptr;
    }
    const llvm::DILocation* location = instruction->getDebugLoc().get();
    if (location == nullptr || location->getLine() == 0) {
        return nullptr;
    }
    return location;
}

/// The instruction's place in the source. An instruction that the optimiser has merged or moved has none, so
/// it takes the place of the instruction that computes its address, or else that of a neighbour.
const llvm::DILocation* nearestLocation(const llvm::Instruction& instruction) {
    const llvm::DILocation* found = ownLocation(&instruction);
    if (found == nullptr) {
        found = ownLocation(llvm::getLoadStorePointerOperand(&instruction));
    }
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

/// Whether the access is a volatile load or an atomic, and its result is used.
bool mayPoll(const llvm::Instruction& access) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
    const bool isVolatileLoad = load != nullptr && load->isVolatile();
    const bool isAtomic = calleeName(access).contains("atom");
    return (isVolatileLoad || isAtomic) && !access.use_empty();
}

/// A key that tells the accesses of one line apart, and sorts them by column. The column is in its upper
/// half. The lower half hashes the places of the calls that inlined the access, so each inlined copy has its
/// own key.
std::uint64_t orderWithinLine(const llvm::DILocation* location) {
    if (location == nullptr) {
        return 0;
    }
    std::uint32_t hashOfCalls = 0;
    for (const auto* call = location; call != nullptr; call = call->getInlinedAt()) {
        hashOfCalls = (hashOfCalls * 1'000'003) + (call->getLine() * 256) + call->getColumn();
    }
    return (std::uint64_t{location->getColumn()} << 32U) + hashOfCalls;
}

/// The limit for ProgramMap::Loop::density. An inner loop gets a lower one, which leaves some of the budget
/// to the loops around it. A counter is a value to which each round adds the same amount. In a loop without
/// one all rounds look alike, so the lowest density will do.
double highestDensityOf(const ProgramMap::Loop& loop) {
    if (loop.shape.counters.empty()) {
        return 1;
    }
    return loop.blocks->isOutermost() ? 32 : 16;
}

} // namespace

const llvm::Function* calledBody(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) {
        return nullptr;
    }
    const auto* function = llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCasts());
    if (function == nullptr || function->isDeclaration()) {
        return nullptr;
    }
    return function;
}

std::size_t ProgramMap::lineOf(const llvm::DILocation* location) {
    SourceLine place;
    if (location != nullptr) {
        place = {location->getFilename().str(), location->getLine()};
    }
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

// This follows calls. It ends because OpenCL C allows no recursion.
double ProgramMap::estimateInstructions(const llvm::Function& function, const llvm::Loop* within) {
    const llvm::LoopInfo& loops = loopsOf(function);
    double count = 0;
    for (const llvm::BasicBlock& block : function) {
        const llvm::Loop* innermost = loops.getLoopFor(&block);
        if (innermost == within) {
            // The block runs at most once in a round, and is counted as if it always did.
            for (const llvm::Instruction& instruction : block) {
                const llvm::Function* callee = calledBody(instruction);
                double instructions = 1;
                if (callee != nullptr && callee != &function) {
                    instructions += estimateInstructions(*callee, /*within=*/nullptr);
                }
                count += instructions;
            }
        } else if (loops.isLoopHeader(&block) && innermost->getParentLoop() == within) {
            // A loop directly inside is counted once, at its header, with the rounds that will be simulated.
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
    if (start == nullptr || start->getLine() == 0) {
        start = nearestLocation(blocks.getHeader()->front());
    }
    Loop loop{&blocks, LoopShape(blocks), lineOf(start),
              estimateInstructions(*blocks.getHeader()->getParent(), &blocks)};
    // Choose the highest density at which the simulated rounds still fit the budget of instructions.
    const double affordable = loopBudget_ / loop.instructions / roundsForDensity;
    loop.density = static_cast<std::uint64_t>(std::clamp(affordable, 1.0, highestDensityOf(loop)));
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
        if (isFree(instruction)) {
            continue;
        }
        const std::size_t line = lineOf(nearestLocation(instruction));
        auto part = std::ranges::find(facts.parts, line, &LinePart::line);
        if (part == facts.parts.end()) {
            part = facts.parts.insert(facts.parts.end(), LinePart{line});
        }
        part->instructions += instructionsFor(instruction);
        if (isBarrier(instruction)) {
            ++part->barriers;
        }
    }
    return facts;
}

bool ProgramMap::mayWaitForGroups(const llvm::Function& function, bool isInLoop) {
    return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
        const bool repeats = isInLoop || loopsOf(function).getLoopFor(instruction.getParent()) != nullptr;
        if (const llvm::Function* callee = calledBody(instruction)) {
            return mayWaitForGroups(*callee, repeats);
        }
        return repeats && mayPoll(instruction) && pointsInto(instruction, oclgrind::AddrSpaceGlobal);
    });
}

const ProgramMap::Site& ProgramMap::siteOf(const llvm::Instruction& access) {
    const auto [entry, isNew] = sites_.try_emplace(&access);
    Site& site = entry->second;
    if (!isNew) {
        return site;
    }
    const llvm::DILocation* location = nearestLocation(access);
    site.line = lineOf(location);
    site.order = orderWithinLine(location);
    site.isCosted =
        !pointsInto(access, oclgrind::AddrSpaceConstant) && !calleeName(access).contains("_image");
    site.mayPoll = mayPoll(access);
    const auto& reshaped = blockOf(*access.getParent()).reshapedAccesses;
    if (reshaped.contains(&access)) {
        site.reshaped = reshaped.at(&access);
    }
    return site;
}

} // namespace kernelscope
