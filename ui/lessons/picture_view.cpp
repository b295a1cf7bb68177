#include "lessons/picture_view.hpp"

#include "style/theme.hpp"

#include <QImageReader>
#include <QPainter>

namespace kernelscope {

GreyPicture readPicture(const QString& path) {
    QImageReader reader(path);
    reader.setAutoTransform(true);
    const QImage image = reader.read().convertToFormat(QImage::Format_Grayscale8);
    if (image.isNull()) {
        throw InputError("cannot read {} as a picture: {}", path.toStdString(),
                         reader.errorString().toStdString());
    }
    const auto width = static_cast<std::uint64_t>(image.width());
    const auto pixels =
        std::make_shared<HostArray>(ElementType::U8, width * static_cast<std::uint64_t>(image.height()));
    auto next = pixels->as<std::uint8_t>().begin();
    for (int row = 0; row < image.height(); ++row) {
        next =
            std::copy_n(image.constScanLine(row), width, next); // Row by row, since a QImage pads its rows.
    }
    return {width, pixels};
}

void PictureView::setPicture(const GreyPicture& picture, std::vector<double> histogram) {
    const auto width = static_cast<int>(picture.width);
    const auto rowCount = static_cast<int>(picture.pixels->size() / picture.width);
    const QImage whole(picture.pixels->view().as<std::uint8_t>().data(), width, rowCount,
                       /*bytesPerLine=*/width, QImage::Format_Grayscale8);
    // `whole` only points to the picture's pixels, so store a copy.
    constexpr int longestSide = 1200;
    image_ = whole.scaled(longestSide, longestSide, Qt::KeepAspectRatio).copy();
    histogram_ = std::move(histogram);
    update();
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    // The picture takes the left half, and the histogram the right half.
    const QRect left(0, 0, (width() / 2) - 8, height());
    QRect shown({}, image_.size().scaled(left.size(), Qt::KeepAspectRatio));
    shown.moveCenter(left.center());
    painter.drawImage(shown, image_);

    const QRectF right((width() / 2.0) + 8, 0, (width() / 2.0) - 8, height());
    const double fontHeight = fontMetrics().height();
    // Leave room for a caption above the bars, and for a strip of the shades of grey and its label below
    // them.
    const QRectF bars = right.adjusted(8, 1.3 * fontHeight, -8, -1.9 * fontHeight);
    QLinearGradient shades(bars.topLeft(), bars.topRight());
    shades.setStops({{0, Qt::black}, {1, Qt::white}});
    painter.fillRect(right, palette().base());
    painter.fillRect(QRectF(bars.left(), bars.bottom() + 2, bars.width(), 0.5 * fontHeight), shades);
    painter.drawText(right, Qt::AlignHCenter | Qt::AlignBottom, "Brightness, 0 to 255");
    if (histogram_.empty()) {
        painter.drawText(bars, Qt::AlignCenter, "?");
        return;
    }
    const double largestCount = std::max(std::ranges::max(histogram_), 1.0);
    painter.drawText(right.adjusted(8, 2, 0, 0), QString("Pixels, up to %1").arg(largestCount, 0, 'f', 0));
    const double barWidth = bars.width() / static_cast<double>(histogram_.size());
    double x = bars.left();
    for (const double count : histogram_) {
        const double barHeight = bars.height() * count / largestCount;
        // The bars overlap by half a pixel, so that no seams show between them.
        painter.fillRect(QRectF(x, bars.bottom() - barHeight, barWidth + 0.5, barHeight),
                         seriesColour(0, palette()));
        x += barWidth;
    }
}

} // namespace kernelscope
