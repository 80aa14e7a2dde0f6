#pragma once

#include "libqm/dead_letters/handler.h"
#include "tools/common/json.h"
#include "tools/common/table.h"

namespace qm::cli {

/// What runmqdlq writes to standard output: lines for people, or a line of JSON for each message.
class HandlerLog {
public:
    HandlerLog(const RulesTable& table, bool as_json, bool dry_run);

    /// A line with the time, as IBM's handler writes them. JSON and a dry run leave it out.
    void announce(std::string_view text) const;
    /// Whether `add` shows anything.
    [[nodiscard]] bool shows_messages() const { return as_json_ || dry_run_; }
    void add(const storage::Batch& batch, const Handling& handling);
    void end_round(const HandlerReport& report);

private:
    void add_json(const storage::Batch& batch, const Handling& handling);
    void add_rows(const storage::Batch& batch, const Handling& handling);

    const RulesTable& table_;
    bool as_json_;
    bool dry_run_;
    JsonLine line_, shared_;
    Table rows_;
    /// What was last said of the messages that stay, so that a waiting handler does not repeat it.
    std::vector<std::string> last_remarks_;
};

}  // namespace qm::cli
