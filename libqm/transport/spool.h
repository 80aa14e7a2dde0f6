#pragma once

#include <string>
#include <vector>

#include "libqm/manager/home.h"
#include "libqm/transport/packet.h"

// The spool's files: publishing them, and setting aside those that cannot be used.

namespace qm {

/// Seals a packet and puts it in its addressee's folder. A power cut may lose or damage it, as a carrier may.
/// What it tells of must have been synced. Returns the file's name.
std::string post_packet(const Home& home, Keyring& keys, const Key& receiver, const Envelope& envelope,
                        std::span<const storage::Batch> batches = {});

/// Whether the shipment's file is still in the addressee's folder.
bool is_in_spool(const Home& home, std::string_view addressee, const Token& token);
/// Removes the shipment's file, if no carrier has taken it.
void withdraw_from_spool(const Home& home, std::string_view addressee, const Token& token);
/// Whether an acknowledgement waits for the manager to take it in.
bool has_unread_receipts(const Home& home, std::string_view manager);

/// The names in a manager's folder. Those that qmkit could have given come first, so that packets are found
/// among any number of stray files. The listing ends after `most_others` of the rest.
std::vector<std::string> list_inbox(const Home& home, std::string_view manager, std::size_t most_others);

/// How many files are kept aside for a manager.
inline constexpr std::size_t max_set_aside_files = 256;
/// Moves a file out of a manager's folder, and notes why.
void set_aside(const Home& home, std::string_view manager, const std::string& file_name,
               std::string_view reason);
/// Removes the oldest such files, if there are too many.
void trim_set_aside(const Home& home, std::string_view manager);

}  // namespace qm
