#include "widgets/empty_state.hpp"

#include "style/icons.hpp"
#include "style/text_label.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QPainter>

namespace kernelscope {
namespace {

class LargeIcon : public QWidget {
public:
    explicit LargeIcon(QString name) : name_(std::move(name)) { setFixedHeight(56); }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        paintIcon(painter, rect(), name_, palette().color(QPalette::PlaceholderText));
    }

    QString name_;
};

} // namespace

QWidget* emptyState(const QString& iconName, const QString& title, const QString& advice,
                    const QList<QAction*>& actions) {
    QLabel* top = heading(title, TextStyle::Subtitle);
    QLabel* below = remark(advice);
    for (QLabel* label : {top, below}) {
        label->setAlignment(Qt::AlignCenter);
    }
    // The buttons go between two gaps, which centre them.
    QBoxLayout* buttons = rowOf({BoxPart::gap(), BoxPart::gap()});
    for (QAction* action : actions) {
        const auto look =
            action == actions.front() ? ActionButton::Look::Primary : ActionButton::Look::Outlined;
        buttons->insertWidget(buttons->count() - 1, new ActionButton(action, look));
    }
    QWidget* state =
        widgetOf(columnOf({BoxPart::gap(), new LargeIcon(iconName), top, below, buttons, BoxPart::gap()}));
    state->setContentsMargins(space::wide, 0, space::wide, 0);
    return state;
}

} // namespace kernelscope
