#pragma once

#include "exercises/grades_file.hpp"

#include <QAbstractTableModel>

namespace kernelscope {

/// The grades of a class, with a row for each file. Qt::UserRole gives the values to sort by.
class GradesModel : public QAbstractTableModel {
public:
    enum Section : std::uint8_t {
        Student,
        File,
        ExerciseName,
        Verdict,
        Sizes,
        Check,
        Efficiency,
        Time,
        SectionCount
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setRows(std::vector<GradeRow> rows);
    void setRow(std::size_t index, GradeRow row);
    [[nodiscard]] const std::vector<GradeRow>& rows() const { return rows_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<GradeRow> rows_;
};

} // namespace kernelscope
