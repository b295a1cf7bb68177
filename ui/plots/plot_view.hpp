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

/// Jobs without a timing are marked along the bottom, at this fraction of the plot's height.
inline constexpr double failureStrip = 0.035;
/// With more points than this, markers overlap and a thick line is slow to draw.
inline constexpr std::size_t mostMarkedPoints = 300;

/// What the user chose to see.
struct PlotChoice {
    const Metric* metric = allMetrics().data();
    std::string caseName;              ///< Empty: all cases.
    std::optional<std::uint64_t> size; ///< For plots of one size.
    std::optional<std::size_t> device; ///< For plots of one device.
    std::optional<std::size_t> row;    ///< The selected result.
    std::vector<std::string> axes;     ///< For a sweep.

    bool operator==(const PlotChoice&) const = default;
    [[nodiscard]] bool shows(const Series& series) const {
        return caseName.empty() || series.caseName == caseName;
    }
};

/// What all plots share: theme, legend, hover, zoom and saving. A subclass draws the data.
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

    /// Where each drawn result is, in this widget's pixels.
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

    [[nodiscard]] virtual QString emptyHint() const;
    [[nodiscard]] virtual bool isEmpty() const { return anchors_.empty(); }
    /// The size of the frame around the selected point, in pixels.
    [[nodiscard]] virtual QSizeF selectionSize() const { return {15, 15}; }
    [[nodiscard]] virtual std::optional<std::size_t> rowAt(QPointF position) const;

    /// The latest row of each series at the chosen case, size and device, the newest first.
    [[nodiscard]] std::vector<std::size_t> rowsAtChosenSize() const;
    [[nodiscard]] const Result* selectedResult() const;
    [[nodiscard]] QString deviceLabelOf(std::size_t row, int width) const;

    [[nodiscard]] const ShownRows& results() const { return results_; }
    [[nodiscard]] QCustomPlot& plot() const { return *plot_; }
    [[nodiscard]] bool isZoomed() const { return isZoomed_; }

    /// Registers a result for hovering and clicks, at `x` on the bottom axis and `y` on `yAxis`.
    void addMarker(double x, QCPAxis* yAxis, double y, std::size_t row) {
        anchors_.push_back({x, yAxis, y, row});
    }
    void addToLegend(QCPAbstractPlottable* plottable, const QString& name);
    /// Sets the line of text below the legend.
    void addNote(const QString& text);
    /// The scale factor for lines and markers. It grows with the font, for a projector.
    [[nodiscard]] double weight() const { return std::max(fontMetrics().height() / 15.0, 1.0); }
    static Qt::PenStyle dashesOf(std::size_t device);
    /// `look` numbers the marker's colour and shape. Both repeat.
    [[nodiscard]] QCPScatterStyle markerOf(std::size_t look, double size = 6) const;
    /// Adds a graph of points with no line between them.
    QCPGraph* addMarks(const QCPScatterStyle& style, QCPAxis* yAxis = nullptr);
    /// Adds an empty graph whose points are crosses for failed jobs, or circles for unsupported ones.
    QCPGraph* addFailureMarks(bool areRefusals, QCPAxis* yAxis = nullptr);
    void addToLegendIfUsed(QCPGraph* marks, const QString& name);
    QCPItemText* addText(const QString& text, const QColor& colour, Qt::Alignment anchor);

    /// Sets up the axes for horizontal bars, listed from the top.
    void arrangeForBars();
    void addBarToLegend(const QColor& colour, const QString& name);

    /// Draws a horizontal bar with its confidence interval and value, or the status if the row has no value.
    /// Returns the upper end of the interval.
    double drawBar(std::size_t rowIndex, const Metric& metric, double position, double thickness,
                   const QColor& colour, const QString& note = "");

    /// "59.9 ms", "2917 GB/s".
    static QString valueText(const Metric& metric, double value);
    /// Lets `axis` run from 0 to `end`, or to 100 if there are no values and `end` is 0.
    static void setRangeFromZero(QCPAxis& axis, double end);
    static void setUpMetricAxis(QCPAxis& axis, const Metric& metric, bool isLogarithmic);

    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    /// Where a result is drawn, in the coordinates of the axes.
    struct Anchor {
        double x;
        QCPAxis* yAxis;
        double y;
        std::size_t row;
    };

    void redraw();
    void applyPalette();
    void layOutLegend();
    void connectMouse();
    void markSelection();

    const ShownRows& results_;
    QCustomPlot* plot_;
    QCPTextElement* note_;
    PlotChoice choice_;
    std::vector<Anchor> anchors_;
    std::vector<QCPAbstractPlottable*> legendEntries_;
    std::vector<QCPGraph*> selectionFrames_;
    std::uint64_t drawnRevision_ = 0;
    bool isZoomed_ = false;
};

} // namespace kernelscope
