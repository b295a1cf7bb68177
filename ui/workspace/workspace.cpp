#include "workspace/workspace.hpp"

#include "workspace/page.hpp"

namespace kernelscope {

bool Workspace::isMeasuring() const {
    return std::ranges::any_of(pages, &Page::usesDevices);
}

void Workspace::cancelAllPages() const {
    for (Page* page : pages) {
        page->cancel();
    }
}

} // namespace kernelscope

#include "moc_workspace.cpp"
