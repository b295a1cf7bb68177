// Defines the functions of npy.hpp that are for .npz files. A .npz file is a ZIP archive with one .npy file
// for each array.

#include "base/system.hpp"
#include "formats/npy.hpp"

#include <QBuffer>

#include <minizip/unzip.h>
#include <minizip/zip.h>

namespace kernelscope {
namespace {

constexpr auto damagedArchive = "the .npz file is damaged or cut short";
constexpr std::string_view memberSuffix = ".npy";

/// The ZIP library, minizip, has a cursor that stands on one file of the archive. This is that file's name.
std::string nameOfCurrentFile(unzFile archive) {
    std::array<char, KiB> name{};
    unzGetCurrentFileInfo64(archive, nullptr, name.data(), name.size() - 1, nullptr, 0, nullptr, 0);
    return name.data();
}

/// Does what unzLocateFile() does, whose arguments differ between minizip and minizip-ng.
bool goToFile(unzFile archive, const std::string& name) {
    int status = unzGoToFirstFile(archive);
    while (status == UNZ_OK && nameOfCurrentFile(archive) != name) {
        status = unzGoToNextFile(archive);
    }
    return status == UNZ_OK;
}

/// The names of the archive's arrays, without ".npy".
std::vector<std::string> membersOf(unzFile archive) {
    std::vector<std::string> names;
    for (int status = unzGoToFirstFile(archive); status == UNZ_OK; status = unzGoToNextFile(archive)) {
        if (const std::string whole = nameOfCurrentFile(archive); whole.ends_with(memberSuffix)) {
            names.emplace_back(whole.substr(0, whole.size() - memberSuffix.size()));
        }
    }
    return names;
}

/// Decompresses one file of the archive into memory.
QByteArray unpacked(unzFile archive, const std::string& name) {
    unz_file_info64 info{};
    if (!goToFile(archive, name) ||
        unzGetCurrentFileInfo64(archive, &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
        unzOpenCurrentFile(archive) != UNZ_OK) {
        throw InputError("{}", damagedArchive);
    }
    // This is half of readNpy()'s limit, since the unpacked bytes are in memory beside the array.
    if (info.uncompressed_size > physicalMemoryBytes() / 4) {
        throw InputError("the array takes {}, and the limit in a .npz file is a quarter of this machine's {}",
                         formatBytes(info.uncompressed_size), formatBytes(physicalMemoryBytes()));
    }
    QByteArray bytes;
    QByteArray piece(MiB, '\0');
    int count = unzReadCurrentFile(archive, piece.data(), MiB);
    while (count > 0) {
        bytes.append(piece.constData(), count);
        count = unzReadCurrentFile(archive, piece.data(), MiB);
    }
    if (count < 0 || unzCloseCurrentFile(archive) != UNZ_OK) {
        throw InputError("{}", damagedArchive);
    }
    return bytes;
}

using OpenArchive = std::unique_ptr<void, int (*)(unzFile)>;

OpenArchive openArchive(const std::string& path) {
    OpenArchive archive(unzOpen64(path.c_str()), unzClose);
    if (!archive) {
        throw InputError("{}", damagedArchive);
    }
    return archive;
}

bool addToArchive(zipFile archive, const std::string& name, const HostArray& array) {
    const std::string header = npyHeaderOf(array.type(), {array.size()});
    const std::span<const std::byte> bytes = array.view().bytes;
    return zipOpenNewFileInZip(archive, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                               /*level=*/1) == ZIP_OK &&
           zipWriteInFileInZip(archive, header.data(), static_cast<unsigned>(header.size())) == ZIP_OK &&
           zipWriteInFileInZip(archive, bytes.data(), static_cast<unsigned>(bytes.size())) == ZIP_OK &&
           zipCloseFileInZip(archive) == ZIP_OK;
}

} // namespace

void writeNpz(const std::string& path, const std::map<std::string, HostArray>& arrays) {
    zipFile archive = zipOpen64(path.c_str(), APPEND_STATUS_CREATE);
    bool isWritten = archive != nullptr;
    for (const auto& [name, array] : arrays) {
        isWritten = isWritten && addToArchive(archive, name + std::string(memberSuffix), array);
    }
    if (archive == nullptr || zipClose(archive, nullptr) != ZIP_OK || !isWritten) {
        throw InputError("{} could not be written", path);
    }
}

std::vector<std::string> npzMembersOf(const std::string& path) {
    return membersOf(openArchive(path).get());
}

// `member` is the array that the user named. Without one, this reads the only array, or else the one whose
// name is `usual`.
ShapedArray readNpz(const std::string& path, const std::string& member, const std::string& usual) {
    const OpenArchive archive = openArchive(path);
    const std::vector<std::string> names = membersOf(archive.get());
    if (names.empty()) {
        throw InputError("this is a ZIP archive, such as a spreadsheet, and not a .npz file; save it as CSV");
    }
    std::string name = usual;
    if (!member.empty()) {
        name = member;
    } else if (names.size() == 1) {
        name = names.front();
    }
    if (std::ranges::count(names, name) == 0) {
        throw InputError(
            "this .npz file holds the arrays {}; pick one with {}, or as FILE.npz:NAME in a job file",
            fmt::join(names, ", "), Option{"--column"});
    }
    QByteArray bytes = unpacked(archive.get(), name + std::string(memberSuffix));
    QBuffer file(&bytes);
    file.open(QIODevice::ReadOnly);
    return readNpy(file);
}

} // namespace kernelscope
