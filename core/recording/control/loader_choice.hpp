#pragma once

#include <QString>

#include <map>
#include <string>

namespace kernelscope {

/// Returns the variables that make a program load the recorder, and fills `folder` with the links that they
/// name. Throws InputError if the recorder, or an OpenCL loader that takes layers, is not installed.
std::map<std::string, std::string> variablesForRecording(const QString& folder);

} // namespace kernelscope
