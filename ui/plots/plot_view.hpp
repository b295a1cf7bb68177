#pragma once

#include "analysis/metric.hpp"
#include "models/results_model.hpp"

#include <QWidget>

class QCPAbstractPlottable;
class QCPAxis;
class QCPItemText;
class QCustomPlot;

namespace kernelscope {

/// What the user chose to see.
struct PlotChoice {
    const Metric* metric = allMetrics().data();
    std::string caseName;              ///< Empty: all cases.
    std::optional<std::uint64_t> size; ///< For plots of one size.
    std::optional<std::size_t> device; ///< For plots of one device.

    [[nodiscard]] bool shows(const Series& series) const {
        return caseName.empty() || series.caseName == caseName;
    }
};

/// What all plots share: theme, legend, hover, zoom and saving. A subclass draws the data.
class PlotView : public QWidget {
    Q_OBJECT

public:
    explicit PlotView(const ResultsModel& results);

    void show(const PlotChoice& choice);
    void resetZoom();

    /// As PDF if the name ends in .pdf, else as PNG. Throws InputError.
    void save(const QString& path);

    /// Where each drawn result is, in this widget's pixels.
    struct Marker {
        QPointF position;
        std::size_t row;
    };
    [[nodiscard]] std::vector<Marker> markers() const;

signals:
    void resultClicked(const kernelscope::Result& row);

protected:
    /// Adds plottables and items to the empty plot, and sets the axes' ranges unless isZoomed().
    virtual void draw(const PlotChoice& choice) = 0;

    [[nodiscard]] virtual QString emptyHint() const;

    [[nodiscard]] const ResultsModel& results() const { return results_; }
    [[nodiscard]] QCustomPlot& plot() const { return *plot_; }
    [[nodiscard]] bool isZoomed() const { return isZoomed_; }

    /// Makes a result answer to hovering and clicks, at `x` on the bottom axis and `y` on `yAxis`.
    void addMarker(double x, const QCPAxis* yAxis, double y, std::size_t row) {
        anchors_.push_back({x, yAxis, y, row});
    }
    void addToLegend(QCPAbstractPlottable* plottable, const QString& name);
    QCPItemText* addText(const QString& text, const QColor& colour, Qt::Alignment anchor);

    /// For a list of horizontal bars, read from the top.
    void arrangeForBars();
    void addBarToLegend(const QColor& colour, const QString& name);

    /// A horizontal bar with its interval and value, or the status of a row without one. Returns its length.
    double drawBar(std::size_t rowIndex, const Metric& metric, double position, double thickness,
                   const QColor& colour, const QString& note = "");

    static void setUpMetricAxis(QCPAxis& axis, const Metric& metric, bool isLogarithmic);

    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    struct Anchor {
        double x;
        const QCPAxis* yAxis;
        double y;
        std::size_t row;
    };

    void redraw();
    void applyPalette();
    void layOutLegend();
    void connectMouse();
    [[nodiscard]] const Result* resultNear(QPointF position) const;

    const ResultsModel& results_;
    QCustomPlot* plot_;
    PlotChoice choice_;
    std::vector<Anchor> anchors_;
    std::vector<QCPAbstractPlottable*> legendEntries_;
    bool isZoomed_ = false;
};

} // namespace kernelscope
