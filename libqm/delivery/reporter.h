#pragma once

#include <memory>
#include <vector>

#include "libqm/base/report_options.h"
#include "libqm/delivery/delivery.h"

namespace qm {

/// MQFB_COA and MQFB_COD, which say only that a message is on its way.
bool is_progress_report(const Descriptor& descriptor);

/// What `Delivery::report` does, during one transaction. The reports are put as the first part of its commit,
/// so they take no room that has been promised to the messages which they are about.
///
/// A report never fails its cause. If its queue refuses it, it is dead-lettered, and if that fails too it
/// goes on SYSTEM.DEAD.LETTER.QUEUE whatever that queue's limits.
class Reporter {
public:
    /// The transaction keeps it until the commit.
    static std::shared_ptr<Reporter> start(Transaction& tx);
    explicit Reporter(Transaction& tx) : tx_(tx) {}

    void add(Batch batch, ReportKind kind, Reason reason);

private:
    struct Cause {
        Batch batch;
        ReportKind kind;
        Reason feedback;
    };

    void put_all();
    void put(Delivery& delivery, const Cause& cause);
    [[nodiscard]] Descriptor describe(const Cause& cause) const;

    Transaction& tx_;
    std::vector<Cause> causes_;
};

}  // namespace qm
