#include <array>

#include "libqm/objects/table/rows.h"

namespace qm::table {
namespace {

constexpr auto topic_rows = std::to_array<Attribute>({
    choice("TYPE", "LOCAL"),
    text("TOPICSTR", longest_topic_string),
    description,
    number("CAPEXPRY", "ASPARENT", 1, unbounded, "ASPARENT NOLIMIT"),
    object_name("CLUSTER").inert(),
    choice("CLROUTE", "DIRECT TOPICHOST").inert(),
    choice("DURSUB", "ASPARENT YES NO"),
    choice("PUB", "ASPARENT ENABLED DISABLED"),
    choice("SUB", "ASPARENT ENABLED DISABLED"),
    choice("DEFPSIST", "ASPARENT YES NO"),
    number("DEFPRTY", "ASPARENT", 0, 9, "ASPARENT"),
    choice("DEFPRESP", "ASPARENT SYNC ASYNC").inert(),
    altered_date,
    altered_time,
    choice("PMSGDLV", "ASPARENT ALL ALLDUR ALLAVAIL"),
    choice("NPMSGDLV", "ASPARENT ALL ALLDUR ALLAVAIL"),
    choice("PUBSCOPE", "ASPARENT QMGR ALL").inert(),
    choice("SUBSCOPE", "ASPARENT QMGR ALL").inert(),
    choice("PROXYSUB", "FIRSTUSE FORCE").inert(),
    choice("WILDCARD", "PASSTHRU BLOCK"),
    object_name("MDURMDL"),
    object_name("MNDURMDL"),
    choice("MCAST", "ASPARENT ENABLED DISABLED ONLY").inert(),
    object_name("COMMINFO").inert(),
    choice("USEDLQ", "ASPARENT YES NO"),
    choice("OTELPCTL", "ASPARENT QMGR MANUAL AUTO").inert(),
    choice("OTELTRAC", "ASPARENT QMGR ON OFF").inert(),
    custom,
    // qmkit's own: how many seconds and kibibytes of publications the topic's log keeps.
    number("LOGAGE", "259200", 0, unbounded, "NOLIMIT"),
    number("LOGSIZE", "1048576", 0, unbounded, "NOLIMIT"),
});

constexpr auto subscription_rows = std::to_array<Attribute>({
    hex("SUBID", 24).read_only(),
    text("TOPICSTR", longest_topic_string),
    object_name("TOPICOBJ"),
    fact("DISTYPE", "DEFINED"),
    object_name("DEST"),
    object_name("DESTQMGR"),
    text("PUBAPPID", 32).inert(),
    text("SELECTOR", longest_topic_string),
    fact("SELTYPE", "NONE"),
    text("USERDATA", longest_topic_string),
    hex("PUBACCT", 32).inert(),
    hex("DESTCORL", 24),
    choice("DESTCLAS", "PROVIDED MANAGED"),
    choice("DURABLE", yes).read_only(),
    number("EXPIRY", "UNLIMITED", 0, unbounded, "UNLIMITED"),
    choice("PSPROP", "MSGPROP NONE COMPAT RFH2"),
    number("PUBPRTY", "ASPUB", 0, 9, "ASPUB ASQDEF"),
    choice("REQONLY", no),
    choice("SUBSCOPE", "ALL QMGR").inert(),
    number("SUBLEVEL", "1", 0, 9).inert(),
    choice("SUBTYPE", "ADMIN API PROXY").read_only(),
    choice("VARUSER", "ANY FIXED"),
    choice("WSCHEMA", "TOPIC CHAR"),
    text("SUBUSER", 1024).inert(),
    created_date,
    created_time,
    altered_date,
    altered_time,
});

}  // namespace

constinit const std::span<const Attribute> topic = topic_rows;
constinit const std::span<const Attribute> subscription = subscription_rows;

}  // namespace qm::table
