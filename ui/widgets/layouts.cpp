#include "widgets/layouts.hpp"

#include "style/theme.hpp"

#include <QPainter>

namespace kernelscope {
namespace {

QBoxLayout* boxOf(QBoxLayout::Direction direction, std::initializer_list<BoxPart> parts, int spacing) {
    auto* box = new QBoxLayout(direction);
    box->setContentsMargins({});
    box->setSpacing(spacing);
    for (const BoxPart& part : parts) {
        if (part.widget != nullptr) {
            box->addWidget(part.widget, part.stretch);
        } else if (part.layout != nullptr) {
            box->addLayout(part.layout, part.stretch);
        } else {
            box->addStretch(part.stretch);
        }
    }
    return box;
}

} // namespace

QBoxLayout* rowOf(std::initializer_list<BoxPart> parts, int spacing) {
    return boxOf(QBoxLayout::LeftToRight, parts, spacing);
}

QBoxLayout* columnOf(std::initializer_list<BoxPart> parts, int spacing) {
    return boxOf(QBoxLayout::TopToBottom, parts, spacing);
}

QWidget* widgetOf(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

void emptyOut(QLayout& layout) {
    while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
    }
}

QScrollArea* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->viewport()->setAutoFillBackground(false);
    content->setAutoFillBackground(false);
    return area;
}

void setTabOffered(QTabWidget& tabs, int tab, bool isOffered) {
    if (tabs.isTabEnabled(tab) != isOffered) {
        tabs.setTabEnabled(tab, isOffered);
        tabs.setTabVisible(tab, isOffered);
    }
}

Panel::Panel(QLayout* content, int margin) {
    setContentsMargins(margin, margin, margin, margin);
    if (content != nullptr) {
        setLayout(content);
    }
}

void Panel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(lineColour(palette()));
    painter.setBrush(palette().color(QPalette::Active, QPalette::Base));
    // Half a pixel inwards, the outline falls on whole pixels and stays sharp.
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
}

Splitter::Splitter(const QString& name, Qt::Orientation orientation,
                   std::initializer_list<std::pair<QWidget*, int>> parts)
    : QSplitter(orientation) {
    setObjectName(name);
    for (const auto& [widget, size] : parts) {
        addWidget(widget);
        const bool takesSpareRoom = size == 0;
        setStretchFactor(count() - 1, takesSpareRoom ? 1 : 0);
        setCollapsible(count() - 1, !takesSpareRoom);
        defaults_.append(size);
    }
    connect(this, &QSplitter::splitterMoved, this, [this] { isMovedByUser_ = true; });
}

void Splitter::resetSizes() {
    isMovedByUser_ = false;
    int spare = orientation() == Qt::Horizontal ? width() : height();
    QList<int> wanted = defaults_;
    for (int index = 0; index < count(); ++index) {
        // The default sizes suit text that is 12 pixels high. A third of each size scales with the text,
        // so the factor is 2/3 + 1/3 * pixelSize / 12.
        wanted[index] = wanted[index] * (24 + fontInfo().pixelSize()) / 36;
        if (!widget(index)->isHidden()) {
            spare -= wanted[index] + handleWidth();
        }
    }
    // The parts without a size of their own divide the spare room.
    std::ranges::replace(wanted, 0, std::max(spare / static_cast<int>(wanted.count(0)), 1));
    setSizes(wanted);
}

void Splitter::setDefaultSize(int part, int size) {
    if (defaults_[part] != size) {
        defaults_[part] = size;
        resetSizes();
    }
}

bool Splitter::event(QEvent* event) {
    const bool isHandled = QSplitter::event(event);
    const QEvent::Type type = event->type();
    if (!isMovedByUser_ && (type == QEvent::Show || type == QEvent::Resize || type == QEvent::FontChange)) {
        resetSizes();
    }
    return isHandled;
}

} // namespace kernelscope

#include "moc_layouts.cpp"
