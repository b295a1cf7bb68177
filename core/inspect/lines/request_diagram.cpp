#include "inspect/lines/request_diagram.hpp"

#include "inspect/lines/line_weights.hpp"

namespace kernelscope {
namespace {

using Cell = RequestDiagram::Cell;

std::size_t positionIn(const std::vector<std::uint64_t>& sorted, std::uint64_t value) {
    return static_cast<std::size_t>(std::ranges::lower_bound(sorted, value) - sorted.begin());
}

/// "32 sectors where 4 would do". `one` and `many` are the singular and the plural of a transaction.
std::string describeAgainstIdeal(const MemoryRequest& request, const char* one, const char* many) {
    const std::uint64_t count = request.transactions();
    if (count > request.idealTransactions()) {
        return fmt::format("{} where {} would do", counted(count, one, many), request.idealTransactions());
    }
    return counted(count, one, many) + ", the fewest possible";
}

// Each of the next three functions fills in the diagram for one kind of request.
void addSectors(const MemoryRequest& request, RequestDiagram& diagram) {
    // A word is four bytes, the width of a bank, in global memory too.
    constexpr std::uint64_t wordsInSector = sectorBytes / bankBytes;
    // pieces() gives the indexes of the aligned pieces of that size that the lanes touch, sorted, each once.
    const std::vector<std::uint64_t> sectors = request.pieces(sectorBytes);
    // Every sector starts as wasted, and the words that the lanes touch are then marked as used.
    for (std::size_t index = 0; index < sectors.size(); ++index) {
        const bool followsGap = index > 0 && sectors[index] > sectors[index - 1] + 1;
        diagram.columns.push_back({std::vector(wordsInSector, Cell::Wasted), followsGap});
    }
    for (const std::uint64_t word : request.pieces(bankBytes)) {
        diagram.columns[positionIn(sectors, word / wordsInSector)].cells[word % wordsInSector] = Cell::Used;
    }
    for (const auto& [lane, address] : request.lanes) {
        diagram.columnOfLane.at(lane) = positionIn(sectors, address / sectorBytes);
    }
    diagram.columnsAre = "sectors";
    diagram.usedIs = "4 bytes, used";
    diagram.wastedIs = "moved for nothing";
    diagram.summary = describeAgainstIdeal(request, "sector of 32 bytes", "sectors of 32 bytes");
}

void addBanks(const MemoryRequest& request, RequestDiagram& diagram) {
    diagram.columns.resize(bankCount);
    const std::uint64_t ideal = request.idealTransactions();
    for (const std::uint64_t word : request.pieces(bankBytes)) {
        // Each word takes one pass of its bank. The passes beyond the fewest that the request needs are
        // wasted.
        std::vector<Cell>& cells = diagram.columns[word % bankCount].cells;
        cells.push_back(cells.size() < ideal ? Cell::Used : Cell::Wasted);
    }
    for (const auto& [lane, address] : request.lanes) {
        diagram.columnOfLane.at(lane) = address / bankBytes % bankCount;
    }
    diagram.columnsAre = "banks";
    diagram.usedIs = "served at once";
    diagram.wastedIs = "waits for another pass";
    diagram.summary = describeAgainstIdeal(request, "pass over the banks", "passes over the banks");
}

void addQueues(const MemoryRequest& request, RequestDiagram& diagram) {
    // With a width of one byte, the pieces are the distinct addresses.
    const MemoryRequest starts{request.space, 1, request.lanes};
    const std::vector<std::uint64_t> addresses = starts.pieces(1);
    diagram.columns.resize(addresses.size());
    for (const auto& [lane, address] : request.lanes) {
        diagram.columnOfLane.at(lane) = positionIn(addresses, address);
        std::vector<Cell>& cells = diagram.columns[positionIn(addresses, address)].cells;
        cells.push_back(cells.empty() ? Cell::Used : Cell::Wasted);
    }
    diagram.columnsAre = "addresses";
    diagram.usedIs = "goes first";
    diagram.wastedIs = "waits its turn";
    diagram.summary = fmt::format("{} lanes meet at one address", request.mostLanesAtOneAddress());
}

} // namespace

RequestDiagram diagramOf(const AccessCost& access, std::uint64_t wave) {
    RequestDiagram diagram;
    diagram.columnOfLane.resize(wave);
    if (access.operation == MemoryOperation::Atomic && access.example.mostLanesAtOneAddress() > 1) {
        addQueues(access.example, diagram);
    } else if (access.space == MemorySpace::Global) {
        addSectors(access.example, diagram);
    } else {
        addBanks(access.example, diagram);
    }
    return diagram;
}

const AccessCost* worstAccessOf(const LineCost& line) {
    const auto worst = std::ranges::max_element(line.accesses, {}, rankOf);
    if (worst == line.accesses.end()) {
        return nullptr;
    }
    return &*worst;
}

} // namespace kernelscope
