// The table of all result columns, and the conversions between a Result's members and text. The overloads of
// toText() and fromText() cover each type in Column::Member.

#include "formats/result_columns.hpp"

#include "formats/job_names.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

namespace kernelscope {
namespace {

constexpr auto allColumns = std::to_array<Column>({
    {"version", "Version", "The version of KernelScope", &Result::version},
    {"timestamp", "Time", "When the job ended, in UTC", &Result::timestamp},
    {"host", "Host", "The machine that it ran on", &Result::host},
    {"platform", "Platform", "The OpenCL platform", &Result::platform},
    {"device", "Device", "The OpenCL device", &Result::device},
    {"driver", "Driver", "The driver's version", &Result::driver},
    {"case", "Case", "The problem that was solved", &Result::caseName},
    {"variant", "Variant", "The implementation that ran", &Result::variant},
    {"type", "Type", "The element type", &Result::type},
    {"size", "Size", "Elements in the input", &Result::size},
    {"input", "Input", "The kind of generated data, or the file", &Result::input},
    {"seed", "Seed", "The seed of generated data", &Result::seed},
    {"parameters", "Parameters", "The case's own settings", &Result::parameters},
    {"grid_x", "Grid X", "Work-items in X", &Result::gridX},
    {"grid_y", "Grid Y", "Work-items in Y", &Result::gridY},
    {"grid_z", "Grid Z", "Work-items in Z", &Result::gridZ},
    {"group_x", "Group X", "Work-items of a group in X", &Result::groupX},
    {"group_y", "Group Y", "Work-items of a group in Y", &Result::groupY},
    {"group_z", "Group Z", "Work-items of a group in Z", &Result::groupZ},
    {"wave", "Wave", "Work-items in a wave", &Result::wave},
    {"items", "Items", "Elements for each work-item and step", &Result::items},
    {"cache", "Cache", "cold: the cache was evicted before each sample", &Result::cache},
    {"copy_back", "Copy back", "Whether samples include reading the result back", &Result::copyBack},
    {"clock", "Clock", "device, or host where the device's timestamps make no sense", &Result::clock},
    {"samples", "Samples", "Timed runs", &Result::sampleCount},
    {"median_us", "Median µs", "The median time of a run", &Result::medianUs},
    {"ci_low_us", "Low µs", "The lower end of the median's 95% interval", &Result::ciLowUs},
    {"ci_high_us", "High µs", "The upper end of the median's 95% interval", &Result::ciHighUs},
    {"min_us", "Min µs", "The fastest run", &Result::minUs},
    {"max_us", "Max µs", "The slowest run", &Result::maxUs},
    {"bytes", "Bytes", "The bytes that any solution must move", &Result::bytes},
    {"gb_per_s", "GB/s", "Bytes over the median time; a GB is 10^9 bytes", &Result::gbPerS},
    {"gelem_per_s", "Gelem/s", "10^9 input elements a second", &Result::gelemPerS},
    {"percent_of_copy", "% of copy", "GB/s as a share of the device's measured copy rate",
     &Result::percentOfCopy},
    {"upload_us", "Upload µs", "Writing the input to the device", &Result::uploadUs},
    {"download_us", "Download µs", "Reading the output from the device", &Result::downloadUs},
    {"reference_us", "CPU ref µs", "The sequential CPU reference", &Result::referenceUs},
    {"status", "Status", "Whether the output matched the CPU reference", &Result::status},
    {"message", "Message", "The cause of a failure, or warnings", &Result::message},
    {"comment", "Comment", "The dispatch's comment", &Result::comment},
    {"device_index", "Device no.", "The device's number on its machine", &Result::deviceIndex},
    {"automatic", "Automatic", "The choices that were left to KernelScope", &Result::automatic},
    {"host_speedup", "× host", "The host baseline's time over this one, if both were run together",
     &Result::hostSpeedup},
    {"source", "Source", "The user's kernel that ran, with a hash of its text", &Result::source},
    {"tuning", "Tuning", "The row's part in a search, or kept where auto ran a kept winner", &Result::tuning},
    {"asked_grid", "Asked grid", "The grid before it was rounded to whole groups", &Result::askedGrid},
    {"flops", "Operations", "The arithmetic operations that any solution must make", &Result::flops},
    {"gflop_per_s", "GFLOP/s", "10^9 operations a second", &Result::gflopPerS},
    {"build_us", "Build µs", "Planning and compiling, or finding the program in a cache", &Result::buildUs},
    {"launches", "Launches", "Commands in one sample", &Result::launches},
    {"empty_launch_us", "Empty launch µs", "A sample of a kernel that does nothing", &Result::emptyLaunchUs},
    {"compute_units", "Units", "The device's compute units", &Result::computeUnits},
    {"device_wave", "Device wave", "The device's own wave size", &Result::deviceWave},
    {"sizes", "Sizes", "A job file's named sizes", &Result::sizes},
    {"identity", "Identity", "A hash of the user's sources, data and settings", &Result::identity},
    {"rounds", "Rounds", "How often the job was measured, each time in a new worker", &Result::rounds},
    {"interval", "Interval", "Whether the interval comes from the spread between samples or between rounds",
     &Result::intervalKind},
    {"gain", "Gain", "The speed-up over the variant before, measured in turns", &Result::gain},
    {"gain_over", "Gain over", "The variant that the gain refers to", &Result::gainOver},
    {"unsteady", "Unsteady", "The ratios for which the machine was too unsteady", &Result::unsteady},
    {"clock_mhz", "Clock MHz", "The GPU's clock after the samples", &Result::clockMhz},
    {"power_w", "Power W", "What the GPU's board drew", &Result::powerW},
    {"energy_mj", "Energy mJ", "The board's energy for one run, if a duration was given", &Result::energyMj},
    {"throttling", "Throttling", "What slowed the GPU's clock, if anything", &Result::throttling},
    {"other_processes", "Other processes", "How many other programs were computing on the GPU",
     &Result::otherProcesses},
    {"run", "Run", "The name of the run that the row belongs to", &Result::runName},
});

template <typename T, typename... Types>
constexpr bool isOneOf = (std::is_same_v<T, Types> || ...);

/// In columns of these types, a later version may write a word that this one does not know. That is no error:
/// the cell is stored in Result::unknownWords, and written back as it was.
template <typename T>
constexpr bool preservesUnknownWords = isOneOf<T, AutomaticChoices, UnsteadyRatios, std::optional<Clock>,
                                               std::optional<TuningRole>, std::optional<IntervalKind>>;

/// A struct of flags is written as the names of those that are set.
template <typename T>
concept Flags = isOneOf<T, AutomaticChoices, UnsteadyRatios>;

/// The overloads of namesOfFlags() pair the name of each flag with its member. The argument only selects the
/// overload.
constexpr auto namesOfFlags(const AutomaticChoices& /*flags*/) {
    return std::array{
        std::pair("variant", &AutomaticChoices::variant), std::pair("grid", &AutomaticChoices::grid),
        std::pair("group", &AutomaticChoices::group), std::pair("wave", &AutomaticChoices::wave),
        std::pair("items", &AutomaticChoices::items)};
}

constexpr auto namesOfFlags(const UnsteadyRatios& /*flags*/) {
    return std::array{std::pair("percent_of_copy", &UnsteadyRatios::percentOfCopy),
                      std::pair("host_speedup", &UnsteadyRatios::hostSpeedup),
                      std::pair("gain", &UnsteadyRatios::gain)};
}

std::string toText(const Flags auto& flags) {
    std::string text;
    for (const auto& [name, flag] : namesOfFlags(flags)) {
        if (!(flags.*flag)) {
            continue;
        }
        if (!text.empty()) {
            text += ' ';
        }
        text += name;
    }
    return text;
}

std::string toText(const ParameterList& parameters) {
    return formatParameters(parameters);
}

std::string toText(const Extent& extent) {
    return formatExtent(extent);
}

template <typename T>
std::string toText(const T& value) {
    if constexpr (std::is_enum_v<T>) {
        return nameOf(value);
    } else if constexpr (std::is_same_v<T, double>) {
        return fmt::format("{:.9g}", value);
    } else {
        return fmt::to_string(value);
    }
}

template <typename T>
std::string toText(const std::optional<T>& value) {
    if (!value) {
        return "";
    }
    return toText(*value);
}

/// The fast path, for a number as KernelScope writes it. Returns false for any other text.
template <typename T>
bool readPlainNumber(std::string_view cell, T& value) {
    const auto [stop, error] = std::from_chars(cell.begin(), cell.end(), value);
    // The first character must be a digit, since std::from_chars() also takes "-1", "inf" and "nan".
    return error == std::errc() && stop == cell.end() && cell.front() >= '0' && cell.front() <= '9';
}

Number parseNonNegative(std::string_view cell) {
    const auto value = parseNumber(cell);
    // The test is negated as a whole, so that NaN is refused too.
    if (!value || !(*value >= 0 && *value <= std::numeric_limits<double>::max())) {
        throw InputError("{} is not a number of 0 or more", excerpt(cell));
    }
    return *value;
}

void fromText(std::string_view cell, std::string& value) {
    value = cell;
}

void fromText(std::string_view cell, ParameterList& value) {
    value = parseParameters(cell);
}

void fromText(std::string_view cell, Extent& value) {
    value = parseExtents(cell).front();
}

void fromText(std::string_view cell, double& value) {
    if (!readPlainNumber(cell, value)) {
        value = static_cast<double>(parseNonNegative(cell));
    }
}

void fromText(std::string_view cell, std::uint64_t& value) {
    if (readPlainNumber(cell, value)) {
        return;
    }
    const Number number = parseNonNegative(cell);
    if (number != std::floor(number) || number >= 0x1p64L) {
        throw InputError("{} is not a whole number below 2^64", excerpt(cell));
    }
    value = static_cast<std::uint64_t>(number);
}

void fromText(std::string_view cell, bool& value) {
    const std::string text = lowerCase(trimmed(cell));
    value = text == "true" || text == "1";
    if (!value && text != "false" && text != "0") {
        throw InputError("{} is neither true nor false", excerpt(cell));
    }
}

template <typename Enum>
    requires std::is_enum_v<Enum>
void fromText(std::string_view cell, Enum& value) {
    value = parseEnum<Enum>(cell);
}

template <typename T>
void fromText(std::string_view cell, std::optional<T>& value) {
    value.reset();
    if (!trimmed(cell).empty()) {
        fromText(cell, value.emplace());
    }
}

/// The overloads of readKnownWords() parse the types of preservesUnknownWords, and ignore unknown words.
void readKnownWords(std::string_view words, Flags auto& flags) {
    for (const auto& [name, flag] : namesOfFlags(flags)) {
        flags.*flag = words.find(name) != std::string_view::npos;
    }
}

template <typename Enum>
void readKnownWords(std::string_view word, std::optional<Enum>& value) {
    value = findEnum<Enum>(word);
}

/// A role that this version does not know still marks the row as part of a search.
void readKnownWords(std::string_view word, std::optional<TuningRole>& role) {
    if (word.empty()) {
        role.reset();
    } else {
        role = findEnum<TuningRole>(word).value_or(TuningRole::Candidate);
    }
}

/// Whether the column holds one of the ratios for which the machine was too unsteady in this row.
bool isUnsteadyRatio(const Column::Member& member, const Result& row) {
    return (member == Column::Member(&Result::percentOfCopy) && row.unsteady.percentOfCopy) ||
           (member == Column::Member(&Result::hostSpeedup) && row.unsteady.hostSpeedup) ||
           (member == Column::Member(&Result::gain) && row.unsteady.gain);
}

} // namespace

// `member` is a variant of pointers to members of Result. In the functions below, std::visit() calls a lambda
// with the pointer that it holds, so T is the type of the column's values, and `row.*field` is a row's value.

bool Column::isText() const {
    return std::visit(
        []<typename T>(T Result::*) {
            return isOneOf<T, std::string, ParameterList, std::optional<Extent>> || preservesUnknownWords<T>;
        },
        member);
}

bool Column::isLess(const Result& left, const Result& right) const {
    return std::visit(
        [&]<typename T>(T Result::* field) {
            if constexpr (preservesUnknownWords<T> || std::is_same_v<T, std::optional<Extent>>) {
                // These types are sorted by their text.
                return text(left) < text(right);
            } else {
                return left.*field < right.*field;
            }
        },
        member);
}

bool Column::isNumeric() const {
    return std::holds_alternative<std::uint64_t Result::*>(member) ||
           std::holds_alternative<Result::Count Result::*>(member) ||
           std::holds_alternative<Result::Real Result::*>(member);
}

std::optional<double> Column::number(const Result& row) const {
    return std::visit(
        [&]<typename T>(T Result::* field) -> std::optional<double> {
            if constexpr (std::is_same_v<T, std::uint64_t>) {
                return static_cast<double>(row.*field);
            } else if constexpr (std::is_same_v<T, Result::Count> || std::is_same_v<T, Result::Real>) {
                if (const T& value = row.*field) {
                    return static_cast<double>(*value);
                }
                return std::nullopt;
            } else {
                return std::nullopt;
            }
        },
        member);
}

std::string Column::text(const Result& row) const {
    // A cell that parse() did not fully understand is written back as it was.
    const auto unknown = std::ranges::find(row.unknownWords, name, &Parameter::name);
    if (unknown != row.unknownWords.end()) {
        return unknown->value;
    }
    return std::visit([&](auto field) { return toText(row.*field); }, member);
}

std::string Column::display(const Result& row) const {
    if (member == Member(&Result::size)) {
        return formatCount(row.size);
    }
    if (const auto value = number(row); value && std::holds_alternative<Result::Real Result::*>(member)) {
        std::string prefix;
        if (isUnsteadyRatio(member, row)) {
            prefix = unsteadyMark;
        }
        if (member == Member(&Result::percentOfCopy)) {
            return prefix + fmt::format("{:.1f}", *value);
        }
        return prefix + formatRounded(*value);
    }
    std::string shown = text(row);
    // Line ends and other control characters become spaces.
    std::ranges::replace_if(shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return shown;
}

void Column::parse(std::string_view cell, Result& row) const {
    std::visit(
        [&]<typename T>(T Result::* field) {
            if constexpr (preservesUnknownWords<T>) {
                const std::string words = lowerCase(trimmed(cell));
                readKnownWords(words, row.*field);
                // If writing the value back gives another text, the cell held something that this version
                // does not know.
                if (toText(row.*field) != words) {
                    row.unknownWords.push_back({name, std::string(cell)});
                }
            } else {
                inContext(name, [&] { fromText(cell, row.*field); });
            }
        },
        member);
    // isFromJobFile has no column, and follows from the case's name.
    if (member == Member(&Result::caseName)) {
        row.isFromJobFile = hasJobEnding(cell);
    }
}

std::span<const Column> resultColumns() {
    return allColumns;
}

const Column* findColumn(std::string_view name) {
    static const auto byName = [] {
        std::unordered_map<std::string_view, const Column*> map;
        for (const Column& each : allColumns) {
            map[each.name] = &each;
        }
        return map;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
}

const Column& column(std::string_view name) {
    const Column* found = findColumn(name);
    if (found == nullptr) {
        throw std::logic_error(fmt::format("there is no column {}", name));
    }
    return *found;
}

void parseResultCell(std::string_view cell, Result::Count& value) {
    fromText(cell, value);
}

void parseResultCell(std::string_view cell, Result::Real& value) {
    fromText(cell, value);
}

} // namespace kernelscope
