#include "models/results_model.hpp"

#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QApplication>

#include <ranges>

namespace kernelscope {
namespace {

/// The most useful columns come first. The others follow in the order of a results file.
constexpr std::array leadingColumns{
    "status",          "case",      "variant", "type",         "size",         "gb_per_s",
    "percent_of_copy", "median_us", "sizes",   "parameters",   "device",       "host",
    "group_x",         "items",     "tuning",  "host_speedup", "reference_us", "message"};

} // namespace

ResultsModel::ResultsModel(QObject* parent) : QAbstractTableModel(parent) {
    for (const char* name : leadingColumns) {
        columns_.push_back(&column(name));
    }
    for (const Column& each : resultColumns()) {
        if (std::ranges::find(columns_, &each) == columns_.end()) {
            columns_.push_back(&each);
        }
    }
    settling_.setSingleShot(true);
    settling_.setInterval(std::chrono::milliseconds(120));
    connect(&settling_, &QTimer::timeout, this, &ResultsModel::settled);
}

std::size_t ResultsModel::addOrigin(const QString& name, bool isFile) {
    QString unique = name;
    for (int count = 2; std::ranges::count(origins_, unique, &Origin::name) > 0; ++count) {
        unique = QString("%1 (%2)").arg(name).arg(count);
    }
    origins_.push_back({unique, isFile, {}});
    return origins_.size() - 1;
}

void ResultsModel::append(ResultsFile results, std::size_t origin) {
    std::ranges::copy(results.summaries, std::back_inserter(all_.summaries));
    const bool movesOldRows = results.rows.size() > std::max<std::size_t>(all_.rows.size(), 1);
    if (!results.rows.empty()) {
        Origin& from = origins_.at(origin);
        const std::string facet = from.isFile ? from.name.toStdString() : "measured";
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(results.rows.size()) - 1);
        for (std::size_t index = all_.rows.size(); const Result& row : results.rows) {
            series_.add(row, index, facet);
            from.rows.push_back(index++);
        }
        // Merge the shorter list into the longer one, so that a large file is never in memory twice.
        if (movesOldRows) {
            std::ranges::move(all_.rows | std::views::reverse, std::front_inserter(results.rows));
            all_.rows.swap(results.rows);
        } else {
            std::ranges::move(results.rows, std::back_inserter(all_.rows));
        }
        endInsertRows();
    }
    if (movesOldRows) {
        settle(); // the old rows moved, so pointers to them must be refreshed at once
    } else if (!settling_.isActive()) {
        settling_.start();
    }
}

void ResultsModel::clear() {
    beginResetModel();
    all_ = {};
    origins_.clear();
    series_ = {};
    endResetModel();
    settle();
}

void ResultsModel::settle() {
    settling_.stop();
    emit settled();
}

int ResultsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(all_.rows.size());
}

int ResultsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant ResultsModel::data(const QModelIndex& index, int role) const {
    const Result& row = all_.rows.at(static_cast<std::size_t>(index.row()));
    const Column& shown = columnAt(index.column());
    const bool isStatus = shown.member == Column::Member(&Result::status);
    switch (role) {
    case Qt::DisplayRole:
        return (isStatus ? statusSymbol(row.status) + ' ' : "") + qt(shown.display(row)).left(300);
    case Qt::ToolTipRole:
        return plainToolTip(qt(isStatus ? row.message : shown.text(row)));
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignVCenter | (shown.isNumeric() ? Qt::AlignRight : Qt::AlignLeft));
    case Qt::ForegroundRole:
        return isStatus ? QVariant(statusColour(row.status, QApplication::palette())) : QVariant();
    case FullTextRole:
        return qt(shown.text(row));
    default:
        return {};
    }
}

QVariant ResultsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    return role == Qt::DisplayRole ? columnAt(section).title : columnAt(section).help;
}

std::string deviceAndHost(const Result& row) {
    return row.host.empty() || qt(row.host) == QSysInfo::machineHostName() ? row.device
                                                                           : row.device + '@' + row.host;
}

QString describeResult(const Result& row) {
    const auto shown = [&](const char* name) { return column(name).display(row); };
    std::string text =
        fmt::format("{} {}: {}\n", statusSymbol(row.status).toStdString(), row.label(), nameOf(row.status));
    if (!row.message.empty()) {
        text += row.message + '\n';
    }
    if (isMeasured(row.status) && row.medianUs) {
        text +=
            fmt::format("{} GB/s{}\nMedian {} µs{}\n", shown("gb_per_s"),
                        row.percentOfCopy ? ", " + shown("percent_of_copy") + "% of the copy rate" : "",
                        shown("median_us"), row.sampleCount ? " of " + shown("samples") + " samples" : "");
        text += row.ciLowUs
                    ? fmt::format("95% interval {} to {} µs\n", shown("ci_low_us"), shown("ci_high_us"))
                    : "";
        text += row.hostSpeedup
                    ? fmt::format("{} times as fast as the host baseline\n", shown("host_speedup"))
                    : "";
        text += row.referenceUs ? fmt::format("CPU reference {} µs\n", shown("reference_us")) : "";
    }
    for (const std::string& line : {row.dispatchText(), formatParameters(row.settings()), row.source,
                                    row.tuning ? "Tuning: " + nameOf(*row.tuning) : ""}) {
        text += line.empty() ? "" : line + '\n';
    }
    return qt(text + deviceAndHost(row));
}

} // namespace kernelscope

#include "moc_results_model.cpp"
