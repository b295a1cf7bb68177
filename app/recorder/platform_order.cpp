// ocl-icd lists the platform with the most GPUs first, and other loaders keep the order of their drivers.
// Where KernelScope has put ocl-icd in place of such a loader, "the first platform" must still be the same
// one.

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

bool isOfDriver(cl_platform_id platform, const std::string& library) {
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) {
        return false;
    }
    link_map* named = nullptr;
    link_map* own = nullptr;
    Dl_info ignored{};
    dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&named));
    // Every OpenCL object starts with a pointer to its driver's functions.
    const cl_icd_dispatch* functions = *reinterpret_cast<cl_icd_dispatch**>(platform);
    dladdr1(reinterpret_cast<void*>(functions->clGetDeviceIDs), &ignored, reinterpret_cast<void**>(&own),
            RTLD_DL_LINKMAP);
    dlclose(handle);
    return own == named;
}

std::vector<cl_platform_id> findOrder() {
    cl_uint count = 0;
    belowOrder.clGetPlatformIDs(0, nullptr, &count);
    std::vector<cl_platform_id> all(count);
    belowOrder.clGetPlatformIDs(count, all.data(), nullptr);
    // ocl-icd lists a platform twice if its driver goes by two names.
    std::set<cl_platform_id> seen;
    std::erase_if(all, [&seen](cl_platform_id platform) { return !seen.insert(platform).second; });
    auto placed = all.begin(); // the end of the platforms that are in their place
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
    static const auto* const platforms = new std::vector(findOrder());
    return *platforms;
}

/// To a loader, a null platform means its first one.
cl_platform_id orFirst(cl_platform_id platform) {
    if (platform == nullptr && !orderedPlatforms().empty()) {
        return orderedPlatforms().front();
    }
    return platform;
}

cl_int getPlatforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    const cl_int status = belowOrder.clGetPlatformIDs(room, platforms, count);
    if (status != CL_SUCCESS) {
        return status;
    }
    if (platforms != nullptr) {
        std::copy_n(orderedPlatforms().begin(), std::min<std::size_t>(room, orderedPlatforms().size()),
                    platforms);
    }
    giveIfWanted(count, static_cast<cl_uint>(orderedPlatforms().size()));
    return status;
}

cl_context createContextOfType(const cl_context_properties* list, cl_device_type type,
                               void(CL_CALLBACK* notify)(const char*, const void*, std::size_t, void*),
                               void* data, cl_int* error) {
    const std::array<cl_context_properties, 3> first{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(orFirst(nullptr)), 0};
    if (list == nullptr && first[1] != 0) {
        list = first.data();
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
    const bool isReplacedLoader = std::string_view(loader.dli_fname).starts_with(folder);
    if (!isReplacedLoader || contentsOf(folder + ksr::driversName).empty()) {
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
