#pragma once

#include "model/dispatch.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace kernelscope {

inline QJsonValue json(const std::string& text) {
    return QString::fromStdString(text);
}

inline QJsonValue json(std::uint64_t count) {
    return static_cast<qint64>(count);
}

inline QJsonValue json(const Extent& extent) {
    const Extent whole = extent.normalised();
    return QJsonArray{json(whole.x), json(whole.y), json(whole.z)};
}

template <typename Range, typename Convert>
QJsonArray jsonList(const Range& range, const Convert& convert) {
    QJsonArray list;
    for (const auto& each : range) {
        list.append(convert(each));
    }
    return list;
}

template <typename ObjectOrList>
std::string jsonText(const ObjectOrList& value) {
    return QJsonDocument(value).toJson().toStdString();
}

} // namespace kernelscope
