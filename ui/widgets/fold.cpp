#include "widgets/fold.hpp"

#include "style/icons.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {

Fold::Fold(const QString& title, QWidget* content)
    : title_(title), toggle_(localAction(*this, title, "chevron_right", title, [this, content] {
          content->setVisible(content->isHidden());
          toggle_->setIcon(iconNamed(content->isHidden() ? "chevron_right" : "expand_more"));
          toggle_->setData(!content->isHidden());
      })) {
    setLayout(columnOf({new ActionButton(toggle_), content}, 0));
    content->hide();
}

void Fold::setInUse(bool isInUse) {
    toggle_->setText(title_ + (isInUse ? " ●" : ""));
    if (!std::exchange(isInUse_, isInUse) && isInUse && !toggle_->data().toBool()) {
        toggle_->trigger();
    }
}

} // namespace kernelscope
