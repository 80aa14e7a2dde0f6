#pragma once

#include <string_view>

#include "storage/model/time.h"

// What the operator has told a channel to do, and how it stands.

namespace qm {

class Transaction;

enum class ChannelMode {
    inactive,  ///< A sender runs only if its transmission queue triggers it. A receiver accepts.
    started,
    stopped,  ///< Nothing is sent or accepted until it is started.
};

std::string_view to_string(ChannelMode mode);

ChannelMode channel_mode(Transaction& tx, std::string_view channel);

/// When the mode was last set.
Time channel_mode_time(Transaction& tx, std::string_view channel);

void set_channel_mode(Transaction& tx, std::string_view channel, ChannelMode mode);

void forget_channel_mode(Transaction& tx, std::string_view channel);

enum class ChannelState { inactive, running, paused, retrying, stopped, requesting };

/// IBM's word, such as RETRYING.
std::string_view to_string(ChannelState state);

}  // namespace qm
