#pragma once

#include "model/line_costs.hpp"

namespace kernelscope {

/// One request as columns of cells, and the column that each lane goes to. A column is a sector with its
/// words, a bank with a word for each pass, or an address with the atomics that queue for it.
struct RequestDiagram {
    enum class Cell : std::uint8_t { Used, Wasted };

    struct Column {
        std::vector<Cell> cells; ///< From the top.
        bool followsGap = false; ///< Memory that was not touched lies before it.
    };

    std::vector<std::optional<std::size_t>> columnOfLane; ///< Empty for a lane that takes no part.
    std::vector<Column> columns;
    std::string columnsAre; ///< "sectors"
    std::string usedIs;     ///< The legend of a used cell: "4 bytes, used".
    std::string wastedIs;   ///< The legend of a wasted cell: "moved for nothing".
    std::string summary;    ///< "32 sectors where 4 would do"
};

/// Draws the access's example request.
RequestDiagram diagramOf(const AccessCost& access, std::uint64_t wave);

/// The access of the line that wastes most, or else costs most. Null if it has none.
const AccessCost* worstAccessOf(const LineCost& line);

} // namespace kernelscope
