// Makes a recorded program see its OpenCL platforms in their usual order, since many programs take the first.
//
// The loader is the library libOpenCL.so, which finds the drivers. If the program's usual loader cannot load
// the recorder, KernelScope substitutes the loader ocl-icd. That one lists the platform with the most GPUs
// first, whereas other loaders keep the order of their drivers. So KernelScope writes the usual order of the
// drivers to a file, and the hooks here, which take the place of ocl-icd's functions, sort the platforms by
// it.

#include "driver.hpp"
#include "log.hpp"

#include <dlfcn.h>
#include <link.h>

#include <set>
#include <sstream>
#include <vector>

namespace kernelscope::recorder {
namespace {

cl_icd_dispatch belowOrder; ///< The functions that this file's hooks have replaced.

/// Whether the platform's functions lie in `library`, which is the name or the path of a driver.
bool isOfDriver(cl_platform_id platform, const std::string& library) {
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) {
        return false;
    }
    // The dynamic linker has one link_map for each loaded library, so equal pointers mean the same library.
    link_map* namedLibrary = nullptr;
    link_map* platformsLibrary = nullptr;
    Dl_info ignored{};
    dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&namedLibrary));
    // Every OpenCL object starts with a pointer to its driver's functions.
    const cl_icd_dispatch* functions = *reinterpret_cast<cl_icd_dispatch**>(platform);
    dladdr1(reinterpret_cast<void*>(functions->clGetDeviceIDs), &ignored,
            reinterpret_cast<void**>(&platformsLibrary), RTLD_DL_LINKMAP);
    dlclose(handle);
    return platformsLibrary == namedLibrary;
}

/// Sorts the platforms by the list of drivers that KernelScope has written. Those of other drivers come last.
std::vector<cl_platform_id> sortPlatforms() {
    cl_uint count = 0;
    belowOrder.clGetPlatformIDs(0, nullptr, &count);
    std::vector<cl_platform_id> all(count);
    belowOrder.clGetPlatformIDs(count, all.data(), nullptr);
    // ocl-icd lists a platform twice if its driver goes by two names.
    std::set<cl_platform_id> seen;
    std::erase_if(all, [&seen](cl_platform_id platform) { return !seen.insert(platform).second; });
    auto placed = all.begin(); // the end of the platforms that are in their place
    // For each listed driver in turn, move its platforms up to `placed`. The others keep their order.
    std::istringstream libraries(contentsOf(RecordingFile::instance().folder + ksr::driversName));
    for (std::string library; std::getline(libraries, library);) {
        for (auto platform = placed; platform != all.end(); ++platform) {
            if (isOfDriver(*platform, library)) {
                std::rotate(placed, platform, std::next(platform));
                ++placed;
            }
        }
    }
    return all;
}

const std::vector<cl_platform_id>& orderedPlatforms() {
    static const auto* const platforms = new std::vector(sortPlatforms());
    return *platforms;
}

/// To a loader, a null platform means its first one.
cl_platform_id orFirst(cl_platform_id platform) {
    if (platform == nullptr && !orderedPlatforms().empty()) {
        return orderedPlatforms().front();
    }
    return platform;
}

cl_int getPlatforms(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
    const cl_int status = belowOrder.clGetPlatformIDs(capacity, platforms, count);
    if (status != CL_SUCCESS) {
        return status;
    }
    if (platforms != nullptr) {
        std::copy_n(orderedPlatforms().begin(), std::min<std::size_t>(capacity, orderedPlatforms().size()),
                    platforms);
    }
    giveIfWanted(count, static_cast<cl_uint>(orderedPlatforms().size()));
    return status;
}

/// Without a list of properties, a loader would use its own first platform, so this names the right one.
cl_context createContextOfType(const cl_context_properties* list, cl_device_type type,
                               void(CL_CALLBACK* notify)(const char*, const void*, std::size_t, void*),
                               void* data, cl_int* error) {
    cl_platform_id firstPlatform = orFirst(nullptr);
    // A list of properties holds pairs of a key and a value, and ends with 0.
    const std::array<cl_context_properties, 3> namingFirstPlatform{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(firstPlatform), 0};
    if ((list == nullptr || list[0] == 0) && firstPlatform != nullptr) {
        list = namingFirstPlatform.data();
    }
    return belowOrder.clCreateContextFromType(list, type, notify, data, error);
}

} // namespace

void restorePlatformOrder(cl_icd_dispatch& table) {
    const std::string& folder = RecordingFile::instance().folder;
    Dl_info loader{};
    if (folder.empty() || dladdr(reinterpret_cast<void*>(table.clGetPlatformIDs), &loader) == 0) {
        return;
    }
    // The dynamic linker may know the substitute by the path of the loader that it replaces. That file takes
    // no layers, and so lacks the name of their variable.
    const auto isSubstitute = [&] {
        return std::string_view(loader.dli_fname).starts_with(folder) ||
               contentsOf(loader.dli_fname).find("OPENCL_LAYERS") == std::string::npos;
    };
    if (contentsOf(folder + ksr::driversName).empty() || !isSubstitute()) {
        return;
    }
    belowOrder = table;
    table.clGetPlatformIDs = getPlatforms;
    table.clCreateContextFromType = createContextOfType;
    table.clGetPlatformInfo = [](cl_platform_id platform, auto... rest) {
        return belowOrder.clGetPlatformInfo(orFirst(platform), rest...);
    };
    table.clGetDeviceIDs = [](cl_platform_id platform, auto... rest) {
        return belowOrder.clGetDeviceIDs(orFirst(platform), rest...);
    };
}

} // namespace kernelscope::recorder
