#pragma once

#include <QStringList>

#include <string>

namespace kernelscope {

/// The path of ncu. Throws Unsupported if there is none.
QString nsightComputePath();

// The two functions below throw Unsupported, with the cause, if ncu fails.

/// Profiles the launches for which the program turns profiling on. It leaves the GPU's clocks as they are.
void profileWithNsightCompute(const QStringList& options, const QString& report, const QStringList& program);

/// Returns a page of the report as a table. `page` is its name, and any options for it.
std::string nsightComputePage(const QString& report, const QStringList& page);

} // namespace kernelscope
