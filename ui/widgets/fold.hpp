#pragma once

#include <QAction>
#include <QWidget>

namespace kernelscope {

/// A heading that shows or hides the rarely needed fields below it.
class Fold : public QWidget {
public:
    Fold(const QString& title, QWidget* content);

    /// Puts a dot on the heading and opens the fold, since a forgotten setting would affect every result.
    void setInUse(bool isInUse);

private:
    void toggle();

    QString title_;
    QWidget* content_;
    QAction* toggle_;
    bool isOpen_ = false;
    bool isInUse_ = false;
};

} // namespace kernelscope
