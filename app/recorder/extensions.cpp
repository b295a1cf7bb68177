// A program calls an extension's functions through pointers that it has asked the driver for, so those calls
// pass no layer. This file hands out its own pointers for the functions that matter to the recorder. It does
// not know their parameters, and only notes that a call has been made.

#include "arguments.hpp"
#include "orders.hpp"

namespace kernelscope::recorder {
namespace {

/// The wrapped functions take only integers and pointers, and at most 16. On x86-64 and AArch64, each of
/// those travels like a pointer, as does the result, and a function ignores arguments beyond its own.
using Word = void*;
using AnyFunction = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                             Word, Word, Word);

enum class Effect : std::uint8_t { None, QueuesWork, SetsArgument, MakesObject };

Effect effectOf(std::string_view name) {
    if (name.starts_with("clEnqueue")) {
        return Effect::QueuesWork;
    }
    if (name.starts_with("clSetKernelArg")) {
        return Effect::SetsArgument;
    }
    if (name.starts_with("clCreate") || name.starts_with("clImport")) {
        return Effect::MakesObject;
    }
    return Effect::None;
}

/// One of the driver's functions. It is filled in under the process's lock, before its wrapper is handed out.
struct Slot {
    AnyFunction function = nullptr;
    Effect effect = Effect::None;
    std::array<char, 64> name{};
    std::atomic<bool> isRecorded;
};

constexpr std::size_t slotCount = 128;
std::array<Slot, slotCount> slots;

/// `first` and `second` are the call's first two arguments.
void noteCall(Slot& slot, Word first, Word second, Word result) {
    Process& process = Process::current();
    const bool hasSucceeded = static_cast<cl_int>(reinterpret_cast<std::intptr_t>(result)) == CL_SUCCESS;
    if (slot.effect == Effect::QueuesWork && hasSucceeded && !slot.isRecorded.exchange(true)) {
        process.write({Kind::Extension, {}, slot.name.data()});
    } else if (slot.effect == Effect::SetsArgument && hasSucceeded && !orders().empty()) {
        noteForeignArgument(static_cast<cl_kernel>(first),
                            static_cast<cl_uint>(reinterpret_cast<std::uintptr_t>(second)));
    } else if (slot.effect == Effect::MakesObject && result != nullptr) {
        noteForeignObject(result);
        // The driver may have reused the handle of a program that the recorder still knows.
        const std::scoped_lock lock(process.mutex);
        process.programs.erase(static_cast<cl_program>(result));
    }
}

template <std::size_t Index, typename... Rest>
Word callSlot(Word first, Word second, Rest... rest) {
    Word result = slots[Index].function(first, second, rest...);
    noteCall(slots[Index], first, second, result);
    return result;
}

/// A wrapper has no argument that could name its slot, so each slot has a wrapper of its own.
template <std::size_t... Index>
constexpr std::array<AnyFunction, slotCount> makeWrappers(std::index_sequence<Index...> /*indexes*/) {
    return {callSlot<Index>...};
}
constexpr std::array wrappers = makeWrappers(std::make_index_sequence<slotCount>());

/// Returns the pointer that the program gets for the driver's `function`.
void* wrapped(void* function, const char* name) {
    if (function == nullptr || effectOf(name) == Effect::None) {
        return function;
    }
    const std::scoped_lock lock(Process::current().mutex);
    for (std::size_t index = 0; index < slotCount; ++index) {
        Slot& slot = slots.at(index);
        if (slot.function == nullptr) {
            slot.function = reinterpret_cast<AnyFunction>(function);
            slot.effect = effectOf(name);
            std::string_view(name).copy(slot.name.data(), slot.name.size() - 1);
        }
        if (slot.function == reinterpret_cast<AnyFunction>(function) && slot.effect == effectOf(name)) {
            return reinterpret_cast<void*>(wrappers.at(index));
        }
    }
    return function;
}

} // namespace

void hookExtensions(cl_icd_dispatch& hooks) {
    hooks.clGetExtensionFunctionAddress = [](const char* name) {
        return wrapped(driver.clGetExtensionFunctionAddress(name), name);
    };
    hooks.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
        return wrapped(driver.clGetExtensionFunctionAddressForPlatform(platform, name), name);
    };
}

} // namespace kernelscope::recorder
