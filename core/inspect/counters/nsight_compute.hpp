#pragma once

#include <QStringList>

#include <string>

namespace kernelscope {

/// The path of ncu. Throws Unsupported if there is none.
QString nsightComputePath();

/// Runs ncu to its end, and returns what it has printed. Throws Unsupported, with the cause, if it fails.
std::string runNsightCompute(const QStringList& arguments);

} // namespace kernelscope
