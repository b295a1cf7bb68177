#pragma once

#include "classroom/step_code.hpp"

#include <QWidget>

namespace kernelscope {

/// The work-items of a tiny launch in their groups, between the arrays that they read and write. Arrows show
/// the elements that the chosen work-item touches.
class WorkItemPicture : public QWidget {
    Q_OBJECT

public:
    /// `costs` come from a simulation with LineOptions::followsItems.
    explicit WorkItemPicture(std::shared_ptr<const LineCosts> costs);

    /// From now on, a click chooses another.
    void choose(std::uint64_t item);
    [[nodiscard]] QRectF placeOfItem(std::uint64_t item) const { return cellAt(itemsRow(), item); }

signals:
    void chosen(std::uint64_t item);

private:
    struct Array {
        std::string name;
        std::uint64_t length = 0; ///< Up to the last element that any work-item touches.
        bool isWritten = false;
    };

    /// The arrays that are only read lie above the work-items, and the others below.
    [[nodiscard]] std::size_t itemsRow() const;
    [[nodiscard]] std::size_t rowOf(std::size_t array) const;
    [[nodiscard]] QRectF cellAt(std::size_t row, std::uint64_t column) const;
    void drawCell(QPainter& painter, const QRectF& place, std::uint64_t number, const QColor& colour) const;
    void drawGroups(QPainter& painter) const;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

    std::shared_ptr<const LineCosts> costs_;
    std::uint64_t groupSize_ = 1;
    std::uint64_t itemCount_ = 0;
    std::uint64_t columns_ = 1;
    std::vector<Array> arrays_;
    std::optional<std::uint64_t> item_;
};

/// What the work-item finds on each line: the values of its ids, and the elements that it touches.
std::multimap<std::uint64_t, QString> notesOnWorkItem(const StepCode& code, const LineCosts& costs,
                                                      std::uint64_t item);

} // namespace kernelscope
