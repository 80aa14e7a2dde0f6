// The static commands are one file with several names, as each would otherwise hold its own 6 MB of
// libraries. The names are hard links, so /proc/self/exe gives the right one even through a user's symbolic
// link.

#include <sysexits.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string_view>
#include <utility>

// The build gives each command's `main` this name.
extern "C" int qmput_main(int, char**);
extern "C" int qmget_main(int, char**);
extern "C" int amqsput_main(int, char**);
extern "C" int amqsget_main(int, char**);
extern "C" int amqspub_main(int, char**);

int main(int argc, char** argv) {
    constexpr std::array<std::pair<std::string_view, int (*)(int, char**)>, 5> commands{
        {{"qmput", qmput_main},
         {"qmget", qmget_main},
         {"amqsput", amqsput_main},
         {"amqsget", amqsget_main},
         {"amqspub", amqspub_main}}};
    std::error_code without_proc;
    const std::filesystem::path file =
        std::filesystem::read_symlink("/proc/self/exe", without_proc).filename();
    // The kernel adds a word to the name of a file that an upgrade has just replaced.
    const std::string_view name = without_proc ? program_invocation_short_name : file.c_str();
    for (const auto& [command, run] : commands)
        if (name.starts_with(command)) return run(argc, argv);
    std::fputs(
        "This program is qmput, qmget, amqsput, amqsget or amqspub, according to its file's name.\n"
        "To call it by another, make a symbolic link and not a copy.\n",
        stderr);
    return EX_USAGE;
}
