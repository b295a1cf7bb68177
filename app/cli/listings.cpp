// The commands that only print information: devices, cases and dispatch.

#include "cases/catalogue.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/dispatch_file.hpp"
#include "formats/json_values.hpp"
#include "model/device_selection.hpp"
#include "runs/sweep_builder.hpp"
#include "text_table.hpp"

namespace kernelscope {
namespace {

QJsonArray jsonTexts(const std::vector<std::string>& texts) {
    return jsonList(texts, [](const std::string& text) { return json(text); });
}

void print(const QJsonDocument& document) {
    fmt::print("{}", document.toJson().toStdString());
}

QJsonObject deviceJson(const DeviceInfo& device) {
    std::vector<std::string> extensions = split(device.extensions, ' ');
    std::erase(extensions, "");
    return {{"index", json(device.index)},
            {"name", json(device.name)},
            {"host", json(device.host)},
            {"launcher", device.route.isLocal() ? QJsonValue() : json(device.route.launcher)},
            {"platform", json(device.platform)},
            {"vendor", json(device.vendor)},
            {"type", json(device.typeName())},
            {"driver", json(device.driver)},
            {"opencl_version", json(device.openclVersion)},
            {"usable", !device.unusableReason()},
            {"compute_units", json(device.computeUnits)},
            {"clock_mhz", json(device.clockMhz)},
            {"memory_bytes", json(device.memoryBytes)},
            {"max_buffer_bytes", json(device.maxBufferBytes)},
            {"local_memory_bytes", json(device.localMemoryBytes)},
            {"cache_bytes", json(device.cacheBytes)},
            {"max_group_size", json(device.maxGroupSize)},
            {"max_group", json(device.maxGroupExtent)},
            {"wave_size", device.waveSize > 0 ? json(device.waveSize) : QJsonValue()},
            {"f64", device.hasDouble},
            {"extensions", jsonTexts(extensions)}};
}

QJsonObject caseJson(const BuiltInCase* builtInCase) {
    const BuiltInCase::Facts& facts = builtInCase->facts();
    return {{"name", json(facts.name)},
            {"description", json(facts.description)},
            {"default_type", json(nameOf(facts.defaultType))},
            {"variants", jsonList(facts.variants, [](const Variant& variant) {
                 return QJsonObject{{"name", json(variant.name)}, {"description", json(variant.description)}};
             })}};
}

void printDevicesOfMachine(const std::vector<DeviceInfo>& devices) {
    const std::uint64_t automatic = selectDevices(devices, "").front().index;
    for (const DeviceInfo& device : devices) {
        fmt::print("{}{}: {}{}\n", device.index > 0 ? "\n" : "", device.index, printable(device.name),
                   device.index == automatic ? "  (default)" : "");
        for (const auto& [label, value] : device.properties()) {
            fmt::print("   {:<15} {}\n", label, printable(value));
        }
        if (const auto reason = device.unusableReason()) {
            fmt::print("   {:<15} {}\n", "Unusable", *reason);
        }
    }
}

void printDevices(const RunOptions& options, bool asJson) {
    std::vector<DeviceInfo> devices;
    try {
        devices = selectDevices(findDevices(options), "all");
    } catch (const NoDeviceError&) {
        fmt::print("{}", asJson ? "[]\n" : "");
        throw;
    }
    if (asJson) {
        return print(QJsonDocument(jsonList(devices, deviceJson)));
    }
    for (const std::vector<DeviceInfo>& machine : byMachine(devices)) {
        if (const DeviceInfo& first = machine.front(); !options.launchers.empty()) {
            fmt::print("{}{} ({})\n\n", first.isSameAs(devices.front()) ? "" : "\n", printable(first.host),
                       printable(first.route.isLocal() ? localMachine : first.route.launcher));
        }
        printDevicesOfMachine(machine);
    }
}

void printCases(bool asJson) {
    if (asJson) {
        return print(QJsonDocument(jsonList(allCases(), caseJson)));
    }
    for (const BuiltInCase* builtInCase : allCases()) {
        const BuiltInCase::Facts& facts = builtInCase->facts();
        fmt::print("{}{} ({}): {}\n", builtInCase == allCases().front() ? "" : "\n", facts.name,
                   nameOf(facts.defaultType), facts.description);
        for (const Variant& variant : facts.variants) {
            fmt::print("   {:<18} {}\n", variant.name, variant.description);
        }
    }
}

void printDispatch(const std::string& path, bool asJson) {
    const auto [dispatch, comment, items, variant] = readCheckedDispatchFile(path);
    const std::vector<std::string> warnings = dispatchWarnings(DispatchSettings::of(dispatch), nullptr);
    if (asJson) {
        return print(QJsonDocument({{"grid", json(dispatch.grid)},
                                    {"group", json(dispatch.group)},
                                    {"groups", json(dispatch.groups())},
                                    {"wave", json(dispatch.wave)},
                                    {"items", items ? json(*items) : QJsonValue()},
                                    {"variant", variant.empty() ? QJsonValue() : json(variant)},
                                    {"is_3d", dispatch.is3d()},
                                    {"comment", json(comment)},
                                    {"warnings", jsonTexts(warnings)}}));
    }
    const auto axes = [](const Extent& extent) {
        return fmt::to_string(fmt::join(extent.normalised().axes(), " x "));
    };
    fmt::print("Grid     {} work-items\nGroup    {} work-items\nGroups   {}\nWave     {}\n3D       {}\n",
               axes(dispatch.grid), axes(dispatch.group), axes(dispatch.groups()), dispatch.wave,
               dispatch.is3d() ? "yes" : "no");
    if (items) {
        fmt::print("Items    {}\n", *items);
    }
    if (!variant.empty()) {
        fmt::print("Variant  {}\n", printable(variant));
    }
    if (!comment.empty()) {
        fmt::print("Comment  {}\n", printable(comment));
    }
    for (const std::string& warning : warnings) {
        fmt::print(stderr, "warning: {}\n", warning);
    }
}

} // namespace

Command addListing(CLI::App& command, const std::function<void(bool asJson)>& list) {
    const CLI::Option* asJson = command.add_flag("--json")->description("print JSON");
    return {&command, [=] {
                list(asJson->count() > 0);
                return Success;
            }};
}

Command addDevicesCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(program, "devices", "List the OpenCL devices and their limits",
                                      "--json\n--launcher \"ssh gpu1\"");
    const auto options = std::make_shared<RunOptions>();
    addMachineFlags(command, *options);
    return addListing(command, [options](bool asJson) { printDevices(*options, asJson); });
}

Command addCasesCommand(CLI::App& program) {
    return addListing(addSubcommand(program, "cases", "List the test cases and their variants", "--json"),
                      printCases);
}

Command addDispatchCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "dispatch", "Check a dispatch file, and show its groups", "launch.dispatch");
    const CLI::Option* path = command.add_option("FILE", "a dispatch file")->required();
    return addListing(command, [path](bool asJson) { printDispatch(path->as<std::string>(), asJson); });
}

} // namespace kernelscope
