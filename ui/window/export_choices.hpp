#pragma once

#include "models/results_model.hpp"
#include "models/shown_results.hpp"
#include "style/dialogs.hpp"

namespace kernelscope {

/// One of the things that the dialog for exporting offers.
struct ExportChoice {
    enum class Content : std::uint8_t { Rows, Devices, Portraits };

    SaveChoice offer;
    Content content = Content::Rows;
    /// What goes into a results file. A name that ends in .json gives such a file whatever the content is.
    std::vector<std::size_t> rows;
    ShownRows::Summaries summaries;
};

/// The choices for a CSV file, with what is shown first, and then those for JSON. With `prefersJson`, all the
/// results as JSON come first. Without `shown`, only all the results are offered.
std::vector<ExportChoice> exportChoicesOf(const ResultsModel& results, const ShownResults* shown,
                                          bool prefersJson);

} // namespace kernelscope
