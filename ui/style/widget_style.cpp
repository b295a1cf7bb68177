#include "style/widget_style.hpp"

#include "style/sizes.hpp"
#include "style/theme.hpp"

#include <QApplication>
#include <QFocusEvent>
#include <QFocusFrame>
#include <QPainter>
#include <QPointer>
#include <QProxyStyle>
#include <QStyleOption>

namespace kernelscope {
namespace {

/// Adapts Fusion, which is the one of Qt's styles that follows a palette on every desktop. Qt asks a style to
/// draw or measure each element of a widget. The overrides handle a few elements, and pass the rest to
/// Fusion.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        // These frames are left out, for a flat look.
        if (element == PE_FrameTabWidget || element == PE_FrameTabBarBase ||
            element == PE_FrameStatusBarItem) {
            return;
        }
        if (const auto* item = qstyleoption_cast<const QStyleOptionViewItem*>(option);
            item != nullptr && element == PE_PanelItemViewRow) {
            const QStyleOptionViewItem soft = softlySelected(*item);
            QProxyStyle::drawPrimitive(element, &soft, painter, widget);
            return;
        }
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        // Fusion's outlines are darker than the window and invisible in a dark theme, so redraw them.
        const bool isUnfocusedField = element == PE_FrameLineEdit && !option->state.testFlag(State_HasFocus);
        if ((element == PE_IndicatorCheckBox || isUnfocusedField) && isDark(option->palette)) {
            QColor outline = option->palette.color(QPalette::PlaceholderText);
            if (isUnfocusedField) {
                outline = outline.darker(150);
            }
            drawOutline(*painter, option->rect, QPen(outline));
        }
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        const QRect& place = option->rect;
        if (element == CE_TabBarTabShape) {
            underlineTab(*painter, *option);
        } else if (element == CE_FocusFrame) {
            // The focus ring is orange, and 2 pixels wide.
            drawOutline(*painter, place, QPen(seriesColour(1, option->palette), 2));
        } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea ||
                   (element == CE_Header && widget != nullptr && widget->inherits("QTableCornerButton"))) {
            // A table's header is flat, with a thin line below it if it is the horizontal one.
            painter->fillRect(place, option->palette.base());
            if (option->state.testFlag(State_Horizontal)) {
                painter->fillRect(place.left(), place.bottom(), place.width(), 1,
                                  lineColour(option->palette));
            }
        } else if (const auto* item = qstyleoption_cast<const QStyleOptionViewItem*>(option)) {
            const QStyleOptionViewItem soft = softlySelected(*item);
            QProxyStyle::drawControl(element, &soft, painter, widget);
        } else if (element != CE_Splitter) {
            // A splitter's handle is not drawn, so it shows only as a gap.
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }

    QRect subElementRect(SubElement element, const QStyleOption* option,
                         const QWidget* widget) const override {
        // Fusion keeps a tab's margins when the tab is squeezed, and cuts off its text.
        if (element == SE_TabBarTabText) {
            return option->rect;
        }
        return QProxyStyle::subElementRect(element, option, widget);
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        if (metric == PM_FocusFrameHMargin || metric == PM_FocusFrameVMargin) {
            // The focus ring gets no margin, so that it stays within its widget, where nothing clips it. Item
            // views use the same metric to pad their text, so they still get a margin.
            const bool isFocusRing = qobject_cast<const QFocusFrame*>(widget) != nullptr;
            return isFocusRing ? 0 : 2;
        }
        if (metric == PM_SplitterWidth) {
            return space::normal;
        }
        return QProxyStyle::pixelMetric(metric, option, widget);
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override {
        // These hints are questions, to which 0 answers no and 1 answers yes.
        if (hint == SH_FocusFrame_Mask || hint == SH_DialogButtonBox_ButtonsHaveIcons) {
            return 0;
        }
        if (hint == SH_FocusFrame_AboveWidget) {
            return 1;
        }
        return QProxyStyle::styleHint(hint, option, widget, returned);
    }

    /// Draws a ring around a widget that the Tab key has focused, until the focus moves again.
    bool eventFilter(QObject* watched, QEvent* event) override {
        auto* widget = qobject_cast<QWidget*>(watched);
        if (widget != nullptr && event->type() == QEvent::FocusIn) {
            const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
            delete ring_;
            if (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason) {
                ring_ = new QFocusFrame(widget);
                ring_->setWidget(widget);
            }
        }
        return false;
    }

private:
    /// A selected row is only tinted, so that its text keeps the colour of its status.
    static QStyleOptionViewItem softlySelected(QStyleOptionViewItem item) {
        item.palette.setColor(QPalette::Highlight,
                              tinted(item.palette.color(QPalette::Base), accentColour(item.palette), 0.22F));
        item.palette.setColor(QPalette::HighlightedText, item.palette.color(QPalette::Text));
        return item;
    }

    static void underlineTab(QPainter& painter, const QStyleOption& tab) {
        int thickness = 1;
        QColor colour = lineColour(tab.palette);
        if (tab.state.testFlag(State_Selected)) {
            thickness = 3;
            colour = accentColour(tab.palette);
        }
        painter.fillRect(tab.rect.left(), tab.rect.bottom() + 1 - thickness, tab.rect.width(), thickness,
                         colour);
    }

    static void drawOutline(QPainter& painter, const QRect& place, const QPen& pen) {
        const double inset = pen.widthF() / 2;
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(pen);
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(place).adjusted(inset, inset, -inset, -inset), 2, 2);
        painter.restore();
    }

    QPointer<QFocusFrame> ring_;
};

} // namespace

void applyStyle() {
    auto* style = new Style;
    QApplication::setStyle(style);
    QApplication::instance()->installEventFilter(style);
}

} // namespace kernelscope
