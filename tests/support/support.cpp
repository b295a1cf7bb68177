#include "support/support.hpp"

#include "cases/catalogue.hpp"
#include "cases/planner.hpp"
#include "jobs/user_plan.hpp"

#include <QDir>
#include <fstream>

namespace kernelscope::test {

std::map<std::string, std::function<std::unique_ptr<QObject>()>>& suites() {
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

std::string Folder::path(const std::string& name) const {
    return folder_.filePath(QString::fromStdString(name)).toStdString();
}

std::string Folder::write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
}

std::string Folder::read(const std::string& name) const {
    std::ifstream file(path(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

void Folder::becomeHome() const {
    qputenv("XDG_CONFIG_HOME", path("config").c_str());
    qputenv("XDG_DATA_HOME", path("data").c_str());
}

std::vector<pid_t> Folder::workersOfThisHome() const {
    const auto contents = [](const QString& process, const char* name) {
        QFile file("/proc/" + process + name);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    };
    std::vector<pid_t> workers;
    for (const QString& process : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        if (contents(process, "/cmdline").contains("/kernelscope-worker") &&
            contents(process, "/environ").contains(path("data").c_str())) {
            workers.push_back(process.toInt());
        }
    }
    return workers;
}

void useSmallDevices(std::uint64_t memoryBytes) {
    qputenv("OCL_ICD_VENDORS", "pocl.icd");
    qputenv("OPENCL_LAYERS", FAULTY_LAYER);
    qputenv("KERNELSCOPE_FAULTS", fmt::format("memory={}|buffer={}", memoryBytes, memoryBytes / 2).c_str());
}

void useFaultyDriver(const std::string& faults) {
    useSmallDevices();
    qputenv("POCL_DEVICES", "pthread pthread"); // On PoCL's other driver, a fault can deadlock.
    qputenv("KERNELSCOPE_FAULTS", qgetenv("KERNELSCOPE_FAULTS") + '|' + faults.c_str());
}

Job quickJob(const std::string& caseName, const std::string& variant, ElementType type, std::uint64_t size,
             const Parameters& given, std::shared_ptr<const HostArray> values) {
    const DataSource data{.values = std::move(values)};
    return {.workload = BuiltInWorkload{.problem = {caseName, type, size, data,
                                                    findCase(caseName).resolveParameters(given, type, data)},
                                        .variant = variant,
                                        .variantIsAutomatic = variant == "auto"},
            .method = {.cache = CacheState::Warm, .samples = 1}};
}

std::shared_ptr<const HostArray> randomValues(ElementType type, std::uint64_t size, std::uint64_t seed) {
    auto values = std::make_shared<HostArray>(type, size);
    std::mt19937_64 random(seed);
    visitType(type, [&]<typename T>(T) {
        for (T& value : values->as<T>()) {
            if constexpr (std::is_integral_v<T>) {
                value = static_cast<T>(random());
            } else {
                value = std::ldexp(std::uniform_real_distribution<T>(-0.5, 1)(random),
                                   static_cast<int>(random() % 8));
            }
        }
    });
    return values;
}

std::string unlessContains(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos ? "" : fmt::format("\"{}\" is not in \"{}\"", part, text);
}

std::string unlessStatus(const Result& row, Status expected) {
    return row.status == expected ? ""
                                  : fmt::format("{}: {}: {}", row.label(), nameOf(row.status), row.message);
}

LaunchPlan planJob(const Job& job, const DeviceInfo& device) {
    return std::visit([&](const auto& workload) { return planWorkload(workload, device); }, job.workload);
}

DeviceInfo describedGpu() {
    return {.name = "Described GPU",
            .extensions = "cl_khr_fp64 cl_khr_int64_base_atomics",
            .isGpu = true,
            .hasDouble = true,
            .hasLongAtomics = true,
            .hasImages = true,
            .computeUnits = 132,
            .memoryBytes = 80 * GiB,
            .maxBufferBytes = 20 * GiB,
            .localMemoryBytes = 48 * KiB,
            .maxGroupSize = 1024,
            .maxGroupExtent = {1024, 1024, 64},
            .waveSize = 32,
            .nvidiaMajor = 9};
}

} // namespace kernelscope::test
