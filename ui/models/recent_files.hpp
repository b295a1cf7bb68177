#pragma once

#include <QObject>
#include <QStringList>

namespace kernelscope {

/// The files that were opened last, the newest first. They are stored in the settings.
class RecentFiles : public QObject {
    Q_OBJECT

public:
    /// While this is false, add() does nothing. An unattended window clears it, since a script's files do not
    /// belong in the list.
    bool isEnabled = true;

    void add(const QString& path);
    /// Leaves out files that no longer exist.
    [[nodiscard]] static QStringList paths();

signals:
    void changed();
};

} // namespace kernelscope
