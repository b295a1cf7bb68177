#include "models/output_model.hpp"

#include "base/half.hpp"
#include "formats/npy.hpp"
#include "style/plain_text.hpp"

#include <QBuffer>

namespace kernelscope {

OutputModel::OutputModel(std::shared_ptr<const HostArray> values, const std::vector<std::uint64_t>& shape,
                         QObject* parent)
    : QAbstractTableModel(parent), values_(std::move(values)), shape_{values_->size()} {
    if (shape.size() > 1 && productOf(shape) == values_->size() && values_->size() > 0) {
        shape_ = shape;
        columns_ = values_->size() / shape.front();
    }
    const auto include = [this](double number) {
        if (std::isfinite(number)) {
            least_ = std::min(least_, number);
            greatest_ = std::max(greatest_, number);
        } else {
            ++notFinite_;
        }
    };
    if (values_->type() == ElementType::F16) {
        const ArrayView halves = values_->view();
        for (const std::uint16_t bits : halves.as<std::uint16_t>()) {
            include(floatOfHalfBits(bits));
        }
        return;
    }
    values_->view().visit([&](auto elements) {
        for (const auto element : elements) {
            include(static_cast<double>(element));
        }
    });
}

double OutputModel::numberAt(std::uint64_t index) const {
    if (values_->type() == ElementType::F16) {
        return floatOfHalfBits(values_->view().as<std::uint16_t>()[index]);
    }
    return values_->view().visit([&](auto elements) { return static_cast<double>(elements[index]); });
}

std::string OutputModel::textAt(std::uint64_t index) const {
    if (values_->type() == ElementType::F16) {
        return fmt::to_string(static_cast<float>(numberAt(index)));
    }
    // The plus turns an 8-bit integer into a number, which would otherwise be printed as a character.
    return values_->view().visit([&](auto elements) { return fmt::to_string(+elements[index]); });
}

QString OutputModel::summary() const {
    std::string text = fmt::format("{} {}", fmt::join(shape_, " × "), nameOf(values_->type()));
    if (least_ <= greatest_) {
        text += fmt::format(", from {:.7g} to {:.7g}", least_, greatest_);
    }
    if (notFinite_ > 0) {
        text += fmt::format(", {} NaN or infinite", withThousands(notFinite_));
    }
    return qt(text);
}

QImage OutputModel::picture() const {
    const std::uint64_t channels = shape_.size() == 3 ? shape_[2] : 1;
    if (shape_.size() < 2 || shape_.size() > 3 || channels > 4) {
        return {};
    }
    constexpr std::uint64_t mostPixelsAcross = 4096;
    const std::uint64_t step = divideRoundingUp(std::max(shape_[0], shape_[1]), mostPixelsAcross);
    QImage image(static_cast<int>(divideRoundingUp(shape_[1], step)),
                 static_cast<int>(divideRoundingUp(shape_[0], step)), QImage::Format_RGB32);
    const double range = greatest_ > least_ ? greatest_ - least_ : 1;
    const auto levelOf = [&](double number) {
        return static_cast<int>(std::clamp(255 * ((number - least_) / range), 0.0, 255.0));
    };
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const std::uint64_t first =
                ((static_cast<std::uint64_t>(y) * shape_[1]) + static_cast<std::uint64_t>(x)) * step *
                channels;
            std::array<double, 3> colour{};
            for (std::uint64_t channel = 0; channel < colour.size(); ++channel) {
                colour.at(channel) = numberAt(channels < colour.size() ? first : first + channel);
            }
            if (std::isfinite(colour[0] + colour[1] + colour[2])) {
                image.setPixel(x, y, qRgb(levelOf(colour[0]), levelOf(colour[1]), levelOf(colour[2])));
            } else {
                image.setPixel(x, y, qRgb(255, 0, 255)); // Magenta stands out in any picture.
            }
        }
    }
    return image;
}

void OutputModel::save(const QString& path) const {
    if (path.endsWith(".npy", Qt::CaseInsensitive)) {
        NpyWriter(path.toStdString(), shape_).append(values_->view(), values_->size());
    } else if (path.endsWith(".png", Qt::CaseInsensitive)) {
        QBuffer png;
        if (!picture().save(&png, "PNG")) {
            throw InputError("only an output with two axes can be saved as a picture");
        }
        writeFileAtomically(path.toStdString(), png.data().toStdString());
    } else {
        saveCsv(path.toStdString());
    }
}

void OutputModel::saveCsv(const std::string& path) const {
    const std::uint64_t valuesInLine = shape_.size() == 1 ? 1 : columns_;
    AtomicFile file(path);
    std::string text;
    for (std::uint64_t index = 0; index < values_->size(); ++index) {
        text += textAt(index);
        text += (index + 1) % valuesInLine == 0 ? '\n' : ',';
        if (text.size() >= MiB) {
            file.write(text);
            text.clear();
        }
    }
    file.write(text);
    file.commit();
}

int OutputModel::rowCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return static_cast<int>(std::min(rows(), mostLines));
}

int OutputModel::columnCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return static_cast<int>(std::min({columns_, values_->size(), mostLines}));
}

QVariant OutputModel::data(const QModelIndex& index, int role) const {
    const std::uint64_t element =
        (static_cast<std::uint64_t>(index.row()) * columns_) + static_cast<std::uint64_t>(index.column());
    if (element >= values_->size()) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        return qt(textAt(element));
    }
    if (role == Qt::ToolTipRole) {
        return qt(fmt::format("Element {}: {}", element, textAt(element)));
    }
    if (role == Qt::TextAlignmentRole) {
        return QVariant::fromValue(Qt::AlignVCenter | Qt::AlignRight);
    }
    return {};
}

QVariant OutputModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole) {
        return {};
    }
    if (shape_.size() > 1) {
        return section;
    }
    // With one axis, a row's heading and a column's add up to the index.
    if (orientation == Qt::Horizontal) {
        return QString("+%1").arg(section);
    }
    return qulonglong{static_cast<std::uint64_t>(section) * columns_};
}

} // namespace kernelscope
