#include "plots/plot_view.hpp"

#include "analysis/device_names.hpp"
#include "formats/files.hpp"
#include "plots/legend_shape.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

/// The pointer hits a point from this many pixels away.
constexpr double hoverRadius = 14;
/// Saved images have this many pixels for each pixel on the screen, in each direction.
constexpr double imageScale = 2;
constexpr int legendIconWidth = 26;

} // namespace

PlotView::PlotView(const ShownRows& results)
    : results_(results), plot_(new QCustomPlot), note_(new QCPTextElement(plot_)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plot_);
    plot_->setMinimumSize(200, 160);
    // Start with a single pixel. Most plots are never shown, and each would hold a buffer of megabytes.
    plot_->setViewport({0, 0, 1, 1});
    plot_->setLocale(QLocale::c());
    plot_->setAutoAddPlottableToLegend(false);
    plot_->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);

    // The legend goes below the axes, where it hides no curve.
    auto* footer = new QCPLayoutGrid;
    footer->setMargins({8, 0, 8, 4});
    plot_->plotLayout()->addElement(1, 0, footer);
    // The footer gets only the height that it needs. QCustomPlot does not accept a factor of 0.
    plot_->plotLayout()->setRowStretchFactor(1, 0.001);
    plot_->plotLayout()->setRowSpacing(0);
    footer->setRowSpacing(0);
    footer->addElement(0, 0, plot_->legend);
    footer->addElement(1, 0, note_);
    plot_->legend->setVisible(true);
    plot_->legend->setBorderPen(Qt::NoPen);
    plot_->legend->setBrush(Qt::NoBrush);
    plot_->legend->setMargins({});
    plot_->legend->setRowSpacing(0);
    connectMouse();
}

void PlotView::connectMouse() {
    connect(plot_, &QCustomPlot::mouseWheel, this, [this] { isZoomed_ = true; });
    connect(plot_, &QCustomPlot::mouseDoubleClick, this, &PlotView::resetZoom);
    connect(plot_, &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) {
        QString text;
        if (event->buttons().testFlag(Qt::LeftButton)) {
            isZoomed_ = true; // The user is dragging the view.
        } else {
            text = describeAt(event->position());
        }
        QToolTip::showText(event->globalPosition().toPoint(), plainToolTip(text), plot_);
    });
    connect(plot_, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
        if (const auto row = rowAt(event->position())) {
            emit resultClicked(*row);
        }
    });
}

QString PlotView::describeAt(QPointF position) const {
    if (const auto row = rowAt(position)) {
        return describeResult(results_.rows().at(*row));
    }
    return "";
}

void PlotView::choose(const PlotChoice& choice) {
    // The view is all of a choice except the selected row.
    const auto viewOf = [](const PlotChoice& each) {
        return std::tie(each.metric, each.caseName, each.size, each.device, each.axes);
    };
    const bool isSameView = viewOf(choice) == viewOf(choice_);
    const bool movesSelection = choice.row != choice_.row;
    choice_ = choice;
    const bool isDrawingCurrent = !hoverPoints_.empty() && drawnRevision_ == results_.revision();
    if (isSameView && movesSelection && isDrawingCurrent) {
        if (dependsOnSelection()) {
            redraw();
        } else {
            markSelection();
            plot_->replot(QCustomPlot::rpQueuedRefresh);
        }
        return;
    }
    // The user's zoom survives a redraw for new rows or a new size of the widget, but not a new choice.
    if (!isSameView || movesSelection || results_.indices().empty()) {
        isZoomed_ = false;
    }
    // The drawing is now out of date. A hidden plot is redrawn by showEvent().
    hoverPoints_.clear();
    if (isVisible()) {
        redraw();
    }
}

bool PlotView::isShowing(const PlotChoice& choice) const {
    return choice == choice_ && isVisible() && !hoverPoints_.empty() && drawnRevision_ == results_.revision();
}

void PlotView::resetZoom() {
    isZoomed_ = false;
    choose(choice_);
}

void PlotView::redraw() {
    plot_->clearPlottables();
    plot_->clearItems();
    selectionFrames_.clear();
    drawnRevision_ = results_.revision();
    hoverPoints_.clear();
    legendEntries_.clear();
    note_->setText("");
    applyPalette();
    draw(choice_);
    markSelection();
    if (isEmpty()) {
        QCPItemText* text = addText(emptyHint(), palette().color(QPalette::Text), Qt::AlignCenter);
        text->position->setType(QCPItemPosition::ptAxisRectRatio);
        text->position->setCoords(0.5, 0.5);
        text->setBrush(palette().base());
    }
    // The note is as high as its text, and takes a single pixel if there is none.
    int noteHeight = 1;
    if (!note_->text().isEmpty()) {
        noteHeight = fontMetrics().size(0, note_->text()).height();
    }
    note_->setMinimumSize(1, noteHeight);
    layOutLegend();
    plot_->replot(QCustomPlot::rpQueuedRefresh);
}

