#include "workspace/workspace.hpp"

#include "workspace/page.hpp"

namespace kernelscope {

bool Workspace::isMeasuring() const {
    return std::ranges::any_of(pages, &Page::usesDevices);
}

} // namespace kernelscope

#include "moc_workspace.cpp"
