// The recorder is an OpenCL layer: a library that the OpenCL loader (libOpenCL.so) puts between a program and
// its drivers. The loader sets that up by calling the C functions at the end of this file. It hands over a
// dispatch table, which has a pointer for each OpenCL function, and gets back the table that the program's
// calls are to go through. In that one, some entries are hooks: functions of the recorder that note a call
// and pass it on.

#include "orders.hpp"

#include <dlfcn.h>

#include <bit>
#include <cstring>

namespace kernelscope::recorder {
namespace {

constexpr std::size_t entryCount = sizeof(cl_icd_dispatch) / sizeof(void*);
/// A dispatch table seen as an array, so that a loop can go through its functions.
using Entries = std::array<void*, entryCount>;

/// Keeps the library that holds `function` loaded. It is used for the OpenCL loader, which the recorder's own
/// thread may still call after the program has closed it with dlclose().
void preventUnloading(void* function) {
    if (Dl_info library{}; dladdr(function, &library) != 0) {
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

/// Sets the recorder up on top of the functions in `below`. Returns the recorder's replacements for them,
/// with null for each function that it leaves alone.
Entries installHooks(const Entries& below) {
    // KernelScope did not start this process, so the layer hooks nothing.
    if (RecordingFile::instance().header == nullptr) {
        return {};
    }
    driver = std::bit_cast<cl_icd_dispatch>(below);
    cl_icd_dispatch hooks = driver;
    preventUnloading(reinterpret_cast<void*>(driver.clFinish));
    Process::current(); // writes the record of this process
    hookQueues(hooks);
    hookPrograms(hooks);
    hookLaunches(hooks);
    hookExtensions(hooks);
    // `kernelscope-cli apply` records no calls. It only carries out orders to override launches.
    if (recordsCalls()) {
        hookMemory(hooks);
    }
    // Orders ask the recorder to capture or override launches. Nothing else needs the kernels' arguments.
    if (!orders().empty()) {
        hookArguments(hooks);
    }
    // This wraps the hooks above, so it must come last.
    if (recordsCalls()) {
        watchFailures(hooks);
    }
    auto replaced = std::bit_cast<Entries>(hooks);
    for (std::size_t index = 0; index < entryCount; ++index) {
        // A function that the loader lacks gets no hook either, since the hook would have nothing to call.
        if (replaced[index] == below[index] || below[index] == nullptr) {
            replaced[index] = nullptr;
        }
    }
    return replaced;
}

/// Returns the layer's dispatch table: the first `count` functions of `target`, with the hooks put in. A
/// process may hold two loaders, and each gets a table of its own. The hooks always call the first loader's
/// functions, which work for both, because each OpenCL object knows its driver.
const cl_icd_dispatch* makeLayerTable(const cl_icd_dispatch* target, std::size_t count) {
    Entries table{};
    std::memcpy(static_cast<void*>(table.data()), target, count * sizeof(void*));
    // The variable is static, so only the first loader sets the recorder up.
    static const Entries hooks = installHooks(table);
    for (std::size_t index = 0; index < entryCount; ++index) {
        if (hooks[index] != nullptr) {
            table[index] = hooks[index];
        }
    }
    auto* own = new cl_icd_dispatch(std::bit_cast<cl_icd_dispatch>(table));
    restorePlatformOrder(*own);
    return own;
}

} // namespace

} // namespace kernelscope::recorder

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): OpenCL's
// names
extern "C" {

// Tells the loader the layer's name, or the version of the layer API that it follows.
cl_int clGetLayerInfo(cl_layer_info name, std::size_t capacity, void* value, std::size_t* size) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    std::string_view answer;
    if (name == CL_LAYER_NAME) {
        answer = {"KernelScope", sizeof "KernelScope"}; // with its NUL
    } else if (name == CL_LAYER_API_VERSION) {
        answer = {reinterpret_cast<const char*>(&version), sizeof version};
    } else {
        return CL_INVALID_VALUE;
    }
    if (value != nullptr) {
        if (capacity < answer.size()) {
            return CL_INVALID_VALUE;
        }
        std::ranges::copy(answer, static_cast<char*>(value));
    }
    kernelscope::recorder::giveIfWanted(size, answer.size());
    return CL_SUCCESS;
}

// `target` is the table below this layer, and has `count` entries. The layer returns its own table in `own`.
cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* target, cl_uint* ownCount,
                   const cl_icd_dispatch** own) {
    using namespace kernelscope::recorder;
    *ownCount = std::min<cl_uint>(count, entryCount);
    *own = makeLayerTable(target, *ownCount);
    return CL_SUCCESS;
}

// Newer loaders skip a layer that lacks this function or clDeinitLayer().
cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch* target, cl_uint* ownCount,
                                 const cl_icd_dispatch** own, const cl_ulong* /*properties*/) {
    return clInitLayer(count, target, ownCount, own);
}

cl_int clDeinitLayer() {
    kernelscope::recorder::Process::finish();
    return CL_SUCCESS;
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
