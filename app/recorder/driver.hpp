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

template <typename Query, typename... Subject>
std::string askBytes(Query query, Subject... subjectAndName) {
    std::size_t size = 0;
    query(subjectAndName..., 0, nullptr, &size);
    std::string bytes(size, '\0');
    query(subjectAndName..., size, bytes.data(), nullptr);
    return bytes;
}

/// Leaves out the padding that some drivers add.
template <typename Query, typename... Subject>
std::string askText(Query query, Subject... subjectAndName) {
    std::string text = askBytes(query, subjectAndName...);
    text.erase(text.find_last_not_of(std::string_view(" \0", 2)) + 1);
    return text.erase(0, text.find_first_not_of(' '));
}

/// Most of OpenCL's out-parameters may be null.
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
/// Makes the platforms come in the order of the program's own loader. `table` is that of a single loader.
void restorePlatformOrder(cl_icd_dispatch& table);
/// Records the calls that fail. It wraps the functions that are in `hooks` already, so it must come last.
void watchFailures(cl_icd_dispatch& hooks);

} // namespace kernelscope::recorder
