// Reads the tables of ncu, the command line of Nsight Compute. Its source page has the counters of each
// machine instruction, which are summed up by source line. Its raw page has the counters of each launch as a
// whole.

#include "inspect/counters/ncu_tables.hpp"

#include <cmath>
#include <set>

namespace kernelscope {
namespace {

constexpr double lanesOfWarp = 32;

/// The counters of the bytes that are read from the card's memory and written to it.
struct TrafficMetrics {
    const char* read;
    const char* written;
};

constexpr TrafficMetrics usualTraffic{"dram__bytes_read.sum", "dram__bytes_write.sum"};
/// RTX 50 cards, whose compute capability is 12, have only these.
constexpr TrafficMetrics rtx50Traffic{"dram__bytes_op_read.sum", "dram__bytes_op_write.sum"};

/// ncu quotes every cell, but does not double the quotes within one, so this is not quite CSV.
std::vector<std::string> cellsOfNcuRow(std::string_view row) {
    constexpr std::string_view border = R"(",")";
    row = trimmed(row);
    if (row.size() < 2 || !row.starts_with('"')) {
        return {};
    }
    row = row.substr(1, row.size() - 2);
    std::vector<std::string> cells;
    std::size_t start = 0;
    while (start <= row.size()) {
        const std::size_t end = std::min(row.find(border, start), row.size());
        cells.emplace_back(row.substr(start, end - start));
        start = end + border.size();
    }
    return cells;
}

/// The numbers in a row of one of ncu's tables, by the names of their columns.
struct NcuRow {
    const std::vector<std::string>& header;
    const std::vector<std::string>& cells;

    /// 0 if the cell is empty or there is no such column. A page has only the columns that its kernel needs.
    [[nodiscard]] double valueOrZero(std::string_view column) const {
        const auto index = static_cast<std::size_t>(std::ranges::find(header, column) - header.begin());
        if (index >= std::min(header.size(), cells.size())) {
            return 0;
        }
        std::string digits = cells[index];
        std::erase(digits, ',');
        const Number value = parseNumber(digits).value_or(0);
        // A value that is negative, not a number, or too large for a 64-bit counter counts as 0.
        if (value > 0 && value < 1e19) {
            return static_cast<double>(value);
        }
        return 0;
    }

    [[nodiscard]] bool has(std::string_view column) const { return std::ranges::count(header, column) > 0; }

