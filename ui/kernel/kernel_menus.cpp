#include "kernel/kernel_menus.hpp"

#include "cases/catalogue.hpp"
#include "models/examples.hpp"
#include "style/icons.hpp"
#include "style/plain_text.hpp"

namespace kernelscope {

QMenu* makeCopyMenu(Workspace& workspace, QWidget* parent) {
    auto* menu = new QMenu("&Edit a built-in kernel", parent);
    menu->setIcon(iconNamed("edit"));
    for (const BuiltInCase* builtInCase : allCases()) {
        QMenu& variants = *menu->addMenu(qt(builtInCase->name()));
        for (const Variant& variant : builtInCase->facts().variants) {
            const std::string name = builtInCase->name() + ':' + variant.name;
            QAction* entry = variants.addAction(qt(variant.name), menu,
                                                [&workspace, name] { emit workspace.copyWanted(name); });
            entry->setObjectName(qt("edit " + name));
        }
    }
    return menu;
}

QMenu* makeExamplesMenu(Workspace& workspace, QWidget* parent) {
    auto* menu = new QMenu("E&xamples", parent);
    menu->setIcon(iconNamed("description"));
    for (const Example& example : allExamples()) {
        menu->addAction(example.title, menu, [&workspace, example] {
            // installedPathOf() first copies any missing examples to the user's data folder, which can fail.
            // guarded() reports the InputError.
            workspace.commands.guarded([&] { emit workspace.fileWanted(installedPathOf(example)); });
        });
    }
    return menu;
}

} // namespace kernelscope
