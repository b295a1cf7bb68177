// Scores the learning search on tables in which every combination has been measured. The last column of a
// table is the time, and is empty where the combination failed.

#include "base/text.hpp"
#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "search/learning/learner.hpp"

#include <CLI/CLI.hpp>

#include <chrono>
#include <deque>
#include <filesystem>
#include <map>

namespace kernelscope {
namespace {

constexpr double failed = std::numeric_limits<double>::infinity();

double numberIn(const std::string& cell, double otherwise) {
    return static_cast<double>(parseNumber(trimmed(cell)).value_or(otherwise));
}

class Table {
public:
    explicit Table(const std::string& path) {
        std::vector<Row> rows;
        CsvReader reader(',', [&](const Row& cells, std::uint64_t line) {
            if (cells.size() < 2 || (!rows.empty() && cells.size() != rows.front().size())) {
                throw InputError(SourceLine{path, line},
                                 "a row needs a cell for each parameter and for the time");
            }
            rows.push_back(cells);
        });
        reader.feed(readTextFile(path, GiB));
        reader.finish();
        if (rows.size() < 2) {
            throw InputError("{} needs a header and at least one row", path);
        }
        rows.erase(rows.begin());
        points_.resize(rows.size());
        for (std::size_t column = 0; column + 1 < rows.front().size(); ++column) {
            addAxis(rows, column);
        }
        for (std::size_t row = 0; row < rows.size(); ++row) {
            times_[domain_.candidateAt(points_[row])] = numberIn(rows[row].back(), failed);
        }
    }

    /// The best time in the table over the best time that the search finds.
    [[nodiscard]] double score(std::size_t budget, std::size_t ahead, std::uint64_t seed) const {
        Domain domain = domain_;
        domain.allows = [this](const Levels& levels) { return times_.contains(domain_.candidateAt(levels)); };
        domain.draw = [this](std::mt19937_64& random) { return points_[random() % points_.size()]; };
        Learner learner(domain, budget, seed);
        double found = failed;
        std::deque<std::size_t> chosen;
        for (std::size_t tried = 0; tried < budget; ++tried) {
            while (chosen.size() <= ahead && tried + chosen.size() < budget) {
                const auto candidate = learner.next();
                if (!candidate) {
                    break;
                }
                chosen.push_back(*candidate);
            }
            if (chosen.empty()) {
                break;
            }
            learner.record(chosen.front(), times_.at(chosen.front()));
            found = std::min(found, times_.at(chosen.front()));
            chosen.pop_front();
        }
        return std::ranges::min_element(times_, {}, [](const auto& entry) { return entry.second; })->second /
               found;
    }

private:
    void addAxis(const std::vector<Row>& rows, std::size_t column) {
        // Numbers sort by size, and words come after them.
        const auto keyOf = [&](const Row& row) {
            return std::pair(numberIn(row[column], failed), row[column]);
        };
        std::map<std::pair<double, std::string>, std::size_t> levels;
        for (const Row& row : rows) {
            levels[keyOf(row)] = 0;
        }
        std::vector<double>& values = domain_.axes.emplace_back();
        for (auto& [key, level] : levels) {
            level = values.size();
            values.push_back(numberIn(key.second, std::numeric_limits<double>::quiet_NaN()));
        }
        for (std::size_t row = 0; row < rows.size(); ++row) {
            points_[row].push_back(levels.at(keyOf(rows[row])));
        }
    }

    Domain domain_;
    std::vector<Levels> points_;
    std::map<std::size_t, double> times_;
};

int scoreTables(int argc, char** argv) {
    CLI::App program("Scores the search on tables of measured combinations");
    std::size_t budget = 200;
    std::size_t seeds = 20;
    std::optional<std::size_t> ahead;
    std::vector<std::string> paths;
    program.add_option("--budget", budget, "evaluations in each search")->check(CLI::PositiveNumber);
    program.add_option("--seeds", seeds, "searches of each table")->check(CLI::PositiveNumber);
    program.add_option("--ahead", ahead,
                       "candidates chosen before earlier times are known (default: as on a GPU)");
    program.add_option("tables", paths, "CSV files whose last column is the time")->required();
    CLI11_PARSE(program, argc, argv);
    double sum = 0;
    std::chrono::duration<double, std::milli> thinking{};
    for (const std::string& path : paths) {
        const Table table(path);
        const auto start = std::chrono::steady_clock::now();
        double score = 0;
        for (std::size_t seed = 1; seed <= seeds; ++seed) {
            score += table.score(budget, ahead.value_or(Learner::lookaheadFor(budget)), seed) / real(seeds);
        }
        thinking += std::chrono::steady_clock::now() - start;
        fmt::print("{} {:.4f}\n", std::filesystem::path(path).stem().string(), score);
        sum += score;
    }
    fmt::print(stderr, "The mean is {:.4f}. Choosing a candidate took {:.2f} ms.\n", sum / real(paths.size()),
               thinking.count() / real(paths.size() * seeds * budget));
    return 0;
}

} // namespace
} // namespace kernelscope

int main(int argc, char** argv) {
    try {
        return kernelscope::scoreTables(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
