#pragma once

#include "classroom/picture.hpp"

#include <QImage>
#include <QWidget>

namespace kernelscope {

/// Throws InputError.
GreyPicture readPicture(const QString& path);

/// A picture beside the histogram that the device computed of it.
class PictureView : public QWidget {
public:
    /// The histogram may be empty, while it is still to be guessed.
    void setPicture(const GreyPicture& picture, std::vector<double> histogram);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QImage image_;
    std::vector<double> histogram_;
};

} // namespace kernelscope
