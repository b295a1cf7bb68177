#pragma once

#include "base/host_array.hpp"

#include <QAbstractTableModel>
#include <QImage>
#include <cmath>

namespace kernelscope {

/// A kernel's output as a table. An output with one axis is laid out ten values to a row. Any other has a row
/// for each index of its first axis.
class OutputModel : public QAbstractTableModel {
public:
    /// A `shape` that does not multiply to the number of values, as for structs, counts as one axis.
    OutputModel(std::shared_ptr<const HostArray> values, const std::vector<std::uint64_t>& shape,
                QObject* parent);

    [[nodiscard]] const std::shared_ptr<const HostArray>& values() const { return values_; }
    [[nodiscard]] const std::vector<std::uint64_t>& shape() const { return shape_; }
    /// "1024 × 1024 f32, from 0 to 255, 3 not finite".
    [[nodiscard]] QString summary() const;
    /// The output as grey or colour pixels, scaled from its least value to its greatest. Null unless it has
    /// two axes, or a third of up to four channels. A very large one is thinned out.
    [[nodiscard]] QImage picture() const;
    /// Writes a .npy file, a .png picture or else CSV, by the path's ending. Throws InputError.
    void save(const QString& path) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// A view shows at most this many rows and columns, since its scroll bars count pixels in 32 bits.
    static constexpr std::uint64_t mostLines = 1'000'000;
    [[nodiscard]] bool isCutOff() const { return rows() > mostLines || columns_ > mostLines; }

private:
    [[nodiscard]] std::uint64_t rows() const { return divideRoundingUp(values_->size(), columns_); }
    [[nodiscard]] double numberAt(std::uint64_t index) const;
    /// With all the digits that tell the value from its neighbours.
    [[nodiscard]] std::string textAt(std::uint64_t index) const;
    void saveCsv(const std::string& path) const;

    std::shared_ptr<const HostArray> values_;
    std::vector<std::uint64_t> shape_;
    std::uint64_t columns_ = 10;
    // The range of the finite values, and the number of the others.
    double least_ = HUGE_VAL;
    double greatest_ = -HUGE_VAL;
    std::uint64_t notFinite_ = 0;
};

} // namespace kernelscope
