#pragma once

#include <CL/cl_layer.h>

#include <string>
#include <utility>

namespace kernelscope::recorder {

/// The functions below this layer. Never call one while holding the process's lock, since a driver may call
/// back into the program, and so into this layer.
inline cl_icd_dispatch driver;

/// Asks one of the clGet...Info functions for a value. It is zero if the driver does not answer.
template <typename Value, typename Query, typename... Subject>
Value ask(Query query, Subject... subjectAndName) {
    Value value{};
    query(subjectAndName..., sizeof(Value), static_cast<void*>(&value),
          nullptr); // NOLINT(bugprone-sizeof-expression): handles are pointers
    return value;
}

/// Like ask(), for an answer of any length.
template <typename Query, typename... Subject>
std::string askBytes(Query query, Subject... subjectAndName) {
    std::size_t size = 0;
    query(subjectAndName..., 0, nullptr, &size);
    std::string bytes(size, '\0');
    query(subjectAndName..., size, bytes.data(), nullptr);
    return bytes;
}

/// Like askBytes(), but trims the spaces and NULs with which some drivers pad a text.
template <typename Query, typename... Subject>
std::string askText(Query query, Subject... subjectAndName) {
    std::string text = askBytes(query, subjectAndName...);
    text.erase(text.find_last_not_of(std::string_view(" \0", 2)) + 1);
    return text.erase(0, text.find_first_not_of(' '));
}

/// Stores `value` in an out-parameter, unless the program has passed null for it, as OpenCL mostly allows.
template <typename T>
void giveIfWanted(T* target, std::type_identity_t<T> value) {
    if (target != nullptr) {
        *target = value;
    }
}

// Each of these puts the functions of one source file into `hooks`, in place of the driver's.
void hookQueues(cl_icd_dispatch& hooks);
void hookMemory(cl_icd_dispatch& hooks);
void hookPrograms(cl_icd_dispatch& hooks);
void hookArguments(cl_icd_dispatch& hooks);
void hookLaunches(cl_icd_dispatch& hooks);
void hookExtensions(cl_icd_dispatch& hooks);
/// Makes the platforms come in the order of the loader that the program would use without KernelScope.
/// `table` holds the functions of one loader, and is changed in place. It is defined in platform_order.cpp.
void restorePlatformOrder(cl_icd_dispatch& table);
/// Records the calls that fail. It wraps the functions that are in `hooks` already, so it must come last. It
/// is defined in failures.cpp.
void watchFailures(cl_icd_dispatch& hooks);

} // namespace kernelscope::recorder
