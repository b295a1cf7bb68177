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
