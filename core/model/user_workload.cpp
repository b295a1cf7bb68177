#include "model/user_workload.hpp"

namespace kernelscope {

std::vector<std::string> UserWorkload::kernelNames() const {
    std::vector<std::string> names;
    for (const UserLaunch& launch : launches) {
        if (std::ranges::count(names, launch.kernel.text) == 0) {
            names.push_back(launch.kernel.text);
        }
    }
    return names;
}

} // namespace kernelscope
