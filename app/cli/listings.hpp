#pragma once

#include <string>

namespace kernelscope {

// The commands that only describe something. Each prints text or JSON to standard output.

void printDevices(bool asJson);
void printCases(bool asJson);
void printDispatch(const std::string& path, bool asJson);

} // namespace kernelscope
