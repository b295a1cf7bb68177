#include "result_printer.hpp"

#include "analysis/ladder.hpp"
#include "formats/result_columns.hpp"
#include "workers/campaign.hpp"

namespace kernelscope {
namespace {

/// Half the width of the median's confidence interval, as a percentage of the median.
std::string spreadText(const Result& row) {
    if (!row.ciLowUs || !row.ciHighUs || !row.medianUs || *row.medianUs <= 0) {
        return "";
    }
    constexpr double halfInPercent = 50;
    return fmt::format("{:.1f}", halfInPercent * (*row.ciHighUs - *row.ciLowUs) / *row.medianUs);
}

/// Whether the two jobs solve one problem with different variants, as neighbouring steps of a ladder do. An
/// automatic job counts as a variant of its own: it holds the usual variant's name, but may run another.
bool climbsLadder(const Job& one, const Job& next) {
    if (!one.isBuiltIn()) {
        return false;
    }
    const BuiltInWorkload& lower = one.builtIn();
    const BuiltInWorkload& upper = next.builtIn();
    const bool variantsDiffer =
        lower.variant != upper.variant || lower.variantIsAutomatic != upper.variantIsAutomatic;
    return lower.problem == upper.problem && variantsDiffer;
}

/// The position of the batch whose jobs decide the columns. Jobs of the host baseline have no variant or
/// dispatch, so its batch is taken only if there is no other device.
std::size_t positionOfTypicalBatch(std::span<const Batch> batches) {
    for (std::size_t position = 0; position < batches.size(); ++position) {
        if (!batches[position].device.isHost) {
            return position;
        }
    }
    return 0;
}

} // namespace

std::vector<ResultPrinter::Field> ResultPrinter::fieldsFor(std::span<const Batch> batches,
                                                           Layout layout) const {
    const auto isHost = [](const Batch& batch) { return batch.device.isHost; };
    const auto isNvidia = [](const Batch& batch) { return batch.device.isNvidia(); };
    const std::vector<Job>& jobs = batches[positionOfTypicalBatch(batches)].jobs;
    const Job& job = jobs.at(0);
    // The first job's row, before it has run, shows which settings were given and which are automatic.
    const Result first = Result::of(job, {});
    std::vector<Field> fields;
    // Adds one of resultColumns() by its name. `width` reserves room for values that are not known yet.
    const auto add = [&](const char* name, std::size_t width = 0) {
        const Column& source = column(name);
        fields.push_back({{source.title, source.isNumeric(), width},
                          [&source](const Result& row) { return source.display(row); }});
    };
    if (mixesMachines_) {
        add("host");
        add("device");
    }
    add("case");
    add("variant");
    add("type");
    add("size");
    if (!first.otherSizes().empty()) {
        add("sizes");
    }
    if (!job.isBuiltIn() && !first.parameters.empty()) {
        add("parameters");
    }
    if (job.isBuiltIn() && job.builtIn().source) {
        add("source");
    }
    // A built-in case's grid and wave are shown only if the user gave them, and its grid also in a tuning.
    if (!first.automatic.grid || !job.isBuiltIn() || layout == Layout::Tuning) {
        fields.push_back({{.title = "Grid", .alignsRight = true, .width = 9},
                          [](const Result& row) { return formatExtent(row.grid()); }});
    }
    fields.push_back({{.title = "Group", .alignsRight = true, .width = 5},
                      [](const Result& row) { return formatExtent(row.group()); }});
    if (!first.automatic.wave) {
        add("wave");
    }
    if (job.isBuiltIn()) {
        add("items");
    }
    // With --duration, a job runs for a given time, so its number of samples is a result.
    if (job.method.durationSeconds) {
        add("samples");
    }
    add("median_us");
    fields.push_back({{.title = "± %", .alignsRight = true, .width = 4}, spreadText});
    if (layout == Layout::Run && job.isBuiltIn()) {
        add("reference_us");
    }
    add("gb_per_s", /*width=*/8);
    // A job file's n may not be an element count, so it gets no rate in elements per second.
    if (job.isBuiltIn()) {
        add("gelem_per_s", /*width=*/8);
    } else if (job.user().program->statesFlops) {
        add("gflop_per_s", /*width=*/8);
    }
    add("percent_of_copy");
    if (job.method.durationSeconds && layout == Layout::Run && std::ranges::any_of(batches, isNvidia)) {
        add("energy_mj");
    }
    if (batches.size() > 1 && std::ranges::any_of(batches, isHost)) {
        add("host_speedup", /*width=*/7);
    }
    if (layout == Layout::Tuning) {
        add("tuning", /*width=*/9);
    } else if (std::ranges::adjacent_find(jobs, climbsLadder) != jobs.end()) {
        fields.push_back({{.title = "Gain", .alignsRight = true, .width = 7},
                          [this](const Result& row) { return gainText(row); }});
    }
    add("status");
    return fields;
}

std::string ResultPrinter::gainText(const Result& row) const {
    const auto below = std::ranges::find_if(
        sameProblem_, [&](const Result& each) { return areStepsOfOneLadder(each, row); });
    if (below == sameProblem_.end()) {
        return "";
    }
    const auto gain = gainOver(*below, row);
    if (!gain) {
        return "";
    }
    return gain->text();
}

TextTable ResultPrinter::tableFor(const std::vector<Field>& fields) {
    std::vector<TextTable::Heading> headings;
    for (const Field& field : fields) {
        headings.push_back(field.heading);
    }
    return TextTable(headings);
}

ResultPrinter::ResultPrinter(std::span<const Batch> batches, Layout layout)
    : mixesMachines_(machinesOf(batches).size() > 1), fields_(fieldsFor(batches, layout)),
      table_(tableFor(fields_)) {
    // Rows are printed as they arrive, so widen the columns now for what the jobs already tell.
    for (const Batch& batch : batches) {
        for (const Job& job : batch.jobs) {
            table_.makeRoomFor(cellsOf(Result::of(job, batch.device)));
        }
    }
}

std::vector<std::string> ResultPrinter::cellsOf(const Result& row) const {
    std::vector<std::string> cells;
    for (const Field& field : fields_) {
        cells.push_back(field.text(row));
    }
    return cells;
}

void ResultPrinter::printHeadingFor(const Result& row) const {
    if (previous_) {
        fmt::print("\n");
    }
    std::string heading = printable(row.device);
    std::optional<double> copyRate = row.copyRate();
    if (row.run) {
        // `run` holds what was measured once for this device, for all the rows of the run.
        copyRate = row.run->rates.copyGbPerS;
    }
    if (copyRate) {
        heading += fmt::format(", which copies {} GB/s", formatRounded(*copyRate));
    }
    fmt::print("{}\n", heading);
    if (!row.comment.empty()) {
        fmt::print("{}\n", printable(row.comment));
    }
    fmt::print("{}", table_.header());
}

void ResultPrinter::print(const Result& row) {
    const std::vector<std::string> cells = cellsOf(row);
    table_.makeRoomFor(cells);
    if (mixesMachines_) {
        if (!previous_) {
            fmt::print("{}", table_.header());
        }
    } else if (!previous_ || previous_->deviceIndex != row.deviceIndex) {
        printHeadingFor(row);
        previous_.reset(); // A message is repeated under the new heading.
    }
    fmt::print("{}", table_.line(cells));
    if (!row.message.empty() && (!previous_ || previous_->message != row.message)) {
        fmt::print("    {}\n", fmt::join(split(printable(row.message), '\n'), "\n    "));
    }
    std::fflush(stdout);
    previous_ = row;
    // Rows of this machine's earlier problems can no longer be a step below a later row.
    std::erase_if(sameProblem_, [&](const Result& each) {
        return each.host == row.host && (each.size != row.size || each.caseName != row.caseName);
    });
    if (isMeasured(row.status)) {
        sameProblem_.insert(sameProblem_.begin(), row);
    }
}

} // namespace kernelscope
