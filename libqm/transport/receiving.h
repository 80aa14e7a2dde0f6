#pragma once

#include "libqm/transport/end_rules.h"
#include "libqm/transport/packet.h"
#include "libqm/transport/report.h"

namespace qm {

/// The receiving end of a channel, during one transaction. It changes `link`, which the caller saves.
class Receiving {
public:
    /// What becomes of a packet's file.
    enum class Fate {
        used,   ///< It can go, and its sender is owed an acknowledgement.
        early,  ///< It waits for a packet before it.
        held,   ///< It waits for room on a queue.
    };
    /// Reads the packet's messages, less the first `skip`. It may throw BadPacket: nothing has then changed
    /// but, perhaps, the epoch.
    using Unpack = std::function<std::vector<Batch>(std::uint64_t skip)>;

    Receiving(Transaction& tx, Inbound& link, ForwardReport& report)
        : tx_(tx), delivery_(tx), link_(link), report_(report) {
        delivery_.belong_to(handle_);
    }

    /// Takes a shipment or a recall.
    Fate take(const Envelope& envelope, const Unpack& unpack);
    /// Whether any message was for a topic.
    [[nodiscard]] bool published() const { return published_; }

private:
    Fate take_shipment(const Shipment& shipment, const Unpack& unpack);
    /// Returns false if it has paused or refused.
    bool deliver(const Receiver& receiver, Batch& batch, const Token& token);
    bool deliver_cluster_updates(const Receiver& receiver, Batch& batch, const Token& token);
    void note_dead_letters(std::size_t count, const Error& cause, const Address& destination);
    bool should_wait(const Receiver& receiver, const Address& destination, const Error& cause);
    void accept(const Batch& batch, const Token& token);
    void refuse(const Error& cause);

    Transaction& tx_;
    OpenHandle handle_;
    Delivery delivery_;
    Inbound& link_;
    ForwardReport& report_;
    bool published_ = false;
};

}  // namespace qm
