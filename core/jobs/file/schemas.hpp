#pragma once

#include "formats/toml_keys.hpp"
#include "jobs/file/job_file.hpp"

// The readers of TOML job files behind parseJobFile(), and the parts that they share. All throw an InputError
// that names the line.

namespace kernelscope {

/// The most entries in a grid, a group or an offset.
inline constexpr std::size_t maxGridAxes = 3;

/// Each converts a file of its schema into a job without a name. No later code knows which schema the file
/// had. They are in schema1.cpp and schema2.cpp.
JobFile readSchema1(const toml::table& root);
JobFile readSchema2(const toml::table& root);

/// Reads the table [captured].
JobOrigin readOrigin(const toml::node& node);

/// Starts a job from the top-level keys that both schemas have. The job has no sources, sizes, buffers or
/// launches yet.
JobFile readSharedKeys(const tomlKeys::Keys& keys);

/// Gives `n` its default if the job uses it and has not defined it, and refuses a reference or a verify
/// function that does not fit the job. `bufferNoun` is the file's word for a buffer, for messages.
void completeJob(JobFile& job, std::string_view bufferNoun);

/// Reads `data`, `range`, `file` and `expect` into the buffer. Its role must be set already, since an input
/// gets uniform data by default.
void readContents(const tomlKeys::Keys& keys, JobBuffer& buffer);

/// Refuses any of the keys that is present, unless it is `false`. `what` names what cannot have them.
void forbidKeys(const tomlKeys::Keys& keys, std::string_view what, std::initializer_list<const char*> names);

/// The entries of a table in the order of the file. toml++ itself sorts them by name.
std::vector<std::pair<std::string, const toml::node*>> entriesOf(const toml::node& node,
                                                                 std::string_view what);

/// Reads the table of sizes or of parameters, which `what` names. `parse` gets each as "NAME=VALUE,VALUE".
std::vector<JobAxis> axesIn(const toml::node& node, std::string_view what,
                            JobAxis (*parse)(std::string_view));

/// Reads one entry of a launch's `arguments` in schema 2. A plain name comes back as Kind::Numbers, even if
/// it is the name of a buffer. It is defined in schema2.cpp.
JobArgument argumentIn(const toml::node& node);

} // namespace kernelscope
