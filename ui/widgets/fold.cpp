#include "widgets/fold.hpp"

#include "style/icons.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {

Fold::Fold(const QString& title, QWidget* content)
    : title_(title), content_(content),
      toggle_(localAction(*this, title, "chevron_right", title, [this] { toggle(); })) {
    setLayout(columnOf({new ActionButton(toggle_), content}, 0));
    content->hide();
}

void Fold::toggle() {
    isOpen_ = !isOpen_;
    content_->setVisible(isOpen_);
    toggle_->setIcon(iconNamed(isOpen_ ? "expand_more" : "chevron_right"));
}

void Fold::setInUse(bool isInUse) {
    QString label = title_;
    if (isInUse) {
        label += " ●";
    }
    toggle_->setText(label);
    const bool hasComeIntoUse = isInUse && !isInUse_;
    isInUse_ = isInUse;
    if (hasComeIntoUse && !isOpen_) {
        toggle_->trigger();
    }
}

} // namespace kernelscope
