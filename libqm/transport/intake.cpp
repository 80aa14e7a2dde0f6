#include "libqm/transport/intake.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/transport/former_keys.h"
#include "libqm/transport/outbound.h"
#include "libqm/transport/receiving.h"
#include "libqm/transport/spool.h"

namespace qm {
namespace {

/// Small packets share a transaction up to this size.
constexpr std::uint64_t intake_step_bytes = 2 << 20;
/// How many unusable files a command clears in passing, and how many any command names.
constexpr std::size_t passing_rejects = 32;
constexpr std::size_t named_rejects = 16;
constexpr std::size_t glanced_strays = 1024;
/// How many packets of unknown senders a command reads in passing: the full windows of several new members.
constexpr std::size_t passing_strangers = 1024;

/// Acknowledgements come first. A recall comes before its epoch's shipments, so that it frees all it can.
auto intake_order(const Key& sender, const Envelope& envelope) {
    const std::uint64_t number = envelope.receipt    ? envelope.receipt->accepted
                                 : envelope.shipment ? envelope.shipment->first
                                                     : 0;
    return std::tuple{!envelope.receipt, sender, std::string_view{envelope.channel}, envelope.epoch, number};
}

}  // namespace

void Intake::run(const Options& options) {
    std::vector<std::string> names =
        list_inbox(manager_.home(), manager_.name(), options.glances ? glanced_strays : SIZE_MAX);
    std::erase_if(names, [&](const std::string& name) { return options.handed.contains(name); });
    names.insert(names.begin(), options.handed.begin(), options.handed.end());
    strangers_.emplace();
    take_files(names, options.in_passing);
    const bool left_some = options.in_passing && has_done_its_share();
    const std::vector<std::string> put_off = std::exchange(*strangers_, {});
    // While any file is unread, it may be the one that vouches for them.
    if (!left_some) strangers_.reset();
    senders_.clear();
    take_files(put_off, false);

    if (rejected_ > 0) trim_set_aside(manager_.home(), manager_.name());
    if (left_some)
        report_.set_aside.push_back(fmt::format(
            "the spool folder of {} holds many files that it cannot use\nTo clear them: qmchannel run -m {}",
            manager_.name(), shell_quoted(manager_.name())));
    else if (rejected_ > named_rejects)
        report_.set_aside.push_back(
            fmt::format("{} had {} in all that it could not use, and keeps at most {}", manager_.name(),
                        counted(rejected_, "spool file"), max_set_aside_files));
}

bool Intake::has_done_its_share() const {
    return rejected_ >= passing_rejects || (strangers_ && strangers_->size() >= passing_strangers);
}

void Intake::take_files(const std::vector<std::string>& file_names, bool in_passing) {
    std::vector<Packet> packets;
    for (const std::string& file_name : file_names) {
        if (in_passing && has_done_its_share()) break;
        if (auto packet = examine(file_name)) packets.push_back(std::move(*packet));
    }
    std::ranges::sort(packets, {},
                      [](const Packet& packet) { return intake_order(packet.sender, packet.envelope); });

    const auto first =
        std::ranges::find_if(packets, [](const Packet& packet) { return !packet.envelope.receipt; });
    take_receipts({packets.begin(), first});
    for (std::span<const Packet> rest{first, packets.end()}; !rest.empty();) rest = take_shipments(rest);
}

storage::Path Intake::path_of(const std::string& file_name) const {
    return manager_.home().inbox(manager_.name()) / file_name;
}

std::optional<Intake::Packet> Intake::examine(const std::string& file_name) {
    const auto status = storage::file_status(path_of(file_name));
    if (!status || !status->regular) return std::nullopt;
    try {
        if (status->size > largest_packet) throw BadPacket{"it is larger than any packet"};
        auto file = storage::File::open(path_of(file_name), storage::File::Access::read);
        if (!file) return std::nullopt;
        SealedReader in{std::move(*file), keys_};
        Packet packet{file_name, status->size, in.sender(), read_envelope(in)};
        if (check_sender(packet)) return packet;
    } catch (const BadPacket& bad) {
        reject(file_name, bad.what());
    } catch (const std::exception&) {
        // The file or its sender's store cannot be read just now. It stays, and must not block the others.
        report_.stalls.push_back({.manager = manager_.name(), .cause = current_error()});
    }
    return std::nullopt;
}

bool Intake::check_sender(const Packet& packet) {
    const std::string& name = packet.envelope.from;
    if (packet.envelope.to != manager_.name())
        throw BadPacket{fmt::format("it is for {}", packet.envelope.to)};
    auto known = senders_.find(name);
    if (known == senders_.end()) known = senders_.emplace(name, neighbours_.find(manager_, name)).first;
    if (known->second && known->second->key == packet.sender) return true;
    if (strangers_) {
        strangers_->push_back(packet.file_name);
        return false;
    }
    throw BadPacket{fmt::format(
        "it says that it is from {}, {}. If it is, get that manager's key on its own host, and run: "
        "qmchannel trust {} KEY -m {}",
        name,
        known->second ? "but has another key, so that manager may have rotated it or been created anew"
                      : "which is not trusted",
        shell_quoted(name), shell_quoted(manager_.name()))};
}

void Intake::take_receipts(std::span<const Packet> packets) {
    if (packets.empty()) return;
    Transaction tx{manager_};
    for (const Packet& packet : packets) {
        const Envelope& envelope = packet.envelope;
        if (envelope.call != CallStep::none) {
            calls_.push_back({packet.sender, envelope});
            continue;
        }
        Outbound link = load_outbound(tx, envelope.channel);
        if (link.peer != envelope.from) continue;
        if (link.peer_key != packet.sender && !follow_new_key(tx, link, envelope, packet.sender)) continue;
        if (stall_if_rotation_unheeded(tx, link, envelope)) continue;
        const Receipt& receipt = *envelope.receipt;
        if (const std::uint64_t dead = apply_receipt(tx, link, envelope.epoch, receipt))
            report_.hear_of({link.peer, dead, receipt.dead_letter_reason, receipt.dead_letter_destination});
        save_outbound(tx, link);
        heard_.insert(link.peer);
    }
    // If a power cut takes this back, the messages are sent again, and acknowledged again.
    tx.commit(Sync::later);
    for (const Packet& packet : packets) storage::remove_file(path_of(packet.file_name));
}

std::span<const Intake::Packet> Intake::take_shipments(std::span<const Packet> packets) {
    std::vector<Taken> taken;
    Transaction tx{manager_};
    for (std::uint64_t bytes = 0; !packets.empty() && bytes < intake_step_bytes;) {
        taken.push_back(take_for_link(tx, packets, bytes));
        // A topic's log is settled at the commit, by one publisher.
        if (taken.back().published) break;
    }
    tx.commit();
    for (const Taken& one : taken) answer(one);
    return packets;
}

Intake::Taken Intake::take_for_link(Transaction& tx, std::span<const Packet>& packets, std::uint64_t& bytes) {
    const Packet& first = packets.front();
    const auto end = std::ranges::partition_point(packets, [&](const Packet& packet) {
        return packet.sender == first.sender && packet.envelope.channel == first.envelope.channel;
    });
    const std::string name = inbound_name(first.envelope.channel, first.sender);
    const Inbound before = load_inbound(tx, first.envelope, first.sender);
    Taken taken{first.sender, before};
    Inbound& link = taken.link;
    Receiving receiving{tx, link, report_};
    auto next = packets.begin();
    bool held = false;
    for (; next != end && !held && bytes < intake_step_bytes; ++next) {
        const Packet& packet = *next;
        try {
            const auto fate = receiving.take(packet.envelope, [&](std::uint64_t skip) {
                bytes += packet.size;
                return unpack(packet, skip);
            });
            // An epoch's wait ends with the epoch, so a held packet may not hide a later one.
            held = fate == Receiving::Fate::held && std::prev(end)->envelope.epoch == link.epoch;
            if (fate == Receiving::Fate::used) taken.used.push_back(&packet);
        } catch (const BadPacket& error) {
            taken.bad.emplace_back(&packet, error.what());
        }
    }
    // The wait for a full queue starts afresh once the packets that met it are dealt with.
    if (next == end && !link.receipt.trouble) link.blocked = {};
    if (link != before) tx.save(name, link);
    taken.has_news = link.receipt != before.receipt;
    taken.published = receiving.published();
    packets = {held ? end : next, packets.end()};
    return taken;
}

void Intake::answer(const Taken& taken) {
    const Inbound& link = taken.link;
    if (!taken.used.empty() || taken.has_news) {
        answered_[link.peer].insert(post_packet(manager_.home(), keys_, taken.sender,
                                                {.from = manager_.name(),
                                                 .to = link.peer,
                                                 .channel = link.channel,
                                                 .epoch = link.epoch,
                                                 .receipt = link.receipt,
                                                 .follows_rotations = true}));
    }
    for (const Packet* packet : taken.used) storage::remove_file(path_of(packet->file_name));
    for (const auto& [packet, reason] : taken.bad) reject(packet->file_name, reason);
}

std::vector<Batch> Intake::unpack(const Packet& packet, std::uint64_t skip) {
    auto file = storage::File::open(path_of(packet.file_name), storage::File::Access::read);
    if (!file) throw BadPacket{"it vanished while it was being read"};
    SealedReader in{std::move(*file), keys_};
    // A carrier may have replaced the file since it was examined.
    const Envelope again = read_envelope(in);
    const Shipment& shipment = *packet.envelope.shipment;
    if (in.sender() != packet.sender || !again.shipment || again.shipment->token != shipment.token ||
        again.shipment->first != shipment.first)
        throw BadPacket{"it changed while it was being read"};
    return read_messages(in, shipment, skip);
}

void Intake::reject(const std::string& file_name, std::string_view reason) {
    if (!storage::file_status(path_of(file_name))) return;
    // So many would not be kept in any case.
    if (++rejected_ > max_set_aside_files) return static_cast<void>(storage::remove_file(path_of(file_name)));
    set_aside(manager_.home(), manager_.name(), file_name, reason);
    if (rejected_ > named_rejects) return;
    report_.set_aside.push_back(
        fmt::format("{} set aside the spool file {}: {}", manager_.name(), printable(file_name), reason));
}

}  // namespace qm
