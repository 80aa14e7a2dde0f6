#pragma once

#include <cmqc.h>

#include <optional>
#include <string>

#include "tests/faults/world.h"

namespace qm::faults {

/// A program that uses the MQI. A call that fails throws Error with its reason.
class Program {
public:
    Program(const World& world, const std::string& manager);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    /// As IBM's samples do, it disconnects however it ends. It first backs out a unit that it has not tried
    /// to commit.
    ~Program();

    struct Got {
        int number = 0;
        Address reply_to;
    };
    /// `options` are those of an MQGMO.
    std::optional<Got> get(const std::string& queue, MQLONG options);
    /// `options` are those of an MQPMO.
    void put(const Address& to, int number, MQLONG options, MQLONG persistence = MQPER_PERSISTENT,
             MQLONG type = MQMT_DATAGRAM);
    void commit();
    void disconnect();

private:
    MQHCONN connection_ = MQHC_UNUSABLE_HCONN;
    MQHOBJ input_ = MQHO_NONE;
    bool has_open_unit_ = false;
};

}  // namespace qm::faults
