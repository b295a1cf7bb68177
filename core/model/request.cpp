#include "model/request.hpp"

#include <map>

namespace kernelscope {
namespace {

std::vector<std::uint64_t> sortedAddresses(const MemoryRequest& request) {
    std::vector<std::uint64_t> addresses;
    addresses.reserve(request.lanes.size());
    for (const MemoryRequest::Lane& lane : request.lanes) {
        addresses.push_back(lane.address);
    }
    std::ranges::sort(addresses);
    return addresses;
}

} // namespace

std::vector<std::uint64_t> MemoryRequest::pieces(std::uint64_t pieceBytes) const {
    std::vector<std::uint64_t> touched;
    for (const std::uint64_t address : sortedAddresses(*this)) {
        std::uint64_t first = address / pieceBytes;
        const std::uint64_t last = (address + width - 1) / pieceBytes;
        if (!touched.empty()) {
            first = std::max(first, touched.back() + 1); // Skip the pieces of earlier lanes.
        }
        for (std::uint64_t piece = first; piece <= last; ++piece) {
            touched.push_back(piece);
        }
    }
    return touched;
}

std::uint64_t MemoryRequest::distinctBytes() const {
    std::uint64_t bytes = 0;
    std::uint64_t covered = 0; // The end of the bytes that are counted so far.
    for (const std::uint64_t address : sortedAddresses(*this)) {
        // Count only the part of this lane's bytes that earlier lanes have not covered.
        bytes += address + width - std::max(address, covered);
        covered = address + width;
    }
    return bytes;
}

std::uint64_t MemoryRequest::transactions() const {
    if (space == MemorySpace::Global) {
        return pieces(sectorBytes).size();
    }
    // A request to local memory takes as many passes as its busiest bank has words to serve. Lanes that want
    // the same word get it in the same pass, so each word counts once.
    std::array<std::uint64_t, bankCount> wordsInBank{};
    for (const std::uint64_t word : pieces(bankBytes)) {
        ++wordsInBank.at(word % bankCount);
    }
    return std::ranges::max(wordsInBank);
}

std::uint64_t MemoryRequest::idealTransactions() const {
    if (space == MemorySpace::Global) {
        return divideRoundingUp(distinctBytes(), sectorBytes);
    }
    // At best, one pass serves a word from every bank.
    return divideRoundingUp(distinctBytes(), bankCount * bankBytes);
}

std::uint64_t MemoryRequest::mostLanesAtOneAddress() const {
    const std::vector<std::uint64_t> addresses = sortedAddresses(*this);
    std::uint64_t largest = 0;
    std::size_t first = 0; // The start of the current run of equal addresses.
    for (std::size_t index = 0; index < addresses.size(); ++index) {
        if (addresses[index] != addresses[first]) {
            first = index;
        }
        largest = std::max<std::uint64_t>(largest, index - first + 1);
    }
    return largest;
}

std::optional<std::int64_t> MemoryRequest::stride() const {
    std::map<std::int64_t, std::size_t> counts; // How often each stride has occurred.
    for (std::size_t index = 1; index < lanes.size(); ++index) {
        // Lanes that take no part are missing from the list, so neighbours in it may be several lanes apart.
        const auto bytesApart = static_cast<std::int64_t>(lanes[index].address - lanes[index - 1].address);
        const auto lanesApart = static_cast<std::int64_t>(lanes[index].number - lanes[index - 1].number);
        if (lanesApart <= 0 || bytesApart % lanesApart != 0) {
            continue;
        }
        const std::int64_t perLane = bytesApart / lanesApart;
        ++counts[perLane];
        if (2 * counts[perLane] >= lanes.size()) {
            return perLane;
        }
    }
    return std::nullopt;
}

} // namespace kernelscope
