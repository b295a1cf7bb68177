#pragma once

#include "analysis/metric.hpp"
#include "analysis/shown_rows.hpp"

#include <QWidget>

class QCPAbstractPlottable;
class QCPAxis;
class QCPGraph;
class QCPItemText;
class QCPScatterStyle;
class QCPTextElement;
class QCustomPlot;

namespace kernelscope {

/// Jobs without a time are marked along the bottom, at this fraction of the plot's height. They are placed on
/// the hidden right axis, `yAxis2`, which the plot must set to run from 0 to 1.
inline constexpr double failureStrip = 0.035;
/// With more points than this, markers overlap and a thick line is slow to draw.
inline constexpr std::size_t mostMarkedPoints = 300;

/// What the user chose to see.
struct PlotChoice {
    /// The quantity that is plotted, such as the bandwidth or the time.
    const Metric* metric = allMetrics().data();
    std::string caseName;              ///< Empty: all cases.
    std::optional<std::uint64_t> size; ///< For plots of one size.
    std::optional<std::size_t> device; ///< For plots of one device.
    std::optional<std::size_t> row;    ///< The selected result.
    std::vector<std::string> axes;     ///< For a sweep: the parameters on its axes.

    bool operator==(const PlotChoice&) const = default;
    [[nodiscard]] bool shows(const Series& series) const {
        return caseName.empty() || series.caseName == caseName;
    }
};

/// What all plots share: theme, legend, hover, zoom and saving. A subclass draws the data. A "row" is one
/// result, given by its index in ShownRows::rows(). The methods that set up axes are in plot_view_axes.cpp.
class PlotView : public QWidget {
    Q_OBJECT

public:
    explicit PlotView(const ShownRows& results);

    /// Draws `choice`, now or when the plot is next shown. If only the selected row has changed, only the
    /// frame around it moves.
    void choose(const PlotChoice& choice);
    /// Whether the plot is visible and up to date for `choice`.
    [[nodiscard]] bool isShowing(const PlotChoice& choice) const;
    void resetZoom();

    /// Saves as PDF if the name ends in .pdf, otherwise as PNG. Throws InputError.
    void save(const QString& path);
    /// Renders the plot even while it is hidden. Returns a null image if there is nothing to show.
    [[nodiscard]] QImage picture();

    /// Where a drawn result is, in this widget's pixels. A bar has many markers along its length.
    struct Marker {
        QPointF position;
        std::size_t row;
    };
    [[nodiscard]] std::vector<Marker> markers() const;

signals:
    void resultClicked(std::size_t row);

protected:
    /// Adds plottables and items to the empty plot, and sets the axes' ranges unless isZoomed().
    virtual void draw(const PlotChoice& choice) = 0;

    /// The text in the middle of the plot while isEmpty().
    [[nodiscard]] virtual QString emptyHint() const;
    [[nodiscard]] virtual bool isEmpty() const { return hoverPoints_.empty(); }
    /// The size of the frame around the selected point, in pixels.
    [[nodiscard]] virtual QSizeF selectionSize() const { return {15, 15}; }
    /// The row that is hovered or clicked at this pixel. By default it is the nearest one within a few
    /// pixels.
    [[nodiscard]] virtual std::optional<std::size_t> rowAt(QPointF position) const;
    /// The tooltip for this pixel. By default it describes the row there.
    [[nodiscard]] virtual QString describeAt(QPointF position) const;
    /// Whether draw() shows something of the selected row, and so must be called again for another.
    [[nodiscard]] virtual bool dependsOnSelection() const { return false; }

    /// The latest row of each series at the chosen case, size and device, the newest first.
    /// A series is one configuration (all of a job's settings but its size) on one device.
    [[nodiscard]] std::vector<std::size_t> rowsAtChosenSize() const;
    [[nodiscard]] const Result* selectedResult() const;
    /// The label of the row's device, elided to `width` pixels.
    [[nodiscard]] QString deviceLabelOf(std::size_t row, int width) const;

    [[nodiscard]] const ShownRows& results() const { return results_; }
    [[nodiscard]] QCustomPlot& plot() const { return *plot_; }
    [[nodiscard]] bool isZoomed() const { return isZoomed_; }

