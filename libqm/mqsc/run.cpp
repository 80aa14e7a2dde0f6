#include "libqm/mqsc/run.h"

#include <algorithm>
#include <iterator>

#include "libqm/base/text.h"
#include "libqm/mqsc/layout.h"
#include "libqm/mqsc/session.h"

namespace qm {

MqscReport run_mqsc(Manager& manager, std::string_view script) {
    mqsc::ScriptReader reader;
    for (const std::string& line : split(script, '\n')) reader.feed(line);
    reader.finish();

    MqscReport report;
    mqsc::Session session{&manager, {}};
    while (!reader.ready().empty()) {
        for (const mqsc::Result& result : session.run(reader.ready())) {
            report.output += mqsc::echo_text(result.statement);
            for (const mqsc::Reply& reply : result.replies) report.output += mqsc::reply_text(reply);
            report.output += mqsc::closing_text(result, {});
            if (result.status != mqsc::Result::Status::done) ++report.failed;
            if (result.cause) report.causes.push_back(*result.cause);
        }
        if (session.failure()) throw Error{*session.failure()};
    }
    session.rest();
    report.warnings = manager.take_warnings();
    std::ranges::move(session.warnings(), std::back_inserter(report.warnings));
    return report;
}

}  // namespace qm
