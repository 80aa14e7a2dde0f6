#pragma once

#include <algorithm>
#include <string_view>

#include "libqm/manager/manager.h"
#include "libqm/queues/message.h"

// A target gives any bytes to a parser, and uses what comes out as the commands would. It returns if they are
// taken, or refused in the parser's own terms. Any other exception is a fault.

namespace qm::fuzz {

void mqsc_script(std::string_view input);
void rules_table(std::string_view input);
/// Times, durations, ids, addresses, CONNAMEs, topic filters, and quoting.
void values(std::string_view input);
/// A selector, and on the lines after it the values of the properties a, b and c.
void selector_text(std::string_view input);
void dump(std::string_view input);
/// An MQMD from its third member on, and the data: MQXQH, MQDLH, MQRFH2 and the body.
void mq_headers(std::string_view input);
void message_json(std::string_view input);
/// The body of a message on the command queue.
void pcf_command(std::string_view input);
/// A spool file as anybody could leave it.
void sealed_packet(std::string_view input);
/// What a trusted peer could seal.
void opened_packet(std::string_view input);
/// The body of a cluster cluster update from a trusted peer.
void cluster_update(std::string_view input);
/// A segment, a block's ends and its data, with a 16-bit length before the first two. Their checksums are
/// made right, as no change would otherwise get past them.
void stored_rows(std::string_view input);
/// `Choices` of damage to a database and its log, which are then salvaged.
void damaged_store(std::string_view input);
/// `Choices` of calls to the MQI, and of their arguments.
void mqi_calls(std::string_view input);

/// Aborts unless it holds.
void require(bool holds, std::string_view what);
/// Whether a terminal would show it as lines of plain text.
bool is_plain_text(std::string_view text);
/// Passes a message that a put would take through each form in which it can leave, and back.
void exercise(const Message& message);

/// A folder that lasts as long as the process.
const std::filesystem::path& scratch();
/// Manager B, with the queues IN and SMALL, a dead-letter queue, a subscription and the receiver A.B. It is
/// a full repository of cluster K.
Manager& manager();
/// Makes another like it.
Manager new_manager(const Home& home);
/// Runs lines of MQSC, which must succeed.
void define(Manager& manager, std::string_view commands);

/// Calls `take` with each line, less its line feed.
void for_each_line(std::string_view text, auto&& take) {
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        take(line);
    }
}

}  // namespace qm::fuzz
