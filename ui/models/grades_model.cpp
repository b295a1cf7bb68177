#include "models/grades_model.hpp"

#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QApplication>
#include <QFileInfo>

namespace kernelscope {
namespace {

std::optional<Tone> toneOfGradeCell(const GradeRow& row, int section) {
    if (section == GradesModel::Verdict && !row.verdict.empty()) {
        return toneOfVerdict(row.verdict);
    }
    const std::string& outcome = section == GradesModel::Sizes ? row.sizes : row.check;
    if ((section == GradesModel::Sizes || section == GradesModel::Check) && !outcome.empty()) {
        return outcome == "passed" ? Tone::Good : Tone::Bad;
    }
    return std::nullopt;
}

QString textOfGradeCell(const GradeRow& row, int section) {
    const QFileInfo file(qt(row.file));
    switch (section) {
    case GradesModel::Student:
        return row.student.empty() ? file.completeBaseName() : qt(row.student);
    case GradesModel::File:
        return file.fileName();
    case GradesModel::ExerciseName:
        return QFileInfo(qt(row.exercise)).completeBaseName();
    case GradesModel::Verdict:
        return qt(verdictInWords(row.verdict));
    case GradesModel::Efficiency:
        if (!row.sharePercent) {
            return {};
        }
        return qt(fmt::format("{:.0f}%{}", *row.sharePercent, row.schema == 1 ? " in speed" : ""));
    case GradesModel::Time:
        return row.medianUs ? qt(formatTime(*row.medianUs)) : QString();
    default:
        const auto tone = toneOfGradeCell(row, section);
        return tone ? toneSymbol(*tone) : QString();
    }
}

} // namespace

void GradesModel::setRows(std::vector<GradeRow> rows) {
    beginResetModel();
    rows_ = std::move(rows);
    endResetModel();
}

void GradesModel::setRow(std::size_t index, GradeRow row) {
    rows_.at(index) = std::move(row);
    emit dataChanged(this->index(static_cast<int>(index), 0),
                     this->index(static_cast<int>(index), SectionCount - 1));
}

int GradesModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int GradesModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : SectionCount;
}

QVariant GradesModel::data(const QModelIndex& index, int role) const {
    const GradeRow& row = rows_.at(static_cast<std::size_t>(index.row()));
    const int section = index.column();
    const bool isFigure = section == Efficiency || section == Time;
    if (role == Qt::UserRole && isFigure) {
        return (section == Time ? row.medianUs : row.sharePercent).value_or(-1);
    }
    if (role == Qt::DisplayRole || role == Qt::UserRole) {
        return textOfGradeCell(row, section);
    }
    if (const auto tone = toneOfGradeCell(row, section); tone && role == Qt::ForegroundRole) {
        return toneColour(*tone, QApplication::palette());
    }
    if (role == Qt::ToolTipRole) {
        return plainToolTip(qt(section == File ? row.file : row.message));
    }
    if (role == Qt::TextAlignmentRole && section > Verdict) {
        return QVariant::fromValue(Qt::AlignVCenter | (isFigure ? Qt::AlignRight : Qt::AlignHCenter));
    }
    return {};
}

QVariant GradesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    constexpr std::array titles{"Student", "File",     "Exercise",   "Verdict",
                                "Right",   "No races", "Efficiency", "Time"};
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole && section < SectionCount) {
        return titles.at(static_cast<std::size_t>(section));
    }
    return {};
}

} // namespace kernelscope
