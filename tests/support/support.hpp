#pragma once

#include "model/result.hpp"
#include "plan/launch_plan.hpp"

#include <QTemporaryDir>
#include <QTest>

#include <QFileInfo>
#include <functional>
#include <random>

namespace kernelscope::test {

inline constexpr int patienceMs = 300'000;

/// The message of the `Expected` that `action` throws; "nothing was thrown" if it returns.
template <typename Expected = InputError>
std::string thrownBy(const std::function<void()>& action) {
    try {
        action();
    } catch (const Expected& error) {
        return error.what();
    }
    return "nothing was thrown";
}

/// A folder that lasts as long as the test.
class Folder {
public:
    [[nodiscard]] std::string path(const std::string& name) const;
    [[nodiscard]] std::string write(const std::string& name, std::string_view bytes) const;
    [[nodiscard]] std::string read(const std::string& name) const;
    /// Settings, tunings and journals go here from now on, so that the user's own play no part.
    void becomeHome() const;

    /// The living workers that were started since becomeHome(), and no one else's.
    [[nodiscard]] std::vector<pid_t> workersOfThisHome() const;

private:
    QTemporaryDir folder_;
};

/// Whether the build has found Oclgrind, which not every distribution has.
inline constexpr bool hasSimulator = HAS_OCLGRIND != 0;

/// Workers that start from now on see PoCL alone, and its devices claim to have only this much memory. A
/// worker measures its device's copy rate on an eighth of the memory, so this saves seconds in every run.
void useSmallDevices(std::uint64_t memoryBytes = 64 * MiB);

/// Workers that start from now on see small devices with the faults that fakes/faulty_layer.cpp describes.
void useFaultyDriver(const std::string& faults);

/// A job of one warm sample, with the case's default parameters where `given` has none.
Job quickJob(const std::string& caseName, const std::string& variant, ElementType type, std::uint64_t size,
             const Parameters& given = {}, std::shared_ptr<const HostArray> values = nullptr);

inline std::shared_ptr<const CustomSource> sourceOf(const std::string& name, const std::string& text) {
    return std::make_shared<CustomSource>(CustomSource{name, text});
}

/// Integers over their whole range; floats of either sign and of very different magnitudes.
std::shared_ptr<const HostArray> randomValues(ElementType type, std::uint64_t size, std::uint64_t seed);

template <typename T>
std::shared_ptr<const HostArray> arrayOf(const std::vector<T>& values) {
    return std::make_shared<HostArray>(ArrayView::of<T>(values));
}

LaunchPlan planJob(const Job& job, const DeviceInfo& device);

/// A device with the limits of an H100, for code that never calls a driver.
DeviceInfo describedGpu();

/// Empty if all is well, else what to report.
std::string unlessContains(const std::string& text, std::string_view part);
std::string unlessStatus(const Result& row, Status expected);

/// The suites of this program, by the names of their files less "_test.cpp".
std::map<std::string, std::function<std::unique_ptr<QObject>()>>& suites();

} // namespace kernelscope::test

#define KERNELSCOPE_SUITE(Suite)                                                                             \
    const bool is##Suite##Listed =                                                                           \
        kernelscope::test::suites()                                                                          \
            .emplace(QFileInfo(__FILE__).fileName().remove("_test.cpp").toStdString(),                       \
                     [] { return std::make_unique<Suite>(); })                                               \
            .second;

#define VERIFY_NO_COMPLAINT(expression)                                                                      \
    do {                                                                                                     \
        const std::string complaint = (expression);                                                          \
        QVERIFY2(complaint.empty(), complaint.c_str());                                                      \
    } while (false)

#define SKIP_WITHOUT_SIMULATOR()                                                                             \
    do {                                                                                                     \
        if (!kernelscope::test::hasSimulator) {                                                              \
            QSKIP("this build has no Oclgrind");                                                             \
        }                                                                                                    \
    } while (false)

#define VERIFY_CONTAINS(text, part) VERIFY_NO_COMPLAINT(unlessContains(text, part))
#define VERIFY_STATUS(row, expected) VERIFY_NO_COMPLAINT(unlessStatus(row, expected))
