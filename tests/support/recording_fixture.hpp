#pragma once

#include "support/cli_fixture.hpp"

namespace kernelscope::test {

/// Runs tests/programs/sample_program.cpp under the command line's tools.
class RecordingFixture : public CliFixture {
protected:
    RecordingFixture() { qputenv("POCL_DEVICES", "pthread"); }

    static QString sample() { return QCoreApplication::applicationDirPath() + "/kernelscope-sample-program"; }

    [[nodiscard]] Outcome alone(const QString& habit) const {
        return run(habit, true, "kernelscope-sample-program");
    }
    [[nodiscard]] Outcome under(const QString& verb, const QString& habit) const {
        return run(verb + " -- \"" + sample() + "\" " + habit);
    }
    /// Like under(), but only the program gets the `faults` of fakes/faulty_layer.cpp. The shell runs
    /// `firstLine` before the program.
    [[nodiscard]] Outcome underFaults(const QString& verb, const std::string& habit,
                                      const std::string& faults, const std::string& firstLine = "") const {
        // The first layer in the list is the nearest to the driver, so the recorder sees its timestamps.
        std::ignore = folder.write("faulty.sh", fmt::format("{}\n"
                                                            "export OPENCL_LAYERS=\"{}:$OPENCL_LAYERS\"\n"
                                                            "export KERNELSCOPE_FAULTS='{}'\n"
                                                            "exec \"{}\" {}\n",
                                                            firstLine, FAULTY_LAYER, faults,
                                                            sample().toStdString(), habit));
        return run(verb + " -- sh faulty.sh");
    }
    /// Replaces a text in one of the folder's files, where it must occur.
    void edit(const std::string& name, const std::string& before, const std::string& after) const {
        std::string text = folder.read(name);
        QVERIFY2(text.find(before) != std::string::npos, before.c_str());
        std::ignore = folder.write(name, text.replace(text.find(before), before.size(), after));
    }
    /// Makes the habit "files" run a kernel with this body, in which `i` is the work-item.
    void writeKernel(const std::string& name, const std::string& body, const std::string& above = "") const {
        std::ignore = folder.write(
            name, above +
                      "\nkernel void k(global const int* x, global int* y, int length, local int* spare) {\n"
                      "const int i = get_global_id(0);\n" +
                      body + "\n}\n");
    }
    [[nodiscard]] Outcome record(const QString& habit, const QString& file = "a.ksr") const {
        return under("record --output " + file, habit);
    }
    [[nodiscard]] QJsonDocument report(const QString& file = "a.ksr") const {
        return run("report --json " + file).json();
    }

    /// The entry of a list whose `key` has this value.
    static QJsonObject entryOf(const QJsonValue& list, const char* key, const char* value) {
        for (const QJsonValue entry : list.toArray()) {
            if (entry[key] == value) {
                return entry.toObject();
            }
        }
        return {};
    }

    [[nodiscard]] int launchesOf(const char* kernel) const {
        return entryOf(report()["kernels"], "name", kernel)["launches"].toInt();
    }
};

} // namespace kernelscope::test