    /// Throws Unsupported if there is no such column.
    [[nodiscard]] double operator[](std::string_view column) const {
        if (!has(column)) {
            throw Unsupported("this version of Nsight Compute gives no column \"{}\"", column);
        }
        return valueOrZero(column);
    }
};

/// One instruction of the GPU's machine code. It may have a predicate: a condition that turns it off for some
/// lanes, which the compiler uses in place of a short branch.
struct MachineInstruction {
    double executed = 0;       ///< How often a wave ran it.
    double lanes = 0;          ///< The active lanes, summed over those waves.
    bool isPredicated = false; ///< A predicate turned some of those waves' lanes off.
    bool isBarrier = false;
    std::optional<AccessCost> access;
};

/// From "@!P1  LDS R5, [R3]", returns "LDS".
std::string opcodeOf(std::string_view instruction) {
    instruction = trimmed(instruction);
    if (instruction.starts_with('@')) {
        instruction = trimmed(instruction.substr(std::min(instruction.find(' '), instruction.size())));
    }
    return std::string(instruction.substr(0, instruction.find_first_of(" .")));
}

/// Empty unless the instruction has accessed global or local memory. A request is one wave's access, and the
/// ideal is the fewest transactions that could have carried the same bytes.
std::optional<AccessCost> accessOf(const NcuRow& row, const std::string& opcode,
                                   const MachineInstruction& instruction) {
    AccessCost access{.lanes = instruction.lanes};
    // The opcodes start with LD for a load, ST for a store, and ATOM or RED for an atomic.
    if (opcode.starts_with("ST")) {
        access.operation = MemoryOperation::Store;
    } else if (opcode.starts_with("ATOM") || opcode.starts_with("RED")) {
        access.operation = MemoryOperation::Atomic;
    } else if (!opcode.starts_with("LD")) {
        return std::nullopt;
    }
    // A transaction is a sector in global memory, and a pass through the banks (a wavefront) in local memory,
    // which CUDA calls shared.
    std::string column = "L2 Theoretical Sectors Global";
    access.space = MemorySpace::Global;
    const bool isGlobal = row.valueOrZero(column) > 0;
    if (!isGlobal) {
        column = "L1 Wavefronts Shared";
        access.space = MemorySpace::Local;
    }
    access.transactions = row.valueOrZero(column);
    access.ideal = row.valueOrZero(column + " Ideal");
    // A wave counts as executing an instruction even if a predicate turns all its lanes off, so `executed`
    // may exceed the requests. A real request has at least one transaction, and in global memory at least one
    // look-up in the cache, so those two counts limit the requests.
    const double lookUps = row.valueOrZero("L1 Tag Requests Global");
    access.requests = std::min(instruction.executed, access.ideal);
    if (lookUps > 0) {
        access.requests = std::min(access.requests, lookUps);
    }
    if (access.requests < 1 || access.transactions < 1) {
        return std::nullopt;
    }
    // The column is in bits.
    const double width = std::clamp(row.valueOrZero("Access Size") / 8, 1.0, real(sectorBytes));
    if (access.operation == MemoryOperation::Atomic && isGlobal) {
        // The counters do not show lanes that meet at one address. This lower bound comes from the bytes that
        // the lanes ask for, over the bytes of the sectors that hold them.
        access.collidingLaneSum =
            access.requests * std::max(1.0, access.lanes * width / (access.ideal * real(sectorBytes)));
    }
    // The copies of an unrolled access cannot be told from other accesses on the line. So all that have the
    // same width and the same ratio of transactions to the ideal count as one site. The width goes into the
    // site's thousands, and the rounded ratio into its last three digits.
    access.site = static_cast<std::uint64_t>((width * 1000) +
                                             std::round(std::min(access.transactions / access.ideal, 999.0)));
    return access;
}

/// Sums up the machine instructions of one line.
class LineSum {
public:
    /// Takes the row of one instruction. A stall is a sample of the profiler, counted by what the wave waited
    /// for.
    void add(const NcuRow& row) {
        constexpr std::size_t instructionCell = 3;
        const std::string opcode = opcodeOf(row.cells[instructionCell]);
        MachineInstruction instruction{row["Instructions Executed"],
                                       row["Predicated-On Thread Instructions Executed"]};
        instruction.isPredicated = instruction.lanes < row["Thread Instructions Executed"];
        instruction.isBarrier = opcode == "BAR";
        instruction.access = accessOf(row, opcode, instruction);
        instructions_.push_back(instruction);
        for (const std::string& column : row.header) {
            // A column such as "stall_long_sb" has the samples for one reason. Its variant with a remark in
            // brackets is left out.
            if (column.starts_with("stall_") && !column.ends_with(')') && row[column] > 0) {
                stalls_.push_back({column.substr(std::string_view("stall_").size()), row[column]});
            }
        }
    }

    /// `packedInstructions` is what would be left of `instructions` if the working lanes were packed into the
    /// fewest waves. A predicated instruction that is no access adds the same to both, and so shows no waste.
    [[nodiscard]] LineCost cost(const SourceLine& place) const {
        LineCost line{.place = place, .stalls = stalls_};
        const double busyShare = shareOfBusyWaves();
        // A wave counts as executing a predicated instruction even if all its lanes are off. Such waves are
        // left out of `instructions`: exactly for an access, and by an estimate for the rest.
        for (const MachineInstruction& each : instructions_) {
            const double packedWaves = each.lanes / lanesOfWarp; // waves, if all their lanes were active
            if (each.access) {
                line.instructions += each.access->requests;
                line.packedInstructions += packedWaves;
                line.accesses.push_back(*each.access);
            } else if (each.isPredicated) {
                const double busyWaves = std::max(packedWaves, each.executed * busyShare);
                line.instructions += busyWaves;
                line.packedInstructions += busyWaves;
            } else {
                line.instructions += each.executed;
                line.packedInstructions += packedWaves;
            }
            line.laneInstructions += each.lanes;
            if (each.isBarrier) {
                line.barriers += each.executed;
            }
        }
        return line;
    }

private:
    /// Of the waves that run the line's predicated instructions, the share that has an active lane. The
    /// counters show that only for accesses, so the other instructions are taken to be like them.
    [[nodiscard]] double shareOfBusyWaves() const {
        double executed = 0;
        double requests = 0;
        for (const MachineInstruction& each : instructions_) {
            if (each.isPredicated && each.access) {
                executed += each.executed;
                requests += each.access->requests;
            }
        }
        if (executed > 0) {
            return requests / executed;
        }
        return 1;
    }