    /// Registers a result for hovering and clicks, at `x` on the bottom axis and `y` on `yAxis`. It draws
    /// nothing.
    void addHoverPoint(double x, QCPAxis* yAxis, double y, std::size_t row) {
        hoverPoints_.push_back({x, yAxis, y, row});
    }
    void addToLegend(QCPAbstractPlottable* plottable, const QString& name);
    /// Sets the line of text below the legend.
    void setNote(const QString& text);
    /// The scale factor for lines and markers. It grows with the font, for a projector.
    [[nodiscard]] double lineScale() const { return std::max(fontMetrics().height() / 15.0, 1.0); }
    /// The line style that tells a curve from others of its colour. The styles repeat.
    static Qt::PenStyle dashesOf(std::size_t number);
    /// For an entry of SeriesSet::deviceLabels(): how many earlier entries are other runs of the same
    /// hardware.
    [[nodiscard]] std::size_t earlierRunsOf(std::size_t device) const;
    /// For such an entry: the hardware's own colour, which gets paler with each further run.
    [[nodiscard]] QColor colourOf(std::size_t device) const;
    [[nodiscard]] QColor colourOfDeviceOf(std::size_t row) const;
    /// The colour and shape for the points of a series. `styleIndex` chooses both, and both repeat. `size` is
    /// in pixels.
    [[nodiscard]] QCPScatterStyle pointStyleOf(std::size_t styleIndex, double size = 6) const;
    /// The same shape in another colour.
    [[nodiscard]] QCPScatterStyle pointStyleOf(std::size_t styleIndex, const QColor& colour,
                                               double size = 6) const;
    /// Adds a graph of points with no line between them.
    QCPGraph* addMarks(const QCPScatterStyle& style, QCPAxis* yAxis = nullptr);
    /// Adds an empty graph whose points are crosses for failed jobs. With `areRefusals` they are circles, for
    /// the jobs that the device does not support.
    QCPGraph* addFailureMarks(bool areRefusals, QCPAxis* yAxis = nullptr);
    /// Adds `marks` to the legend only if it has any points.
    void addToLegendIfUsed(QCPGraph* marks, const QString& name);
    /// Adds a text that the caller must then position. `anchor` is the side of the text that lies at that
    /// position.
    QCPItemText* addText(const QString& text, const QColor& colour, Qt::Alignment anchor);

    /// Sets up the axes for horizontal bars, listed from the top.
    void arrangeForBars();
    /// Adds a legend entry whose icon is a block of `colour`.
    void addBarToLegend(const QColor& colour, const QString& name);

    /// Draws a horizontal bar with its confidence interval and value, or the status if the row has no value.
    /// `position` (the bar's middle) and `thickness` are in units of the vertical axis, and `note` follows
    /// the value. Returns the upper end of the interval.
    double drawBar(std::size_t rowIndex, const Metric& metric, double position, double thickness,
                   const QColor& colour, const QString& note = "");

    /// A value with its unit, such as "59.9 ms" or "2917 GB/s".
    static QString valueText(const Metric& metric, double value);
    /// Lets `axis` run from 0 to `end`, or to 100 if there are no values and `end` is 0.
    static void setRangeFromZero(QCPAxis& axis, double end);
    static void setUpMetricAxis(QCPAxis& axis, const Metric& metric, bool isLogarithmic);

    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    /// Where a result is drawn, in the coordinates of the axes.
    struct HoverPoint {
        double x;
        QCPAxis* yAxis;
        double y;
        std::size_t row;
    };

    void redraw();
    void applyPalette();
    /// Fills the legend with as many of `legendEntries_` as fit, and counts the others in a last entry.
    void layOutLegend();
    void connectMouse();
    /// Draws a frame around the selected row's point. Bars get no frame.
    void markSelection();

    const ShownRows& results_;
    QCustomPlot* plot_;
    QCPTextElement* note_;
    PlotChoice choice_;
    std::vector<HoverPoint> hoverPoints_;
    /// Collected during draw(), and put into the legend afterwards.
    std::vector<QCPAbstractPlottable*> legendEntries_;
    std::vector<QCPGraph*> selectionFrames_;
    /// ShownRows::revision() at the last redraw().
    std::uint64_t drawnRevision_ = 0;
    /// The user has zoomed or dragged the view, so a redraw must leave the axes' ranges alone.
    bool isZoomed_ = false;
};

} // namespace kernelscope
