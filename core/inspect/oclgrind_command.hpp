#pragma once

#include <QStringList>

#include <map>

namespace kernelscope {

/// Says where to get Oclgrind, with the plugin that fits it, if the system has no package for it.
inline constexpr auto adviceOnArchive = "KernelScope's archive for Linux includes the simulator, and needs "
                                        "nothing else; see Installing in the manual";

/// The words to put before a worker's path, so that it runs in Oclgrind. `settings` are Oclgrind's
/// environment variables, without their prefix OCLGRIND_. The archive's own Oclgrind is preferred to one on
/// the PATH. If there is neither, this throws Unsupported, which says how to get one.
QStringList oclgrindCommand(const std::map<QString, QString>& settings = {});

} // namespace kernelscope
