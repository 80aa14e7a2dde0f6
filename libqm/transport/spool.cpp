#include "libqm/transport/spool.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/transport/status.h"
#include "storage/files/folder.h"
#include "storage/system.h"

namespace qm {
namespace {

constexpr std::string_view packet_suffix = ".qmp";
constexpr std::string_view receipt_suffix = ".ack";
constexpr std::string_view reason_suffix = ".why";
constexpr std::uint64_t max_set_aside_bytes = 32 << 20;

std::string token_file_name(const Token& token, std::string_view suffix = packet_suffix) {
    return fmt::format("{:02x}{}", fmt::join(token, ""), suffix);
}

/// A shipment, a recall or a call that is sent again replaces its earlier copy, so resending cannot fill the
/// spool.
std::string packet_file_name(const Envelope& envelope, const Keyring& keys) {
    if (envelope.shipment) return token_file_name(envelope.shipment->token);
    if (envelope.receipt && envelope.call == CallStep::none)
        return token_file_name(new_token(), receipt_suffix);
    const std::string link =
        fmt::format("{} {} {}", envelope.channel, envelope.epoch, fmt::join(keys.public_key(), " "));
    return fmt::format("{:016x}{}", XXH3_64bits(link.data(), link.size()), packet_suffix);
}

bool has_packet_suffix(std::string_view name) {
    return name.ends_with(packet_suffix) || name.ends_with(receipt_suffix);
}

bool is_packet_name(std::string_view name) {
    const std::size_t digits = name.find_first_not_of("0123456789abcdef");
    return has_packet_suffix(name) && digits >= 16 && digits == name.size() - packet_suffix.size();
}

storage::Path set_aside_folder(const Home& home, std::string_view manager) {
    return home.spool_folder() / ".set-aside" / to_file_name(manager);
}

/// Names start with the time, so they sort oldest first.
std::vector<std::string> set_aside_names(const storage::Path& folder) {
    std::vector<std::string> names = storage::list_folder(folder);
    std::erase_if(names, [](const std::string& name) { return !name.ends_with(reason_suffix); });
    for (std::string& name : names) name.resize(name.size() - reason_suffix.size());
    std::ranges::sort(names);
    return names;
}

}  // namespace

std::string post_packet(const Home& home, Keyring& keys, const Key& receiver, const Envelope& envelope,
                        std::span<const storage::Batch> batches) {
    const storage::Path inbox = home.inbox(envelope.to);
    storage::make_folder(inbox, storage::Permissions::as_parent);
    storage::Draft draft{home.spool_folder()};
    SealedWriter out{draft, keys, receiver};
    Envelope complete = envelope;
    complete.former_keys = keys.former_public_keys();
    write_packet(out, complete, batches);
    std::string name = packet_file_name(envelope, keys);
    draft.publish_unsynced(inbox / name);
    return name;
}

bool is_in_spool(const Home& home, std::string_view addressee, const Token& token) {
    return storage::file_status(home.inbox(addressee) / token_file_name(token)).has_value();
}

void withdraw_from_spool(const Home& home, std::string_view addressee, const Token& token) {
    storage::remove_file(home.inbox(addressee) / token_file_name(token));
}

bool has_unread_receipts(const Home& home, std::string_view manager) {
    return std::ranges::any_of(storage::list_folder(home.inbox(manager)),
                               [](const std::string& name) { return name.ends_with(receipt_suffix); });
}

std::vector<std::string> list_inbox(const Home& home, std::string_view manager, std::size_t most_others) {
    std::vector<std::string> names, others;
    storage::visit_folder(home.inbox(manager), [&](std::string_view name) {
        if (!name.starts_with('.')) (is_packet_name(name) ? names : others).emplace_back(name);
        return others.size() < most_others;
    });
    std::partition(others.begin(), others.end(), has_packet_suffix);
    std::ranges::move(others, std::back_inserter(names));
    return names;
}

void set_aside(const Home& home, std::string_view manager, const std::string& file_name,
               std::string_view reason) {
    const storage::Path folder = set_aside_folder(home, manager);
    storage::make_folder(folder, storage::Permissions::as_parent);
    const std::string name = fmt::format("{:017}-{}", storage::system().now().time_since_epoch().count(),
                                         token_file_name(new_token(), ""));
    storage::File::open_or_create(folder / (name + std::string{reason_suffix}))
        .write_at(0, fmt::format("{}: {}\n", printable(file_name), reason));
    storage::move_unsynced(home.inbox(manager) / file_name, folder / name);
}

void trim_set_aside(const Home& home, std::string_view manager) {
    const storage::Path folder = set_aside_folder(home, manager);
    const std::vector<std::string> names = set_aside_names(folder);
    std::uint64_t bytes = 0;
    for (std::size_t newer = 0; newer < names.size(); ++newer) {
        const storage::Path file = folder / names[names.size() - 1 - newer];
        const std::uint64_t size = storage::file_status(file).value_or(storage::FileStatus{}).size;
        const bool kept = newer < max_set_aside_files && bytes + size <= max_set_aside_bytes;
        bytes += kept ? size : 0;
        if (!kept) storage::remove_file(file);
        if (newer >= max_set_aside_files) storage::remove_file(file.native() + std::string{reason_suffix});
    }
}

std::vector<SetAsideFile> set_aside_files(const Home& home, std::string_view manager) {
    const storage::Path folder = set_aside_folder(home, manager);
    std::vector<SetAsideFile> files;
    for (const std::string& name : set_aside_names(folder)) {
        const std::string reason =
            storage::read_file(folder / (name + std::string{reason_suffix})).value_or("");
        const Duration time{parse_integer(name.substr(0, name.find('-'))).value_or(0)};
        files.push_back({folder / name, Time{time}, reason.substr(0, reason.find('\n'))});
    }
    return files;
}

}  // namespace qm
