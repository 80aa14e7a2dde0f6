#pragma once

#include <map>
#include <set>

#include "libqm/transport/neighbours.h"
#include "libqm/transport/packet.h"
#include "libqm/transport/report.h"

namespace qm {

/// Takes in the files in a manager's spool folder: delivers shipments and answers them, applies
/// acknowledgements, and sets aside what cannot be used. The caller holds the manager's forwarding turn.
///
/// For each packet it commits, then answers, then removes the file, so a crash at any point repeats only
/// steps that are harmless to repeat.
class Intake {
public:
    Intake(Neighbours& neighbours, Manager& manager, Keyring& keys, ForwardReport& report)
        : neighbours_(neighbours), manager_(manager), keys_(keys), report_(report) {}

    struct Options {
        /// For a command that came for something else: it stops after a few unusable files.
        bool in_passing = false;
        /// Nor does it list all of a folder that is crowded with them.
        bool glances = false;
        /// Files that are known to be there. They come first.
        std::set<std::string> handed;
    };

    void run(const Options& options);

    /// The files of the acknowledgements that it sent, by peer.
    [[nodiscard]] const std::map<std::string, std::set<std::string>>& answered() const { return answered_; }
    /// The peers from which it had acknowledgements.
    [[nodiscard]] const std::set<std::string>& heard() const { return heard_; }

    /// A requester's call, or the answer to one.
    struct CallPacket {
        Key sender{};
        Envelope envelope;
    };
    /// Their files are gone: what is not acted on is sent again.
    [[nodiscard]] const std::vector<CallPacket>& calls() const { return calls_; }

private:
    struct Packet {
        std::string file_name;
        std::uint64_t size = 0;
        Key sender{};
        Envelope envelope;
    };
    /// What a transaction has done with one sender's packets for one channel.
    struct Taken {
        Key sender{};
        Inbound link;
        bool has_news = false;
        bool published = false;
        std::vector<const Packet*> used;
        std::vector<std::pair<const Packet*, std::string>> bad;
    };

    [[nodiscard]] bool has_done_its_share() const;
    void take_files(const std::vector<std::string>& file_names, bool in_passing);
    std::optional<Packet> examine(const std::string& file_name);
    /// Returns false if it has put the packet off.
    bool check_sender(const Packet& packet);
    void take_receipts(std::span<const Packet> packets);
    /// Takes some of the packets in one transaction, answers them, and returns the rest.
    std::span<const Packet> take_shipments(std::span<const Packet> packets);
    /// Takes packets for one sender's channel off the front of `packets`, and adds their size to `bytes`.
    Taken take_for_link(Transaction& tx, std::span<const Packet>& packets, std::uint64_t& bytes);
    void answer(const Taken& taken);
    std::vector<Batch> unpack(const Packet& packet, std::uint64_t skip);
    void reject(const std::string& file_name, std::string_view reason);
    [[nodiscard]] storage::Path path_of(const std::string& file_name) const;

    Neighbours& neighbours_;
    Manager& manager_;
    Keyring& keys_;
    ForwardReport& report_;
    std::map<std::string, std::optional<Peer>> senders_;
    /// Files from unknown senders, put off until the others are in: one of those may vouch for them.
    std::optional<std::vector<std::string>> strangers_;
    std::size_t rejected_ = 0;
    std::map<std::string, std::set<std::string>> answered_;
    std::set<std::string> heard_;
    std::vector<CallPacket> calls_;
};

}  // namespace qm
