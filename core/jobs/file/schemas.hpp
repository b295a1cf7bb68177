#pragma once

#include "formats/toml_keys.hpp"
#include "jobs/file/job_file.hpp"

// The parts of parseJobFile() that differ between the schemas, and what they share.

namespace kernelscope {

/// Each adds the sources, sizes, buffers and launches to a job that has its other keys already.
void readSchema1(const tomlKeys::Keys& keys, JobFile& job);
void readSchema2(const tomlKeys::Keys& keys, JobFile& job);

/// Reads `data`, `range`, `file` and `expect` into a buffer that has its role.
void readContents(const tomlKeys::Keys& keys, JobBuffer& buffer);

/// Refuses any of the keys that is set. `what` names the thing that cannot have them.
void forbidKeys(const tomlKeys::Keys& keys, std::string_view what, std::initializer_list<const char*> names);

/// The entries of a table in the order of the file, where toml++ sorts them by name.
std::vector<std::pair<std::string, const toml::node*>> entriesOf(const toml::node& node,
                                                                 std::string_view what);

std::vector<JobAxis> axesIn(const toml::node& node, std::string_view what,
                            JobAxis (*parse)(std::string_view));

JobArgument argumentIn(const toml::node& node);

} // namespace kernelscope
