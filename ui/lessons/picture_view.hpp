#pragma once

#include "classroom/picture.hpp"

#include <QImage>
#include <QWidget>

namespace kernelscope {

/// Reads an image file as shades of grey. Throws InputError.
GreyPicture readPicture(const QString& path);

/// Shows a picture beside its histogram, as computed by the device.
class PictureView : public QWidget {
public:
    /// An empty histogram is drawn as a question mark, for the class to guess.
    void setPicture(const GreyPicture& picture, std::vector<double> histogram);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QImage image_;
    std::vector<double> histogram_;
};

} // namespace kernelscope