    std::vector<MachineInstruction> instructions_;
    std::vector<Stall> stalls_;
};

/// The page has a section for each file of each launch. In it, each line of source is followed by its
/// instructions.
class SourcePageReader {
public:
    /// Takes one row: a heading, a line of source (with its number in the first cell), or an instruction
    /// (with its address in the third).
    void read(const std::vector<std::string>& cells) {
        if (cells[0] == "File Path") {
            endLine();
            place_ = {cells[1]};
        } else if (cells[0] == "Function Name") {
            startSection(cells[1]);
        } else if (cells[0] == "Line No") {
            header_ = cells;
        } else if (!cells[0].empty()) {
            endLine();
            place_.line = std::strtoull(cells[0].c_str(), nullptr, 10);
        } else if (cells.size() > 3 && cells[2].starts_with("0x") && !addresses_.contains(cells[2])) {
            addresses_.insert(cells[2]); // An instruction counts once, however often it is listed.
            line_.add({header_, cells});
        }
    }

    /// Adds the instructions that have been read since the last call to the launch, as one line.
    void endLine() {
        LineCost line = line_.cost(place_);
        line_ = {};
        if (!launches.empty() && line.instructions > 0 && place_.line > 0) {
            launches.back().lines.push_back(std::move(line));
        }
    }

    std::vector<LaunchLines> launches;

private:
    /// The page does not mark where a launch starts. A new one has another kernel, or repeats a file.
    void startSection(const std::string& kernel) {
        if (launches.empty() || launches.back().kernel != kernel || files_.contains(place_.file)) {
            launches.push_back({kernel});
            files_.clear();
            addresses_.clear();
        }
        files_.insert(place_.file);
    }

    std::vector<std::string> header_;
    std::set<std::string> files_;     ///< The files that the current launch has had a section for.
    std::set<std::string> addresses_; ///< Of the instructions that the current launch has counted.
    SourceLine place_;
    LineSum line_;
};

/// Names what prevents a compute unit from holding as many waves as it could. Empty if nothing does.
std::string occupancyLimitOf(const NcuRow& row) {
    if (row["sm__maximum_warps_per_active_cycle_pct"] >= 100) {
        return {};
    }
    // Each column says how many groups one resource allows on a compute unit, so the lowest is the limit.
    const std::array limits{std::pair(row["launch__occupancy_limit_warps"], "the size of its groups"),
                            std::pair(row["launch__occupancy_limit_blocks"], "its small groups"),
                            std::pair(row["launch__occupancy_limit_registers"], "registers"),
                            std::pair(row["launch__occupancy_limit_shared_mem"], "local memory")};
    return std::ranges::min(limits, {}, [](const auto& limit) { return limit.first; }).second;
}

} // namespace

std::vector<LaunchLines> readNcuSourcePage(std::string_view text) {
    SourcePageReader reader;
    for (const std::string& row : split(text, '\n')) {
        if (const std::vector<std::string> cells = cellsOfNcuRow(row); cells.size() > 1) {
            reader.read(cells);
        }
    }
    reader.endLine();
    return reader.launches;
}

std::string ncuMetricsFor(std::uint64_t nvidiaMajor) {
    const TrafficMetrics& traffic = nvidiaMajor >= 12 ? rtx50Traffic : usualTraffic;
    return fmt::format("gpu__time_duration.sum,{},{},l1tex__t_sector_hit_rate.pct,lts__t_sector_hit_rate.pct",
                       traffic.read, traffic.written);
}

std::vector<LaunchCounters> readNcuRawPage(std::string_view text) {
    std::vector<std::string> header;
    std::vector<LaunchCounters> launches;
    for (const std::string& line : split(text, '\n')) {
        const std::vector<std::string> cells = cellsOfNcuRow(line);
        if (header.empty()) {
            header = cells;
        } else if (!cells.empty() && !cells[0].empty()) { // The row of units has no ID.
            const NcuRow row{header, cells};
            const TrafficMetrics& traffic = row.has(rtx50Traffic.read) ? rtx50Traffic : usualTraffic;
            // The base unit of a time is the nanosecond.
            launches.push_back({.timeUs = row["gpu__time_duration.sum"] / 1000,
                                .occupancyPercent = row["sm__warps_active.avg.pct_of_peak_sustained_active"],
                                .possibleOccupancyPercent = row["sm__maximum_warps_per_active_cycle_pct"],
                                .occupancyLimit = occupancyLimitOf(row),
                                .registers = row["launch__registers_per_thread"],
                                .readBytes = row[traffic.read],
                                .writtenBytes = row[traffic.written],
                                .l1HitPercent = row["l1tex__t_sector_hit_rate.pct"],
                                .l2HitPercent = row["lts__t_sector_hit_rate.pct"]});
        }
    }
    return launches;
}

} // namespace kernelscope
