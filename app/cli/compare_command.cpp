#include "analysis/changes.hpp"
#include "commands.hpp"
#include "formats/results_file.hpp"
#include "text_table.hpp"

namespace kernelscope {
namespace {

struct CompareArguments {
    std::string before;
    std::string after;
    std::string threshold = fmt::to_string(defaultThresholdPercent);
};

double parseThreshold(std::string text) {
    std::ranges::replace(text, ',', '.');
    const auto percent = parseNumber(text.substr(0, text.ends_with('%') ? text.size() - 1 : text.size()));
    if (!percent || !(*percent >= 0 && *percent <= 1e6L)) {
        throw InputError(Option{"--threshold"}, "{} is not a percentage of 0 or more, such as 5",
                         excerpt(text));
    }
    return static_cast<double>(*percent);
}

std::vector<const Result*> addressesOf(const std::deque<Result>& rows) {
    std::vector<const Result*> addresses;
    std::ranges::transform(rows, std::back_inserter(addresses), [](const Result& row) { return &row; });
    return addresses;
}

ExitStatus compare(const CompareArguments& arguments) {
    const double threshold = parseThreshold(arguments.threshold);
    const ResultsFile before = readResultsFile(arguments.before);
    const ResultsFile after = readResultsFile(arguments.after);
    const std::vector<Change> changes =
        compareRuns(addressesOf(before.rows), addressesOf(after.rows), threshold);

    std::vector<TextTable::Heading> headings;
    headings.reserve(changeTitles.size());
    for (const char* title : changeTitles) {
        headings.push_back({title, headings.size() >= firstNumericChangeCell});
    }
    std::vector<std::vector<std::string>> lines;
    std::ranges::transform(changes, std::back_inserter(lines), &Change::cells);
    fmt::print("{}", TextTable(headings).whole(lines));
    std::fflush(stdout);
    // A regression check that compared nothing must not pass.
    if (std::ranges::none_of(changes, &Change::isMatched)) {
        throw InputError("{} and {} have no job in common", arguments.before, arguments.after);
    }
    fmt::print(stderr, "{} (threshold {:g}%)\n", summariseChanges(changes), threshold);
    return std::ranges::any_of(changes, &Change::isRegression) ? JobFailed : Success;
}

} // namespace

Command addCompareCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(program, "compare", "Compare two results files; exit 1 on a regression",
                                      "old.csv new.csv --threshold 3");
    const auto arguments = std::make_shared<CompareArguments>();
    command.add_option("OLD", arguments->before, "the baseline, as CSV or JSON")->required();
    command.add_option("NEW", arguments->after, "the results to judge")->required();
    command
        .add_option("--threshold", arguments->threshold,
                    "the smallest change in time that counts (default: 5)")
        ->option_text("PERCENT");
    return {&command, [arguments] { return compare(*arguments); }};
}

} // namespace kernelscope
