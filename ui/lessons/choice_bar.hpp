#pragma once

#include <QBoxLayout>
#include <QWidget>

#include <optional>

namespace kernelscope {

/// A question's choices, as a row of buttons.
class ChoiceBar : public QWidget {
    Q_OBJECT

public:
    ChoiceBar();

    /// Marks the `right` choice, and the `picked` one if that is another. Hidden if there are no choices.
    void showChoices(const std::vector<std::string>& choices, std::optional<std::size_t> picked,
                     std::optional<std::size_t> right);

signals:
    void picked(std::size_t choice);

private:
    QBoxLayout* row_;
};

} // namespace kernelscope
