// An OpenCL driver whose one platform is what KERNELSCOPE_BROKEN_DRIVER says: empty, failing, crashing or
// hanging. With "needy" it is failing unless it gets the oneTBB that lies in its own folder, and then empty.

#include "answers.hpp"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <oneapi/tbb/version.h>

#include <csignal>
#include <filesystem>
#include <thread>

namespace {

cl_int platformInfo(cl_platform_id /*platform*/, cl_platform_info name, std::size_t room, void* value,
                    std::size_t* size) {
    const char* text = "Broken";
    if (name == CL_PLATFORM_EXTENSIONS) {
        text = "cl_khr_icd";
    } else if (name == CL_PLATFORM_VERSION) {
        text = "OpenCL 1.2 ";
    }
    return Answer{room, value, size}.with(std::string(text));
}

std::filesystem::path folderOfLibraryWith(const void* address) {
    Dl_info library{};
    dladdr(address, &library);
    return std::filesystem::canonical(library.dli_fname).parent_path();
}

cl_int deviceIds(cl_platform_id /*platform*/, cl_device_type /*type*/, cl_uint /*room*/,
                 cl_device_id* /*devices*/, cl_uint* count) {
    const std::string kind = environment("KERNELSCOPE_BROKEN_DRIVER");
    if (kind == "crashing") {
        std::signal(SIGSEGV, SIG_DFL); // another driver may have set a handler that returns
        std::raise(SIGSEGV);
    } else if (kind == "hanging") {
        std::this_thread::sleep_for(std::chrono::hours(1));
    }
    if (count != nullptr) {
        *count = 0;
    }
    if (kind == "needy" &&
        folderOfLibraryWith(TBB_runtime_version()) != folderOfLibraryWith("a text of ours")) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    return kind == "failing" ? CL_OUT_OF_HOST_MEMORY : CL_DEVICE_NOT_FOUND;
}

cl_int platformIds(cl_uint /*room*/, cl_platform_id* platforms, cl_uint* count) {
    static cl_icd_dispatch calls{.clGetPlatformInfo = platformInfo, .clGetDeviceIDs = deviceIds};
    static cl_icd_dispatch* platform = &calls; // to the loader, an object is a pointer to its calls
    if (platforms != nullptr) {
        *platforms = reinterpret_cast<cl_platform_id>(&platform);
    }
    if (count != nullptr) {
        *count = 1;
    }
    return CL_SUCCESS;
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) { // NOLINT(readability-inconsistent-*)
    const std::string_view wanted = name;
    if (wanted == "clIcdGetPlatformIDsKHR") {
        return reinterpret_cast<void*>(platformIds);
    }
    if (wanted == "clGetPlatformInfo") {
        return reinterpret_cast<void*>(platformInfo);
    }
    return nullptr;
}
