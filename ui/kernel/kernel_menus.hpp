#pragma once

#include "workspace/workspace.hpp"

#include <QMenu>

namespace kernelscope {

/// Lists every built-in variant, to open a copy of it.
QMenu* makeCopyMenu(Workspace& workspace, QWidget* parent);
/// Lists the job files that come with KernelScope, to open one.
QMenu* makeExamplesMenu(Workspace& workspace, QWidget* parent);

} // namespace kernelscope
