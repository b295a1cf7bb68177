#pragma once

#include "model/line_costs.hpp"

namespace kernelscope {

/// The data for a picture of one memory request: columns of cells, and the column that each lane goes to. In
/// global memory a column is a sector, with a cell for each word. In local memory it is a bank, with a cell
/// for each pass. For atomics whose lanes meet it is an address, with a cell for each lane that queues there.
struct RequestDiagram {
    enum class Cell : std::uint8_t { Used, Wasted };

    struct Column {
        std::vector<Cell> cells; ///< From the top.
        bool followsGap = false; ///< Memory that was not touched lies before it.
    };

    std::vector<std::optional<std::size_t>> columnOfLane; ///< Empty for a lane that takes no part.
    std::vector<Column> columns;
    std::string columnsAre; ///< The legend of the columns: "sectors".
    std::string usedIs;     ///< The legend of a used cell: "4 bytes, used".
    std::string wastedIs;   ///< The legend of a wasted cell: "moved for nothing".
    std::string summary;    ///< "32 sectors where 4 would do"
};

/// The diagram of the access's example, which is its most wasteful request. A request is one execution of the
/// access by a wave, and `wave` is the number of lanes in a wave.
RequestDiagram diagramOf(const AccessCost& access, std::uint64_t wave);

/// The access of the line that wastes most, or else costs most. Null if it has none.
const AccessCost* worstAccessOf(const LineCost& line);

} // namespace kernelscope
