#pragma once

#include "workspace/workspace.hpp"

#include <QMenu>

namespace kernelscope {

/// Lists every built-in variant, to open a copy of it.
QMenu* makeCopyMenu(Workspace& workspace, QWidget* parent);
QMenu* makeExamplesMenu(Workspace& workspace, QWidget* parent);

} // namespace kernelscope
