#pragma once

#include "change_report.hpp"

namespace kernelscope {

/// `compare --devices`: prints the rows of the files as one table, with a column for each device. Of
/// `format`, only the choice of JSON or Markdown counts. `csv` is a file for the table, "-", or empty.
ExitStatus compareDevices(const std::vector<std::string>& files, const GateOptions& format,
                          const std::string& csv);

} // namespace kernelscope
