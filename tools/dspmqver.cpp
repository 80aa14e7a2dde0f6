#include <sys/utsname.h>

#include <array>

#include "libqm/base/installation.h"
#include "libqm/base/text.h"
#include "libqm/base/version.h"
#include "tools/common/control.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

constexpr std::int64_t every_field = 16383;
/// Version, InstName, InstDesc, InstPath and Primary.
constexpr std::int64_t installation_fields = 2 + 128 + 256 + 512 + 2048;

struct VersionField {
    std::int64_t number;
    std::string_view label;
    std::string value;
};

auto version_fields(const Home& home) {
    utsname system{};
    ::uname(&system);
    return std::to_array<VersionField>({
        {1, "Name:", "qmkit"},
        {2, "Version:", std::string{ibm_version}},
        {4, "Level:", fmt::format("qmkit-{}", version())},
        {8, "BuildType:", "Production"},
        {16, "Platform:", fmt::format("qmkit for Linux ({} platform)", system.machine)},
        {32, "Mode:", fmt::format("{}-bit", sizeof(void*) * 8)},
        {64, "O/S:", fmt::format("{} {}", system.sysname, system.release)},
        {512, "InstName:", std::string{installation_name}},
        {256, "InstDesc:", fmt::format("qmkit {}", version())},
        {2048, "Primary:", "N/A"},
        {128, "InstPath:", installation_path()},
        {4096, "DataPath:", home.path()},
        {1024, "MaxCmdLevel:", std::string{ibm_command_level}},
        {8192, "LicenseType:", "MIT"},
    });
}

}  // namespace
}  // namespace qm::cli

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    std::int64_t wanted = 0;
    bool bare = false, installations = false;
    ControlCommand command("dspmqver", "show the version and the installation", ControlExit::bad_arguments);
    command
        .describe(
            "Version and MaxCmdLevel give the release of IBM MQ whose commands qmkit follows, because that "
            "is what scripts compare. Level gives qmkit's own release, and DataPath is QM_HOME.")
        .example("Show everything", "dspmqver")
        .example("Print the folder in which the managers live", "dspmqver -b -f 4096");
    command.flag("-b", bare, "Leave out the labels.");
    command.option(
        "-f", "SUM",
        [&](const std::string& text) {
            wanted = parse_integer(text).value_or(0);
            if (wanted <= 0 || (wanted & every_field) == 0)
                throw Error{Exit::usage, fmt::format("-f {} names no field", text)};
        },
        "Only these fields, as the sum of: 1 Name, 2 Version, 4 Level, 8 BuildType, 16 Platform, 32 Mode, "
        "64 O/S, 128 InstPath, 256 InstDesc, 512 InstName, 1024 MaxCmdLevel, 2048 Primary, 4096 DataPath, "
        "8192 LicenseType.");
    command.flag("-i", installations, "Only the fields that describe the installation.");
    command.ignore_flag("-a,-v", "Show every component, or more detail. There is only qmkit.");
    command.ignore_option("-p", "SUM", "Which components to show.");

    command.control({}, [&](const Home& home) {
        if (wanted == 0) wanted = installations ? installation_fields : every_field;
        for (const auto& [number, label, value] : version_fields(home))
            if ((wanted & number) != 0)
                println("{:{}}{}", bare ? "" : label, bare ? 0 : 13, printable(value));
        return ControlExit::done;
    });
    return command.run(argc, argv);
}
