#pragma once

#include "model/device_info.hpp"

#include <QStringList>

#include <span>

namespace kernelscope {

// These functions deal with a machine's OpenCL driver setup, without loading any driver.

/// Returns the .icd files that register drivers with the OpenCL loader.
std::vector<std::string> registeredDrivers();

/// Returns the name or path of the library for an entry of registeredDrivers().
QString libraryOfDriver(const std::string& driver);

/// Returns the paths of a library, in the order in which the dynamic linker tries them.
QStringList installedCopiesOf(const QString& library);

/// Hides the given drivers from the loader. Call it before the first OpenCL call.
void skipDrivers(const std::vector<std::string>& skipped);

/// Returns possible reasons why a GPU is missing from `found`, each with a fix. `registered` is the result of
/// registeredDrivers(). `root` is prepended to system paths, so that tests can supply their own.
std::vector<std::string> hintsAtMissingDevices(std::span<const DeviceInfo> found,
                                               const std::vector<std::string>& registered,
                                               const std::string& root = "");

} // namespace kernelscope
