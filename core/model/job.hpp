#pragma once

#include "base/host_array.hpp"
#include "jobs/file/job_file.hpp"
#include "model/device_info.hpp"
#include "model/dispatch.hpp"
#include "model/parameters.hpp"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

enum class DataKind : std::uint8_t { Uniform, Normal, Sorted, Skewed, Constant };

template <>
struct EnumNames<DataKind> {
    static constexpr auto what = "kind of data";
    static constexpr std::array names{"uniform", "normal", "sorted", "skewed", "constant"};
};

enum class CacheState : std::uint8_t { Cold, Warm };

template <>
struct EnumNames<CacheState> {
    static constexpr auto what = "cache state";
    static constexpr std::array names{"cold", "warm"};
};

/// Where a job's elements come from: the user's values if there are any, else the generator.
struct DataSource {
    DataKind kind = DataKind::Uniform;
    std::uint64_t seed = 1;
    std::string fileName;
    std::shared_ptr<const HostArray> values; ///< In the job's type. A job takes the first `size` of them.

    bool operator==(const DataSource&) const = default;
};

/// How a job is timed.
struct Method {
    CacheState cache = CacheState::Cold;
    std::optional<std::uint64_t> samples;
    std::optional<double> durationSeconds;
    bool copyBack = false;
    double timeoutSeconds = 30;
    std::optional<double> hopelessAboveUs; ///< A tuner needs only a few samples of a job that is this slow.
};

/// The question that a job asks. Jobs with equal problems have the same right answer.
struct Problem {
    std::string caseName;
    ElementType type = ElementType::F32;
    std::uint64_t size = 0;
    DataSource data;
    Parameters parameters;

    [[nodiscard]] std::uint64_t inputBytes() const { return size * byteSize(type); }

    bool operator==(const Problem&) const = default;
};

/// OpenCL C that runs in place of a variant's own.
struct CustomSource {
    std::string fileName;
    std::string text;
    std::map<std::string, std::string> includes; ///< The user's own, by their paths from the source's folder.

    /// "my.cl@1f0c22ab": the name, and a hash of the texts.
    [[nodiscard]] std::string label() const;
};

/// A tuner's winner, which `auto` tries before its own choice.
struct TunedChoice {
    std::string variant;
    DispatchRequest dispatch;
    std::string note; ///< Tells the reader of a result where the choice came from.
};

/// In place of a variant's name: the fastest known that suits the job.
inline constexpr auto automaticVariant = "auto";

/// All that is needed to repeat one measurement on a device.
struct Job {
    Problem problem;
    std::string variant;
    bool variantIsAutomatic = false; ///< If the driver turns `variant` down, the next best may run.
    DispatchRequest dispatch;
    std::optional<TunedChoice> tuned;
    std::string comment;
    Method method;
    std::shared_ptr<const CustomSource> source;
    bool returnsOutput = false;
    bool isTrace = false; ///< Record each pass and barrier of a tiny i32 job, and time nothing.
    bool isCheck = false; ///< Launch once, untimed and without guards, for a simulator to watch.

    /// With a job file, `variant` is the kernel and the problem's size is `n`.
    std::shared_ptr<const JobFile> file;
    /// Two for each of the job file's arguments: the values of its `file` and of its `expect`, or null.
    std::vector<std::shared_ptr<const HostArray>> fileArrays;

    [[nodiscard]] const HostArray* fileOf(std::size_t argument) const {
        return fileArrays.at(2 * argument).get();
    }
    [[nodiscard]] const HostArray* expectOf(std::size_t argument) const {
        return fileArrays.at((2 * argument) + 1).get();
    }
};

/// One device's share of a run.
struct Batch {
    DeviceInfo device;
    std::vector<Job> jobs;
};

} // namespace kernelscope