void PlotView::markSelection() {
    for (QCPGraph* frame : selectionFrames_) {
        plot_->removeGraph(frame);
    }
    selectionFrames_.clear();
    const auto selected =
        std::ranges::find_if(hoverPoints_, [&](const HoverPoint& each) { return each.row == choice_.row; });
    // Only plots of bars have a vertical axis that runs downwards.
    const bool hasBars = plot_->yAxis->rangeReversed();
    if (selected != hoverPoints_.end() && !hasBars) {
        const QSizeF size = selectionSize();
        QPainterPath frame;
        frame.addRect({{-size.width() / 2, -size.height() / 2}, size});
        // Draw a wider frame underneath, or the highlight would vanish on a heat map's blue cells.
        for (const QPen& pen : {QPen(palette().base(), 4), QPen(palette().highlight(), 2)}) {
            selectionFrames_.push_back(addMarks({frame, pen}, selected->yAxis));
            selectionFrames_.back()->addData(selected->x, selected->y);
        }
    }
}

std::vector<std::size_t> PlotView::rowsAtChosenSize() const {
    std::vector<std::size_t> rows;
    for (const Series& series : results_.series().series()) {
        const auto row = series.rowBySize.find(choice_.size.value_or(0));
        const bool isOfChosenDevice = !choice_.device || choice_.device == series.device;
        if (choice_.shows(series) && isOfChosenDevice && row != series.rowBySize.end()) {
            rows.push_back(row->second);
        }
    }
    std::ranges::sort(rows, std::greater());
    return rows;
}

const Result* PlotView::selectedResult() const {
    if (choice_.row && *choice_.row < results_.rows().size()) {
        return &results_.rows()[*choice_.row];
    }
    return nullptr;
}

QString PlotView::deviceLabelOf(std::size_t row, int width) const {
    const SeriesSet& series = results_.series();
    return elidedDevice(fontMetrics(), series.deviceLabels().at(series.deviceOf(row)), width);
}

QCPGraph* PlotView::addMarks(const QCPScatterStyle& style, QCPAxis* yAxis) {
    QCPGraph* marks = plot_->addGraph(plot_->xAxis, yAxis);
    marks->setLineStyle(QCPGraph::lsNone);
    marks->setScatterStyle(style);
    return marks;
}

QCPGraph* PlotView::addFailureMarks(bool areRefusals, QCPAxis* yAxis) {
    Tone tone = Tone::Bad;
    QCPScatterStyle::ScatterShape shape = QCPScatterStyle::ssCross;
    if (areRefusals) {
        tone = Tone::Neutral;
        shape = QCPScatterStyle::ssCircle;
    }
    return addMarks({shape, QPen(toneColour(tone, palette()), 2), Qt::NoBrush, 9}, yAxis);
}

void PlotView::addToLegendIfUsed(QCPGraph* marks, const QString& name) {
    if (marks->dataCount() > 0) {
        addToLegend(marks, name);
    }
}

Qt::PenStyle PlotView::dashesOf(std::size_t number) {
    constexpr std::array styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine,
                                Qt::DashDotDotLine};
    return styles.at(number % styles.size());
}

std::size_t PlotView::earlierRunsOf(std::size_t device) const {
    std::size_t count = 0;
    for (std::size_t earlier = 0; earlier < device; ++earlier) {
        if (results_.series().keyOf(earlier) == results_.series().keyOf(device)) {
            ++count;
        }
    }
    return count;
}

QColor PlotView::colourOf(std::size_t device) const {
    constexpr std::array strengths{1.0F, 0.55F, 0.28F, 0.78F};
    return tinted(palette().color(QPalette::Base), deviceColour(results_.series().keyOf(device), palette()),
                  strengths.at(earlierRunsOf(device) % strengths.size()));
}

QColor PlotView::colourOfDeviceOf(std::size_t row) const {
    return deviceColour(deviceKeyOf(results_.rows()[row]), palette());
}

QCPScatterStyle PlotView::pointStyleOf(std::size_t styleIndex, double size) const {
    return pointStyleOf(styleIndex, seriesColour(styleIndex, palette()), size);
}

