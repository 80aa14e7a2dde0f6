#include "libqm/define/services.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <iomanip>
#include <sstream>

#include "libqm/base/error.h"
#include "libqm/base/inserts.h"
#include "libqm/base/installation.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/running.h"
#include "libqm/objects/types.h"

namespace qm {
namespace {

void require_private_manager(const Manager& manager) {
    struct stat folder {};
    if (::stat(manager.home().manager_folder(manager.name()).c_str(), &folder) == 0 &&
        folder.st_uid == ::geteuid() && (folder.st_mode & (S_IWGRP | S_IWOTH)) == 0)
        return;
    throw Error{Exit::not_authorised, "services run only for the owner of a manager that is not shared",
                "Run the program yourself, or from systemd."};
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
        try {
            if (is_controlled(service, true) && !running_since(tx, service)) start_service(tx, service);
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
    for (const Object& service : list_objects(tx, ObjectClass::service)) {
        if (!is_controlled(service, false) ||
            (service.is("SERVTYPE", "SERVER") && !running_since(tx, service)))
            continue;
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
