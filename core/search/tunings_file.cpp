#include "search/tunings_file.hpp"

#include "base/limits.hpp"
#include "formats/files.hpp"
#include "formats/json_stream.hpp"
#include "formats/json_values.hpp"
#include "formats/results_csv.hpp"

#include <QDir>
#include <QLockFile>
#include <QStandardPaths>

namespace kernelscope {
namespace {

constexpr std::uint64_t maxFileBytes = 16 * MiB;

KeptTuning tuningIn(const JsonNode& node) {
    const auto extent = [&](const char* name) {
        return node[name].text.empty() ? std::nullopt : std::optional(parseExtents(node[name].text).front());
    };
    const auto count = [&](const char* name) {
        return node[name].text.empty() ? std::nullopt : std::optional(parseCount(node[name].text));
    };
    KeptTuning tuning{node["device"].text,
                      node["driver"].text,
                      node["case"].text,
                      parseEnum<ElementType>(node["type"].text),
                      parseCount(node["size"].text),
                      parseParameters(node["parameters"].text),
                      node["variant"].text,
                      {extent("grid"), extent("group"), count("wave"), count("items")},
                      node["timestamp"].text};
    if (tuning.dispatch.items > maxItems) {
        throw InputError("items are above the limit of {}", formatCount(maxItems));
    }
    return tuning;
}

QJsonObject tuningJson(const KeptTuning& tuning) {
    const auto& [grid, group, wave, items] = tuning.dispatch;
    return {{"device", json(tuning.device)},
            {"driver", json(tuning.driver)},
            {"case", json(tuning.caseName)},
            {"type", json(nameOf(tuning.type))},
            {"size", json(tuning.size)},
            {"parameters", json(formatParameters(tuning.parameters))},
            {"variant", json(tuning.variant)},
            {"grid", grid ? json(formatExtent(*grid)) : QJsonValue()},
            {"group", group ? json(formatExtent(*group)) : QJsonValue()},
            {"wave", wave ? json(*wave) : QJsonValue()},
            {"items", items ? json(*items) : QJsonValue()},
            {"timestamp", json(tuning.timestamp)}};
}

/// Updates the file under a lock, since the GUI and the command line may write to it at the same time.
void changeTunings(const std::function<void(std::vector<KeptTuning>&)>& change) {
    const QString path = QString::fromStdString(tuningsPath());
    QDir().mkpath(QFileInfo(path).path());
    QLockFile lock(path + ".lock");
    lock.lock();
    std::vector<KeptTuning> tunings = readTunings();
    change(tunings);
    writeFileAtomically(tuningsPath(), jsonText(QJsonObject{{"format", "kernelscope-tunings"},
                                                            {"schema", json(resultsSchema)},
                                                            {"tunings", jsonList(tunings, tuningJson)}}));
}

} // namespace

std::string tuningsPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString() +
           "/KernelScope/tunings.json";
}

std::vector<KeptTuning> readTunings(QIODevice& file) {
    std::vector<KeptTuning> tunings;
    readJsonObject(file, [&](const JsonNode& node) {
        if (node.key == "schema") {
            requireKnownSchema(node.text);
        } else if (node.key == "tunings") {
            tunings.push_back(tuningIn(node));
        }
    });
    return tunings;
}

std::vector<KeptTuning> readTunings() {
    QFile file(QString::fromStdString(tuningsPath()));
    if (!file.exists()) {
        return {};
    }
    openForReading(file, maxFileBytes);
    return inContext(tuningsPath() + " (mend or remove it)", [&] { return readTunings(file); });
}

void keepTuning(const KeptTuning& tuning) {
    const auto subjectOf = [](const KeptTuning& each) {
        return std::tie(each.device, each.driver, each.caseName, each.type, each.size, each.parameters);
    };
    changeTunings([&](std::vector<KeptTuning>& tunings) {
        std::erase_if(tunings, [&](const KeptTuning& each) { return subjectOf(each) == subjectOf(tuning); });
        tunings.push_back(tuning);
    });
}

void forgetTunings(std::span<const KeptTuning> forgotten) {
    changeTunings([&](std::vector<KeptTuning>& tunings) {
        std::erase_if(tunings,
                      [&](const KeptTuning& each) { return std::ranges::count(forgotten, each) > 0; });
    });
}

} // namespace kernelscope
