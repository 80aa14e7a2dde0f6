#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/headers/structure.h"
#include "libqm/queues/selection.h"
#include "libqm/selector/selector.h"
#include "tools/common/command.h"

namespace qm::cli {

/// The selection flags of dmpmqmsg. They see a message as IBM MQ would, with its headers as part of its data.
class DumpFilter {
public:
    void add_to(Command& command);

    /// The flags as a selection, which refers to this filter.
    [[nodiscard]] Selection selection() const;
    /// For messages that are not on a queue: -r, and the other flags.
    [[nodiscard]] Selection::Range range() const { return range_.value_or(Selection::Range{}); }
    [[nodiscard]] bool matches(const Message& message) const;

private:
    struct Search {
        std::string bytes;
        bool wanted;
    };
    struct IdMatch {
        ibm::Field field;
        MessageId id;
    };

    void read_range(std::string_view text);
    void read_id(std::string_view text);
    void read_ages(std::string_view text);
    [[nodiscard]] bool tests_messages() const;

    std::optional<Selection::Range> range_;
    std::vector<Search> searches_;
    std::vector<IdMatch> ids_;
    std::vector<Selector> selectors_;
    std::optional<Duration> older_than_, younger_than_;
};

}  // namespace qm::cli
