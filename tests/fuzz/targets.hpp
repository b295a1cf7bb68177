#pragma once

#include <functional>
#include <map>
#include <string>

namespace kernelscope::test {

/// Each reads any bytes as one of KernelScope's formats, and uses what it gets as the programs would. It
/// returns whether they were accepted, and throws std::logic_error if what was read does not survive being
/// written.
const std::map<std::string, std::function<bool(const std::string& bytes)>>& fuzzTargets();

} // namespace kernelscope::test
