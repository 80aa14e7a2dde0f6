#include "libqm/base/installation.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "libqm/base/version.h"

namespace qm {

std::filesystem::path installation_path() {
    // The library's place counts, since the program that loaded it may be anywhere.
    static const char in_this_library = 0;
    Dl_info library{};
    ::dladdr(&in_this_library, &library);
    std::filesystem::path folder = std::filesystem::canonical(library.dli_fname).parent_path();
    // A system prefix holds IBM's layout in a subfolder.
    if (folder.filename() == "qmkit") folder = folder.parent_path();  // The commands' private libraries.
    if (auto own = folder / "qmkit/mqm"; std::filesystem::exists(own)) return own;
    while (folder.has_relative_path() && !std::filesystem::exists(folder / "bin"))
        folder = folder.parent_path();
    return folder;
}

std::string host_name() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::string banner() {
    return fmt::format("qmkit {} (C) Copyright The qmkit authors.", version());
}

}  // namespace qm
