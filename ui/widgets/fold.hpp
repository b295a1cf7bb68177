#pragma once

#include <QAction>
#include <QWidget>

namespace kernelscope {

/// A heading that shows or hides the rarely needed fields below it.
class Fold : public QWidget {
public:
    Fold(const QString& title, QWidget* content);

    /// Says whether any field inside differs from its default. If so, the heading gets a dot. The fold also
    /// opens when it comes into use, since a forgotten setting would affect every result.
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
