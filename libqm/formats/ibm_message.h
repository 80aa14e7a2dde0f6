#pragma once

#include "libqm/headers/structure.h"
#include "libqm/queues/message.h"

// qmkit keeps a message's headers in its descriptor. IBM MQ chains them in front of the body, each described
// by the format, encoding and CCSID of the structure before it. These functions turn one into the other.
//
// What the descriptor's members cannot say (byte order, padding, the order of the headers, the outer MQMD of
// a transmitted message) is kept in `Descriptor::ibm_form`. `to_ibm` starts from those bytes and rewrites
// only the fields that have changed, so a message that is loaded and unloaded comes back byte for byte.

namespace qm::ibm {

struct Message {
    Structure descriptor;
    /// MQXQH, MQDLH and MQRFH2, where the message has them. IBM MQ counts them as data.
    std::string headers;
    std::string_view body;

    [[nodiscard]] std::size_t data_size() const { return headers.size() + body.size(); }
};

enum class Properties { as_rfh2, left_out };

/// The result refers to the message's body. Expiry becomes the time that is left at `now`.
Message to_ibm(const qm::Message& message, Time now, Properties properties = Properties::as_rfh2);

/// The size of the data that `to_ibm` would give.
std::size_t data_size(const qm::Message& message);

struct Decoded {
    MessageId id;
    Descriptor descriptor;
    std::string_view body;

    [[nodiscard]] qm::Message view() const { return {id, descriptor, body}; }
};

/// Takes an MQXQH and an MQDLH, in either order, off the front of `data`. Anything else, such as an MQRFH2 or
/// a header that is damaged, stays in the body.
Decoded from_ibm(const Structure& descriptor, std::string_view data, Time now);

}  // namespace qm::ibm
