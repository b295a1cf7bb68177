#pragma once

#include "formats/npy.hpp"
#include "measure/runner.hpp"
#include "opencl/opencl_compute_device.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "support/support.hpp"

namespace kernelscope::test {

/// Runs job files of schema 2 on the CPU, in the test's own process.
class JobFixture : public QObject {
protected:
    Folder folder;
    Device device = Device::select("BESTCPU");
    Runner runner{openclBackend(device)};

    /// Runs the first job. In the kernels, `i` is the work-item's id.
    Result run(const std::string& kernels, const std::string& job, RunOptions options = {},
               const char* prelude = "#define i get_global_id(0)\n") {
        options.cache = "warm";
        options.samples = "3";
        options.jobFile = folder.path("j.toml");
        options.sourceText = prelude + kernels;
        options.jobText = "schema = 2\nsource = 'k.cl'\n" + job;
        return runner.run(expandSweep(buildSweep(options), std::vector{device.info()}).at(0).jobs.at(0));
    }

    template <typename T>
    void writeNpy(const char* name, const std::vector<T>& values,
                  const std::vector<std::uint64_t>& shape = {}) {
        NpyWriter(folder.path(name), shape).append(arrayOf(values)->view(), values.size());
    }
};

} // namespace kernelscope::test
