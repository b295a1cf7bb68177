#pragma once

#include <QString>

#include <map>
#include <string>

namespace kernelscope {

/// Returns the variables that make a program load the recorder, and fills `folder` with the links that they
/// name. Throws InputError if the recorder is not installed, or if the program needs an OpenCL loader that
/// takes layers and there is none.
std::map<std::string, std::string> variablesForRecording(const QString& folder, const std::string& program);

} // namespace kernelscope