QCPScatterStyle PlotView::pointStyleOf(std::size_t styleIndex, const QColor& colour, double size) const {
    constexpr std::array shapes{QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare,
                                QCPScatterStyle::ssTriangle, QCPScatterStyle::ssDiamond,
                                QCPScatterStyle::ssTriangleInverted};
    return {shapes.at(styleIndex % shapes.size()), colour, colour, size * lineScale()};
}

QImage PlotView::picture() {
    plot_->resize(size());
    plot_->setViewport(rect());
    redraw();
    if (isEmpty()) {
        return {};
    }
    return plot_->toPixmap(width(), height(), imageScale).toImage();
}

QString PlotView::emptyHint() const {
    // A speed-up over the host baseline exists only if the device `host` was part of the run.
    if (choice_.metric->member == &Result::hostSpeedup) {
        return "Tick host beside another device, and run.";
    }
    return "Nothing to plot here.";
}

void PlotView::applyPalette() {
    const QColor ink = palette().color(QPalette::Text);
    constexpr int axisAlpha = 130; // out of 255
    constexpr int gridAlpha = 25;
    const auto faint = [ink](int alpha) { return QPen(QColor(ink.red(), ink.green(), ink.blue(), alpha)); };
    plot_->setBackground(palette().base());
    plot_->legend->setTextColor(ink);
    plot_->legend->setFont(font());
    note_->setFont(font());
    plot_->legend->setIconSize(legendIconWidth, fontMetrics().height() + 2);
    note_->setTextColor(ink);
    for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
        axis->setBasePen(faint(axisAlpha));
        axis->setTickPen(faint(axisAlpha));
        axis->setSubTicks(false);
        axis->setTickLabelColor(ink);
        axis->setTickLabelFont(font());
        axis->setLabelColor(ink);
        axis->setLabelFont(font());
        axis->grid()->setPen(faint(gridAlpha));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
}

void PlotView::addToLegend(QCPAbstractPlottable* plottable, const QString& name) {
    plottable->setName(fontMetrics().elidedText(name, Qt::ElideMiddle, width() - (3 * legendIconWidth)));
    legendEntries_.push_back(plottable);
}

void PlotView::setNote(const QString& text) {
    QStringList lines = text.split('\n');
    for (QString& line : lines) {
        line = fontMetrics().elidedText(line, Qt::ElideRight, width() - 20);
    }
    note_->setText(lines.join('\n'));
}

void PlotView::layOutLegend() {
    // Every entry needs a plottable, so one that is only text gets a graph that draws nothing.
    const auto addTextEntry = [this](const QString& text) { addToLegend(addMarks({}), text); };
    if (legendEntries_.empty()) {
        addTextEntry(" "); // an empty legend has no width, and would squeeze the axes to match
    }
    // The width of an entry in pixels: its text, its icon, and about 20 for the gaps around them.
    const auto widthOf = [this](const QString& text) {
        return fontMetrics().horizontalAdvance(text) + legendIconWidth + 20;
    };
    std::vector<int> widths;
    for (const QCPAbstractPlottable* entry : legendEntries_) {
        widths.push_back(widthOf(entry->name()));
    }
    const bool hasOtherCases = choice_.caseName.empty() && results_.series().caseNames().size() > 1;
    const QString overflowText = hasOtherCases ? "%1 more: pick a case" : "%1 more: hover for names";
    // The legend takes at most a third of the height. Each row is as high as the icons of applyPalette().
    const auto mostRows = static_cast<std::size_t>(std::max(height() / 3 / (fontMetrics().height() + 2), 1));
    const int legendWidth = width() - 16; // without the footer's margins
    const int widthOfMore = widthOf(overflowText.arg(widths.size()));
    const LegendShape shape = shapeOfLegend(widths, {legendWidth, mostRows, widthOfMore});
    if (shape.shownEntries < widths.size()) {
        legendEntries_.resize(shape.shownEntries);
        addTextEntry(overflowText.arg(widths.size() - shape.shownEntries));
    }
    // Drop the empty cells that the previous entries left, and then fill columns of `shape.rows` entries.
    plot_->legend->simplify();
    plot_->legend->setWrap(static_cast<int>(shape.rows));
    plot_->legend->setFillOrder(QCPLayoutGrid::foRowsFirst, /*rearrange=*/false);
    for (QCPAbstractPlottable* entry : legendEntries_) {
        entry->addToLegend();
    }
}

