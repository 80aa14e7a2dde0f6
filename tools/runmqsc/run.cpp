#include "tools/runmqsc/run.h"

#include "libqm/admin/command_server.h"
#include "libqm/base/installation.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/mqsc/dry_run.h"
#include "libqm/mqsc/inserts.h"
#include "libqm/mqsc/layout.h"
#include "libqm/mqsc/session.h"
#include "tools/common/input.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"
#include "tools/runmqsc/json.h"
#include "tools/runmqsc/prompt.h"

namespace qm::cli {
namespace {

/// Statements gather up to this many, unless the input pauses first.
constexpr std::size_t max_waiting = 1000;
constexpr std::size_t max_waiting_bytes = 4 << 20;

class ScriptRun {
public:
    /// With a scratch home, it tells only of the commands that fail.
    explicit ScriptRun(const MqscOptions& options, const Home* scratch = nullptr)
        : options_(options), scratch_(scratch) {}

    int run() {
        int status = mqsc_not_run;
        try {
            if (connect()) status = run_script();
        } catch (const std::exception&) {
            report(current_error());
        }
        const mqsc::Totals totals = session_ ? session_->totals() : mqsc::Totals{};
        if (session_ && scratch_ == nullptr) report_afterwards();
        print(mqsc::totals_text(totals, options_.settings));
        return status == 0 && totals.failed + totals.syntax_errors > 0 ? mqsc_command_failed : status;
    }

private:
    void print(std::string_view text) const {
        if (!options_.json && scratch_ == nullptr) write(text);
    }

    /// Remote administration needs the command server.
    bool may_administer(Manager& manager) const {
        if ((!options_.as_client && options_.wait.empty()) || command_server_runs(manager)) return true;
        print("AMQ8416E: MQSC timed out waiting for a response from the command server.\n\n");
        report({Exit::try_later, fmt::format("the command server of {} is stopped", manager.name()),
                "Start it: strmqcsv " + shell_quoted(manager.name())});
        return false;
    }

    bool connect() {
        print(banner() + "\n");
        std::string name = options_.manager;
        try {
            const Home home = scratch_ != nullptr ? *scratch_ : Home::from_environment();
            const bool verifying = options_.settings.verify_only;
            if (!verifying) name = home.choose_manager(name);
            print(fmt::format("Starting MQSC for queue manager {}.\n\n\n", printable(name)));
            if (!verifying) manager_.emplace(home, name);
            if (manager_ && !may_administer(*manager_)) return false;
            session_.emplace(manager_ ? &*manager_ : nullptr, options_.settings);
            return true;
        } catch (const Error& error) {
            const bool unknown = error.reason() == Reason::q_mgr_name_error && !name.empty();
            const auto message = error.reason() == Reason::not_authorized ? mqsc::amq::not_authorized
                                 : unknown                                ? mqsc::amq::no_manager
                                                                          : mqsc::amq::not_available;
            print(mqsc::reply_text(mqsc::Reply{message}) + "\n");
            report(error);
            return false;
        }
    }

    int run_script() {
        if (options_.file == "-" && is_terminal(Stream::input) && is_terminal(Stream::output)) {
            converse();
        } else {
            read_script();
        }
        script_.finish();
        run_waiting();
        session_->rest();
        return 0;
    }

    void converse() {
        Prompt prompt{script_, manager_ ? &*manager_ : nullptr};
        for (flush(); !script_.ended() && prompt.read_line();) pause();
    }

    void read_script() {
        LineReader lines{Input{options_.file}};
        // What came before a line that is too long still runs.
        lines.limit(mqsc::longest_command, [&](std::size_t) { pause(); });
        lines.on_pause([&] { pause(); });
        // The password is dropped, and an empty comment keeps the line numbers true.
        if (!options_.user.empty() && options_.file == "-" && !is_terminal(Stream::input) && lines.next())
            script_.feed("*");
        for (std::size_t bytes = 0; !script_.ended();) {
            const auto line = lines.next();
            if (!line) return;
            script_.feed(*line);
            bytes += line->size();
            if (options_.settings.dry_run) {
                while (weighed_ < script_.ready().size()) scale_.add(script_.ready()[weighed_++]);
            } else if (script_.ready().size() >= max_waiting || bytes >= max_waiting_bytes) {
                run_waiting();
                bytes = 0;
            }
        }
    }

    /// A dry run is one transaction, so it waits for the whole script.
    void pause() {
        if (options_.settings.dry_run) return;
        run_waiting();
        session_->rest();
        flush();
    }

    void run_waiting() {
        if (!options_.inserts.empty())
            for (mqsc::Statement& statement : script_.ready())
                mqsc::fill_inserts(statement, options_.inserts);
        while (!script_.ready().empty()) {
            for (const mqsc::Result& result : session_->run(script_.ready())) show(result);
            if (session_->failure()) throw Error{*session_->failure()};
        }
    }

    void show(const mqsc::Result& result) const {
        if (scratch_ != nullptr) {
            if (result.status == mqsc::Result::Status::done) return;
        } else if (options_.json) {
            print_json(result);
        } else {
            if (!options_.no_echo) write(mqsc::echo_text(result.statement));
            for (const mqsc::Reply& reply : result.replies) write(mqsc::reply_text(reply));
            write(mqsc::closing_text(result, options_.settings));
        }
        const std::string_view file = options_.file == "-" ? std::string_view{"stdin"} : options_.file;
        const std::size_t line = result.statement.first_line;
        if (const auto& error = result.syntax) {
            note(fmt::format(
                "{}:{}:{}: {}{}", file, error->place.line, error->place.column, error->what,
                error->suggestion.empty() ? "" : fmt::format("; did you mean {}?", error->suggestion)));
        }
        if (const auto& cause = result.cause)
            report({cause->exit(), fmt::format("{}:{}: {}", file, line, cause->summary()), cause->cure()});
        if (result.status == mqsc::Result::Status::failed && !result.cause &&
            (options_.file != "-" || scratch_ != nullptr))
            note(fmt::format("{}:{}: {}", file, line, result.replies.front().text));
        for (const auto& text : result.notes) note(fmt::format("{}:{}: {}", file, line, text));
    }

    void report_afterwards() const {
        for (const auto& warning : session_->warnings()) warn(warning);
        if (!session_->inert().empty())
            note(fmt::format("accepted, but of no effect in qmkit: {}", fmt::join(session_->inert(), ", ")));
        if (options_.settings.dry_run) note("this was a dry run: nothing was changed");
    }

    const MqscOptions& options_;
    const Home* scratch_;
    std::optional<Manager> manager_;
    std::optional<mqsc::Session> session_;
    mqsc::ScriptReader script_;
    mqsc::DryRunScale scale_;
    /// How many of the waiting statements are on it.
    std::size_t weighed_ = 0;
};

}  // namespace

int run_mqsc(const MqscOptions& options) {
    return ScriptRun{options}.run();
}

int rehearse_mqsc(const Home& scratch, const MqscOptions& options) {
    return ScriptRun{options, &scratch}.run();
}

}  // namespace qm::cli
