#include "libqm/define/services.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <iomanip>
#include <sstream>

#include "libqm/base/error.h"
#include "libqm/base/inserts.h"
#include "libqm/base/installation.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/running.h"
#include "libqm/objects/types.h"

namespace qm {
namespace {

/// What START SERVICE last ran, named after the service. A dump or a backup may come from another system, so
/// strmqm and endmqm run only what has been asked for in this place.
struct ServiceConsent {
    static constexpr std::string_view record_kind = "service-consent";

    std::string terms;

    static void fields(auto& field) { field(1, &ServiceConsent::terms); }
};

std::string terms_of(Transaction& tx, const Object& service) {
    std::string terms = std::filesystem::canonical(tx.manager().home().path());
    for (const auto attribute : words_of("STARTCMD STARTARG STOPCMD STOPARG STDOUT STDERR"))
        terms += fmt::format("\n{}", service.text(attribute));
    return terms;
}

bool has_consent(Transaction& tx, const Object& service) {
    const auto consent = tx.find<ServiceConsent>(service.name);
    return consent && consent->terms == terms_of(tx, service);
}

void require_private_manager(const Manager& manager) {
    struct stat folder {};
    if (::stat(manager.home().manager_folder(manager.name()).c_str(), &folder) == 0 &&
        folder.st_uid == ::geteuid() && (folder.st_mode & (S_IWGRP | S_IWOTH)) == 0)
        return;
    throw Error{Exit::not_authorised, "services run only for the owner of a manager that is not shared",
                "Run the program yourself, or from systemd."};
}

void require_consent(Transaction& tx, const Object& service) {
    if (has_consent(tx, service)) return;
    require_private_manager(tx.manager());
    throw Error{Exit::refused,
                fmt::format("its commands are new here, and it would run {} {}",
                            printable(service.text("STARTCMD")), printable(service.text("STARTARG"))),
                "Start it once, and from then on it starts with the manager: " +
                    mqsc_line(tx.manager_name(), "START SERVICE", service.name)};
}

Program program_of(Transaction& tx, const Object& service, std::string_view command,
                   std::string_view arguments, const std::optional<ServiceProcess>& server) {
    const Home& home = tx.manager().home();
    const std::filesystem::path folder = home.manager_folder(tx.manager_name());
    Inserts inserts{{"QMNAME", tx.manager_name()},
                    {"MQ_SERVICE_NAME", service.name},
                    {"MQ_INSTALL_PATH", installation_path() / ""},
                    {"MQ_DATA_PATH", home.path() / ""},
                    {"MQ_Q_MGR_DATA_PATH", folder / ""},
                    {"MQ_Q_MGR_DATA_NAME", folder.filename()}};
    if (server) inserts["MQ_SERVER_PID"] = std::to_string(server->process.pid);

    Program program{.variable = "QM_HOME=" + home.path().native(),
                    .output = with_inserts(service.text("STDOUT"), inserts),
                    .errors = with_inserts(service.text("STDERR"), inserts)};
    // Blanks separate the arguments, except within double quotes.
    std::istringstream words{fmt::format("{} {}", service.text(command), service.text(arguments))};
    for (std::string word; words >> std::quoted(word);)
        program.arguments.push_back(with_inserts(word, inserts));
    if (service.is(command, "") || program.arguments.empty())
        throw Error{Exit::refused, fmt::format("it has no {}", command), "Give it one with ALTER SERVICE."};
    return program;
}

bool is_controlled(const Object& service, bool at_start) {
    return service.name != type_info(service.type).pattern &&
           (service.is("CONTROL", "QMGR") || (at_start && service.is("CONTROL", "STARTONLY")));
}

}  // namespace

void start_service(Transaction& tx, const Object& service) {
    require_private_manager(tx.manager());
    const Process process = launch(program_of(tx, service, "STARTCMD", "STARTARG", std::nullopt));
    tx.save(service.name, ServiceConsent{terms_of(tx, service)});
    if (service.is("SERVTYPE", "SERVER")) tx.save(service.name, ServiceProcess{process, tx.now()});
}

std::optional<Process> stop_service(Transaction& tx, const Object& service) {
    const auto server = service_process(tx, service.name);
    if (!server && service.is("STOPCMD", "")) return std::nullopt;
    require_private_manager(tx.manager());
    try {
        launch(program_of(tx, service, "STOPCMD", "STOPARG", server));
    } catch (const Error&) {
        if (!server) throw;
        server->process.terminate();
    }
    return server ? std::optional{server->process} : std::nullopt;
}

std::optional<std::string> await_service(std::string_view service, const Process& server) {
    if (server.wait_for_end(std::chrono::seconds{5})) return std::nullopt;
    return fmt::format("service {} is still running, as process {}", service, server.pid);
}

std::string service_warning(const Object& service, std::string_view deed, const Error& error) {
    return fmt::format("service {} was not {}: {}\n{}", service.name, deed, error.summary(), error.cure());
}

std::vector<std::string> start_controlled_services(Manager& manager) {
    std::vector<std::string> warnings;
    Transaction tx{manager};
    for (const Object& service : list_objects(tx, ObjectClass::service)) {
        if (!is_controlled(service, true) || running_since(tx, service)) continue;
        try {
            require_consent(tx, service);
            start_service(tx, service);
        } catch (const Error& error) {
            warnings.push_back(service_warning(service, "started", error));
        }
    }
    tx.commit();
    return warnings;
}

std::vector<std::string> stop_controlled_services(Manager& manager) {
    std::vector<std::string> warnings;
    std::vector<std::pair<std::string, Process>> servers;
    Transaction tx{manager};
    for (Object& service : list_objects(tx, ObjectClass::service)) {
        if (!is_controlled(service, false) ||
            (service.is("SERVTYPE", "SERVER") && !running_since(tx, service)))
            continue;
        if (!has_consent(tx, service)) service.set("STOPCMD", "");
        try {
            if (const auto server = stop_service(tx, service)) servers.emplace_back(service.name, *server);
        } catch (const Error& error) {
            warnings.push_back(service_warning(service, "stopped", error));
        }
    }
    tx.commit();
    for (const auto& [name, server] : servers)
        if (auto warning = await_service(name, server)) warnings.push_back(std::move(*warning));
    return warnings;
}

}  // namespace qm
