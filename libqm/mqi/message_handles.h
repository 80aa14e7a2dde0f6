#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "libqm/mqi/arguments.h"
#include "storage/model/descriptor.h"

// Message handles: the properties of a message, which a program sets before a put and reads after a get.
namespace qm::mqi {

/// What an MQHMSG stands for.
struct MessageHandle {
    struct Entry {
        Property property;
        MQPD description{MQPD_DEFAULT};
    };

    /// Its connection, or MQHC_UNASSOCIATED_HCONN.
    MQHCONN owner = MQHC_UNASSOCIATED_HCONN;
    bool checks_names = true;
    MQMD descriptor = md_layout.initial;
    std::vector<Entry> entries;
    /// The entry that was last inquired about, and where the search for the next one starts.
    std::optional<std::size_t> cursor;
    std::size_t next = 0;
    /// The name that was asked for then. A search for another starts at the first.
    std::string pattern;

    /// Replaces the property that has the same path, where that stands.
    void set(Entry entry);
    void erase(std::size_t index);
};

/// MQCRTMH and MQDLTMH.
Warning create_message_handle(MQHCONN owner, void* options, MQHMSG& result);
Warning delete_message_handle(MQHCONN owner, MQHMSG& number, void* options);
void delete_message_handles(MQHCONN owner);

/// Calls `use` while no other thread uses any message handle. Refuses with 2460.
Warning with_message_handle(MQHCONN owner, MQHMSG number, const std::function<Warning(MessageHandle&)>& use);
void check_message_handle(MQHCONN owner, MQHMSG number);

/// After a get: replaces all that the handle holds.
void fill_message_handle(MQHCONN owner, MQHMSG number, const MQMD& descriptor,
                         const std::vector<Property>& properties);
/// The properties that a put takes from its handles. With MQPMO_MD_FOR_OUTPUT_ONLY they give `descriptor`
/// too.
std::vector<Property> properties_to_put(MQHCONN owner, const MQPMO& options, MQMD& descriptor);

}  // namespace qm::mqi
