// The commands that only print information: devices, cases and dispatch.

#include "cases/catalogue.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/dispatch_file.hpp"
#include "formats/json_writer.hpp"
#include "model/device_selection.hpp"
#include "report/text_table.hpp"
#include "runs/sweep_builder.hpp"

namespace kernelscope {
namespace {

void writeDevice(JsonWriter& json, const DeviceInfo& device) {
    std::optional<std::string> launcher;
    if (!device.route.isLocal()) {
        launcher = device.route.launcher;
    }
    std::optional<std::uint64_t> waveSize;
    if (device.waveSize > 0) {
        waveSize = device.waveSize;
    }
    std::vector<std::string> extensions = split(device.extensions, ' ');
    std::erase(extensions, "");

    json.beginObject();
    json.member("index", device.index);
    json.member("name", device.name);
    json.member("host", device.host);
    json.member("launcher", launcher);
    json.member("platform", device.platform);
    json.member("vendor", device.vendor);
    json.member("type", device.typeName());
    json.member("driver", device.driver);
    json.member("opencl_version", device.openclVersion);
    json.member("usable", !device.unusableReason());
    json.member("compute_units", device.computeUnits);
    json.member("clock_mhz", device.clockMhz);
    json.member("memory_bytes", device.memoryBytes);
    json.member("max_buffer_bytes", device.maxBufferBytes);
    json.member("local_memory_bytes", device.localMemoryBytes);
    json.member("cache_bytes", device.cacheBytes);
    json.member("max_group_size", device.maxGroupSize);
    json.member("max_group", device.maxGroupExtent);
    json.member("wave_size", waveSize);
    json.member("f64", device.hasDouble);
    json.member("extensions", extensions);
    json.endObject();
}

std::string devicesAsJson(const std::vector<DeviceInfo>& devices) {
    JsonWriter json;
    json.beginList();
    for (const DeviceInfo& device : devices) {
        writeDevice(json, device);
    }
    json.endList();
    return json.takeText();
}

std::string casesAsJson() {
    JsonWriter json;
    json.beginList();
    for (const BuiltInCase* builtInCase : allCases()) {
        const BuiltInCase::Facts& facts = builtInCase->facts();
        json.beginObject();
        json.member("name", facts.name);
        json.member("description", facts.description);
        json.member("default_type", nameOf(facts.defaultType));
        json.beginList("variants");
        for (const Variant& variant : facts.variants) {
            json.beginObject();
            json.member("name", variant.name);
            json.member("description", variant.description);
            json.endObject();
        }
        json.endList();
        json.endObject();
    }
    json.endList();
    return json.takeText();
}

void printDevicesOfMachine(const std::vector<DeviceInfo>& devices) {
    const std::uint64_t defaultIndex = selectDevices(devices, "").front().index; // No selector: the default.
    for (const DeviceInfo& device : devices) {
        // Each machine numbers its devices from 0, so this puts a blank line between them.
        if (device.index > 0) {
            fmt::print("\n");
        }
        std::string heading = fmt::format("{}: {}", device.index, printable(device.name));
        if (device.index == defaultIndex) {
            heading += "  (default)";
        }
        fmt::print("{}\n", heading);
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
        // A script that reads the output still gets a valid, empty list.
        if (asJson) {
            fmt::print("{}", devicesAsJson({}));
        }
        throw;
    }
    if (asJson) {
        fmt::print("{}", devicesAsJson(devices));
        return;
    }
    for (const std::vector<DeviceInfo>& machine : byMachine(devices)) {
        // With launchers, each machine's devices get a heading that names the machine.
        if (!options.launchers.empty()) {
            const DeviceInfo& first = machine.front();
            if (!first.isSameAs(devices.front())) {
                fmt::print("\n");
            }
            fmt::print("{} ({})\n\n", printable(first.host),
                       printable(first.route.isLocal() ? localMachine : first.route.launcher));
        }
        printDevicesOfMachine(machine);
    }
}

void printCases(bool asJson) {
    if (asJson) {
        fmt::print("{}", casesAsJson());
        return;
    }
    for (const BuiltInCase* builtInCase : allCases()) {
        if (builtInCase != allCases().front()) {
            fmt::print("\n");
        }
        const BuiltInCase::Facts& facts = builtInCase->facts();
        fmt::print("{} ({}): {}\n", facts.name, nameOf(facts.defaultType), facts.description);
        for (const Variant& variant : facts.variants) {
            fmt::print("   {:<18} {}\n", variant.name, variant.description);
        }
    }
}

/// Prints what a dispatch file holds: a launch configuration, and perhaps a comment, a variant and the number
/// of items. Warnings about it do not depend on any device.
void printDispatch(const std::string& path, bool asJson) {
    const auto [dispatch, comment, items, variant] = readCheckedDispatchFile(path);
    const std::vector<std::string> warnings =
        dispatchWarnings(DispatchSettings::of(dispatch), /*device=*/nullptr);
    if (asJson) {
        JsonWriter json;
        json.beginObject();
        json.member("grid", dispatch.grid);
        json.member("group", dispatch.group);
        json.member("groups", dispatch.groups());
        json.member("wave", dispatch.wave);
        json.member("items", items);
        json.memberOrNull("variant", variant);
        json.member("is_3d", dispatch.is3d());
        json.member("comment", comment);
        json.member("warnings", warnings);
        json.endObject();
        fmt::print("{}", json.takeText());
        return;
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
