#include <array>

#include "libqm/objects/table/rows.h"

namespace qm::table {
namespace {

constexpr Types local = types(ObjectType::local_queue);
constexpr Types alias = types(ObjectType::alias_queue);
constexpr Types remote = types(ObjectType::remote_queue);
constexpr Types model = types(ObjectType::model_queue);
constexpr Types holding = local | model;
constexpr Types readable = local | model | alias;
constexpr Types advertised = local | alias | remote;

constexpr auto queue_rows = std::to_array<Attribute>({
    choice("ACCTQ", "QMGR ON OFF").of(holding).inert(),
    altered_date,
    altered_time,
    object_name("TARGET").of(alias),
    object_name("BOQNAME").of(holding),
    number("BOTHRESH", "0").of(holding),
    number("CAPEXPRY", "NOLIMIT", 1, unbounded, "NOLIMIT"),
    object_name("CLUSNL").of(advertised),
    object_name("CLUSTER").of(advertised),
    text("CLCHNAME", longest_channel_name).of(holding).inert(),
    number("CLWLPRTY", "0", 0, 9).of(advertised),
    number("CLWLRANK", "0", 0, 9).of(advertised),
    choice("CLWLUSEQ", "QMGR LOCAL ANY").of(local),
    created_date.of(holding),
    created_time.of(holding),
    number("CURDEPTH", "0").of(local).read_only(),
    custom,
    choice("DEFBIND", "OPEN NOTFIXED GROUP").of(advertised),
    number("DEFPRTY", "0", 0, 9),
    choice("DEFPSIST", no),
    choice("DEFPRESP", "SYNC ASYNC").inert(),
    choice("DEFREADA", "NO YES DISABLED").of(readable).inert(),
    choice("DEFSOPT", "SHARED EXCL").of(local),
    choice("DEFSOPT", "EXCL SHARED").of(model),
    choice("DEFTYPE", "PREDEFINED PERMDYN TEMPDYN").of(local).read_only(),
    choice("DEFTYPE", "TEMPDYN PERMDYN SHAREDYN").of(model),
    description,
    choice("DISTL", no).of(holding).inert(),
    choice("GET", enabled).of(readable),
    flag("HARDENBO", true).of(holding).inert(),
    choice("IMGRCOVQ", "QMGR YES NO").of(holding).inert(),
    object_name("INITQ").of(holding),
    number("IPPROCS", "0").of(local).read_only(),
    number("MAXDEPTH", "5000").of(holding),
    number("MAXMSGL", "4194304", 0, largest_message).of(holding),
    number("MAXFSIZE", "DEFAULT", 20, 267386880, "DEFAULT").of(holding).inert(),
    choice("MONQ", inherited_level).of(holding),
    choice("MSGDLVSQ", "PRIORITY FIFO").of(holding),
    flag("TRIGGER", false).of(holding),
    choice("NPMCLASS", "NORMAL HIGH").of(holding).inert(),
    number("OPPROCS", "0").of(local).read_only(),
    choice("OTELPCTL", "QMGR MANUAL AUTO").inert(),
    choice("OTELTRAC", "QMGR ON OFF").inert(),
    object_name("PROCESS").of(holding),
    choice("PUT", enabled),
    choice("PROPCTL", "COMPAT NONE ALL FORCE V6COMPAT").of(readable),
    number("QDEPTHHI", "80", 0, 100).of(holding).inert(),
    number("QDEPTHLO", "20", 0, 100).of(holding).inert(),
    choice("QDPHIEV", disabled).of(holding).inert(),
    choice("QDPLOEV", disabled).of(holding).inert(),
    choice("QDPMAXEV", enabled).of(holding).inert(),
    choice("QSVCIEV", "NONE HIGH OK").of(holding).inert(),
    number("QSVCINT", "999999999").of(holding).inert(),
    number("RETINTVL", "999999999").of(holding).inert(),
    object_name("RQMNAME").of(remote),
    object_name("RNAME").of(remote),
    choice("SCOPE", "QMGR CELL").of(advertised).inert(),
    flag("SHARE", true).of(local),
    flag("SHARE", false).of(model),
    choice("STATQ", "QMGR ON OFF").of(holding).inert(),
    object_name("STREAMQ").of(holding),
    choice("STRMQOS", "BESTEF MUSTDUP").of(holding),
    choice("TARGTYPE", "QUEUE TOPIC").of(alias),
    text("TRIGDATA", 64).of(holding),
    number("TRIGDPTH", "1", 1).of(holding),
    number("TRIGMPRI", "0", 0, 9).of(holding),
    choice("TRIGTYPE", "FIRST EVERY DEPTH NONE").of(holding),
    choice("USAGE", "NORMAL XMITQ").of(holding),
    object_name("XMITQ").of(remote),
});

}  // namespace

constinit const std::span<const Attribute> queue = queue_rows;

}  // namespace qm::table
