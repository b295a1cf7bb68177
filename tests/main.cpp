// The main function of each test program: PROGRAM SUITE [Qt Test's arguments].

#include "support/support.hpp"

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

int main(int argc, char** argv) {
    const auto& all = kernelscope::test::suites();
    const auto suite = all.find(argc > 1 ? argv[1] : "");
    if (suite == all.end()) {
        for (const auto& [name, make] : all) {
            qInfo("%s %s", argv[0], name.c_str());
        }
        return EXIT_FAILURE;
    }
    const Application application(argc, argv);
    Application::setAttribute(Qt::AA_Use96Dpi);
    return QTest::qExec(suite->second().get(), argc - 1, argv + 1);
}
