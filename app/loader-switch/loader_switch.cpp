// Gives a recorded program another OpenCL loader (libOpenCL.so), but only in place of one that cannot load
// the recorder. LD_LIBRARY_PATH would also displace a loader that the program brings itself, and with it the
// program's drivers. So this is an audit library: the dynamic linker loads it through LD_AUDIT, and shows it
// each file that it is about to try. It uses only the C library, since an audit library gets copies of its
// own of all that it links.

#include "recording/file_format.hpp"

#include <link.h>
#include <sys/stat.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

namespace ksr = kernelscope::ksr;

/// Whether `path` is one of the loaders to which KernelScope has made numbered links in `folder`.
bool isToBeReplaced(const char* path, const char* folder) {
    struct stat tried{};
    if (stat(path, &tried) != 0) {
        return false;
    }
    for (int number = 0;; ++number) {
        std::array<char, PATH_MAX> link{};
        std::snprintf(link.data(), link.size(), "%s%s-%d", folder, ksr::loaderName, number);
        struct stat listed{};
        if (stat(link.data(), &listed) != 0) {
            return false;
        }
        if (listed.st_dev == tried.st_dev && listed.st_ino == tried.st_ino) {
            return true;
        }
    }
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): the
// linker's names
extern "C" {

unsigned int la_version(unsigned int version) {
    return version;
}

// Returns the path that the linker should open in place of `path`.
char* la_objsearch(const char* path, uintptr_t* /*cookie*/, unsigned int /*stage*/) {
    const char* folder = std::getenv(ksr::folderVariable);
    if (folder == nullptr || std::strstr(path, "/libOpenCL.so") == nullptr || !isToBeReplaced(path, folder)) {
        return const_cast<char*>(
            path); // NOLINT(cppcoreguidelines-pro-type-const-cast): the linker only reads it
    }
    static std::array<char, PATH_MAX> substitute; // The linker holds a lock while it searches.
    std::snprintf(substitute.data(), substitute.size(), "%s%s", folder, ksr::loaderName);
    return substitute.data();
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
