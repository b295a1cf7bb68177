#pragma once

#include "kernel/editor_panel.hpp"
#include "results/workbench.hpp"

namespace kernelscope {

/// The members of the Kernel page that KernelReporter and KernelLines work with.
struct KernelPageParts {
    Page& page;
    const KernelDocument& kernel;
    const SetupPanel& setup;
    EditorPanel& editor;
    const Workbench& bench;
    const EditHistory& history;
};

} // namespace kernelscope
