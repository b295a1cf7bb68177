#pragma once

#include "classroom/additions.hpp"

#include <QWidget>

namespace kernelscope {

/// Draws a group's local memory round by round, with arrows from the elements that each new value is made of.
/// A round is one level of a reduction or a scan. The first usually loads the input.
class AdditionsPicture : public QWidget {
public:
    AdditionsPicture();

    void setRounds(std::vector<AdditionRound> rounds);
    /// Shows the rounds up to and including this one. Room is left for the others, so nothing moves later.
    void showUpTo(std::size_t round);
    [[nodiscard]] const std::vector<AdditionRound>& rounds() const { return rounds_; }
    [[nodiscard]] std::size_t lastShown() const { return lastShown_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void drawElement(QPainter& painter, const QRectF& place, std::optional<double> value,
                     bool isWritten) const;

    std::vector<AdditionRound> rounds_;
    std::size_t lastShown_ = 0;
};

} // namespace kernelscope
