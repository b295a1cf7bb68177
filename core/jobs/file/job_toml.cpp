// The entry to reading job files, which picks the reader for the format. Schema 1 is the older TOML format,
// with a single launch, and schema 2 the present one. inFile() adds the file's name to any InputError.
#include "jobs/file/job_toml.hpp"

#include "formats/job_names.hpp"
#include "jobs/file/schemas.hpp"
#include "jobs/file/t1_job.hpp"

namespace kernelscope {
namespace {

JobFile readAnySchema(const toml::table& root) {
    // A file without the key has schema 1.
    if (root["schema"].value_or(1) == 1) {
        return readSchema1(root);
    }
    return readSchema2(root);
}

} // namespace

JobFile parseJobFile(std::string_view text, const std::string& name) {
    // Either way the name gets an ending if it lacks one. In a row's "case" column, the ending tells a job
    // file from a built-in case.
    if (isT1Text(text) || lowerCase(name).ends_with(".json")) {
        JobFile job = inFile(name, [&] { return parseT1(text); });
        job.name = name;
        if (!hasJobEnding(name)) {
            job.name += ".json";
        }
        return job;
    }
    JobFile job = inFile(name, [&] { return tomlKeys::readToml(text, jobSchema, readAnySchema); });
    job.name = name;
    if (!name.ends_with(".toml")) {
        job.name += ".toml";
    }
    return job;
}

JobArgument parseJobArgument(const std::string& text) {
    if (!text.starts_with('[') && !text.starts_with('{') && !text.starts_with('"')) {
        return JobArgument::ofValues(JobArgument::Kind::Numbers, {{text}});
    }
    // A value by itself is not a TOML document, so it gets a key.
    return tomlKeys::readToml("value = " + text, jobSchema,
                              [](const toml::table& root) { return argumentIn(*root.get("value")); });
}

} // namespace kernelscope
