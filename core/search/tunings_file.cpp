#include "search/tunings_file.hpp"

#include "base/limits.hpp"
#include "formats/files.hpp"
#include "formats/json_reader.hpp"
#include "formats/json_writer.hpp"
#include "formats/results_csv.hpp"

#include <QDir>
#include <QLockFile>
#include <QStandardPaths>

namespace kernelscope {
namespace {

constexpr std::uint64_t maxFileBytes = 16 * MiB;

KeptTuning parseTuning(const JsonNode& node) {
    // A part of the dispatch that was automatic has no value in the file, and reads as an empty text.
    const auto optionalExtent = [&](const char* name) -> std::optional<Extent> {
        if (node[name].text.empty()) {
            return std::nullopt;
        }
        return parseExtents(node[name].text).front();
    };
    const auto optionalCount = [&](const char* name) -> std::optional<std::uint64_t> {
        if (node[name].text.empty()) {
            return std::nullopt;
        }
        return parseCount(node[name].text);
    };
    KeptTuning tuning{
        node["device"].text,
        node["driver"].text,
        node["case"].text,
        parseEnum<ElementType>(node["type"].text),
        parseCount(node["size"].text),
        parseParameters(node["parameters"].text),
        node["variant"].text,
        {optionalExtent("grid"), optionalExtent("group"), optionalCount("wave"), optionalCount("items")},
        node["timestamp"].text};
    if (tuning.dispatch.items > maxItems) {
        throw InputError("items are above the limit of {}", formatCount(maxItems));
    }
    return tuning;
}

void writeTuning(JsonWriter& json, const KeptTuning& tuning) {
    const auto textOf = [](const std::optional<Extent>& extent) -> std::optional<std::string> {
        if (!extent) {
            return std::nullopt;
        }
        return formatExtent(*extent);
    };
    json.beginObject();
    json.member("device", tuning.device);
    json.member("driver", tuning.driver);
    json.member("case", tuning.caseName);
    json.member("type", nameOf(tuning.type));
    json.member("size", tuning.size);
    json.member("parameters", formatParameters(tuning.parameters));
    json.member("variant", tuning.variant);
    json.member("grid", textOf(tuning.dispatch.grid));
    json.member("group", textOf(tuning.dispatch.group));
    json.member("wave", tuning.dispatch.wave);
    json.member("items", tuning.dispatch.items);
    json.member("timestamp", tuning.timestamp);
    json.endObject();
}

std::string formatTunings(const std::vector<KeptTuning>& tunings) {
    JsonWriter json;
    json.beginObject();
    json.member("format", "kernelscope-tunings");
    json.member("schema", resultsSchema);
    json.beginList("tunings");
    for (const KeptTuning& tuning : tunings) {
        writeTuning(json, tuning);
    }
    json.endList();
    json.endObject();
    return json.takeText();
}

/// Updates the file under a lock, since the GUI and the command line may write to it at the same time.
void changeTunings(const std::function<void(std::vector<KeptTuning>&)>& change) {
    const QString path = QString::fromStdString(tuningsPath());
    QDir().mkpath(QFileInfo(path).path());
    QLockFile lock(path + ".lock");
    lock.lock();
    std::vector<KeptTuning> tunings = readTunings();
    change(tunings);
    writeFileAtomically(tuningsPath(), formatTunings(tunings));
}

} // namespace

std::string tuningsPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString() +
           "/KernelScope/tunings.json";
}

std::vector<KeptTuning> readTunings(QIODevice& file) {
    std::vector<KeptTuning> tunings;
    // readJsonObject() passes a list one element at a time, each under the list's key. So a node with the key
    // "tunings" is a single tuning.
    readJsonObject(file, [&](const JsonNode& node) {
        if (node.key == "schema") {
            requireKnownSchema(node.text);
        } else if (node.key == "tunings") {
            tunings.push_back(parseTuning(node));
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
