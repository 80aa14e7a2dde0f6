#pragma once

#include "libqm/queues/message.h"
#include "tools/common/table.h"

// The forms of qmbrowse that are meant for people.

namespace qm::cli {

/// One row for each message, with the start of its body.
class MessageTable {
public:
    MessageTable();

    void add(const Message& message);
    void print() { table_.print(); }

private:
    Table table_;
};

/// A heading, and then the body in rows of 16 bytes.
void print_hex(const Message& message);

}  // namespace qm::cli