QCPItemText* PlotView::addText(const QString& text, const QColor& colour, Qt::Alignment anchor) {
    auto* item = new QCPItemText(plot_); // the plot owns it
    item->setText(text);
    item->setColor(colour);
    item->setFont(font());
    item->setPositionAlignment(anchor);
    item->setPadding({5, 1, 5, 1});
    return item;
}

void PlotView::arrangeForBars() {
    plot().yAxis->setRangeReversed(true);
    plot().yAxis->setTickLength(0);
    plot().yAxis->grid()->setVisible(false);
    plot().axisRect()->setRangeDrag(Qt::Vertical);
    plot().axisRect()->setRangeZoom(Qt::Vertical);
}

void PlotView::addBarToLegend(const QColor& colour, const QString& name) {
    auto* legendIcon = new QCPBars(plot().yAxis, plot().xAxis); // It has no data.
    legendIcon->setPen(Qt::NoPen);
    legendIcon->setBrush(colour);
    addToLegend(legendIcon, name);
}

double PlotView::drawBar(std::size_t rowIndex, const Metric& metric, double position, double thickness,
                         const QColor& colour, const QString& note) {
    const Result& row = results().rows()[rowIndex];
    const auto value = metric.valueOf(row);
    const Interval interval = metric.intervalOf(row).value_or(Interval{value.value_or(0), value.value_or(0)});
    QString text;
    QColor ink = palette().color(QPalette::Text);
    if (value) {
        auto* bar = new QCPItemRect(&plot());
        // 0.46 in place of a half leaves a thin gap between neighbouring bars.
        bar->topLeft->setCoords(0, position - (0.46 * thickness));
        bar->bottomRight->setCoords(*value, position + (0.46 * thickness));
        bar->setPen(Qt::NoPen);
        bar->setBrush(colour);
        auto* whisker = new QCPItemLine(&plot());
        whisker->start->setCoords(interval.low, position);
        whisker->end->setCoords(interval.high, position);
        whisker->setPen(QPen(palette().text(), 1.5 * lineScale()));
        text = valueText(metric, *value) + note;
    } else {
        text = statusSymbol(row.status) + ' ' + qt(statusWords(row));
        ink = statusColour(row.status, palette());
    }
    addText(text, ink, Qt::AlignLeft | Qt::AlignVCenter)->position->setCoords(interval.high, position);
    // Hover points along the bar let the user hover over any part of it.
    constexpr int hoverSteps = 24;
    for (int point = 0; point <= hoverSteps; ++point) {
        addHoverPoint(interval.high * point / hoverSteps, plot().yAxis, position, rowIndex);
    }
    return interval.high;
}

QString PlotView::valueText(const Metric& metric, double value) {
    if (metric.isTime()) {
        return qt(formatTime(value));
    }
    return qt(formatRounded(value, 3) + ' ' + metric.unit);
}

std::vector<PlotView::Marker> PlotView::markers() const {
    std::vector<Marker> markers;
    markers.reserve(hoverPoints_.size());
    for (const HoverPoint& point : hoverPoints_) {
        markers.push_back(
            {{plot_->xAxis->coordToPixel(point.x), point.yAxis->coordToPixel(point.y)}, point.row});
    }
    return markers;
}

std::optional<std::size_t> PlotView::rowAt(QPointF position) const {
    std::optional<std::size_t> nearest;
    double shortest = hoverRadius;
    for (const Marker& marker : markers()) {
        if (const double distance = QLineF(marker.position, position).length(); distance < shortest) {
            shortest = distance;
            nearest = marker.row;
        }
    }
    return nearest;
}

void PlotView::save(const QString& path) {
    // QCustomPlot cannot replace a file atomically, so draw into a temporary file first.
    const QTemporaryDir folder;
    QFile drawn(folder.filePath("plot"));
    bool isDrawn = false;
    if (path.endsWith(".pdf", Qt::CaseInsensitive)) {
        isDrawn = plot_->savePdf(drawn.fileName());
    } else {
        isDrawn =
            plot_->savePng(drawn.fileName(), /*width=*/0, /*height=*/0, imageScale); // 0: as on the screen
    }
    if (!folder.isValid() || !isDrawn || !drawn.open(QIODevice::ReadOnly)) {
        throw InputError("cannot draw the plot into a temporary file");
    }
    writeFileAtomically(path.toStdString(), drawn.readAll().toStdString());
}

// Choosing the current choice again redraws the plot and keeps the user's zoom.
void PlotView::changeEvent(QEvent* event) {
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        choose(choice_);
    }
}

void PlotView::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    choose(choice_);
}

void PlotView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    redraw();
}

} // namespace kernelscope

#include "moc_plot_view.cpp"
