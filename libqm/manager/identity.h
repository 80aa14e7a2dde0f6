#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "storage/model/descriptor.h"
#include "storage/model/time.h"

namespace qm {

using Key = std::array<std::uint8_t, 32>;

MessageId new_incarnation();

enum class ManagerStatus { running, ended_normally, ended_immediately, ended_preemptively };

/// What a manager is, apart from its definitions.
struct Identity {
    static constexpr std::string_view record_kind = "manager";

    std::string name;
    ManagerStatus status = ManagerStatus::running;
    /// Whether `strmqm` has run since it was created or ended. A new manager works without it.
    bool started_explicitly = false;
    Time created;
    Time started;
    /// Random, and new after a re-creation, a restore or a salvage, as offsets in its topics' logs may then
    /// repeat.
    MessageId incarnation;
    Key public_key{};
    Key secret_key{};
    std::uint32_t owner_uid = 0;
    std::string owner_name;

    static void fields(auto& field) {
        field(1, &Identity::name);
        field(2, &Identity::status);
        field(3, &Identity::started_explicitly);
        field(4, &Identity::created);
        field(5, &Identity::started);
        field(6, &Identity::incarnation);
        field(7, &Identity::public_key);
        field(8, &Identity::secret_key);
        field(9, &Identity::owner_uid);
        field(10, &Identity::owner_name);
    }
};

}  // namespace qm
