#pragma once

namespace kernelscope {

/// Installs the application's look: Fusion with flat tabs, and a ring around whatever the Tab key reaches.
void applyStyle();

} // namespace kernelscope
