#include <array>

#include "libqm/objects/table/rows.h"

namespace qm::table {
namespace {

constexpr Types sdr = types(ObjectType::sender);
constexpr Types svr = types(ObjectType::server);
constexpr Types rcvr = types(ObjectType::receiver);
constexpr Types rqstr = types(ObjectType::requester);
constexpr Types clussdr = types(ObjectType::cluster_sender);
constexpr Types clusrcvr = types(ObjectType::cluster_receiver);
constexpr Types svrconn = types(ObjectType::server_connection);
constexpr Types clntconn = types(ObjectType::client_connection);
constexpr Types amqp = types(ObjectType::amqp_channel);
constexpr Types mqtt = types(ObjectType::mqtt_channel);

/// Those that speak IBM MQ's own protocol.
constexpr Types native = ~(amqp | mqtt);
constexpr Types clustered = clussdr | clusrcvr;
/// A cluster receiver is among them because the senders to it are modelled on it.
constexpr Types sending = sdr | svr | clustered;
constexpr Types receiving = rcvr | rqstr | clusrcvr;
constexpr Types carrying = sending | receiving;
constexpr Types calling = sending | rqstr | clntconn;
constexpr std::uint16_t max_exits = 32;

constexpr auto channel_rows = std::to_array<Attribute>({
    choice("AFFINITY", "PREFERRED NONE").of(clntconn).inert(),
    altered_date,
    altered_time,
    number("AMQPKA", "AUTO", 0, 99999999, "AUTO").of(amqp).inert(),
    number("BACKLOG", "4096").of(mqtt).inert(),
    number("BATCHHB", "0", 0, 999999).of(sending).inert(),
    number("BATCHINT", "0").of(sending).inert(),
    number("BATCHLIM", "5000", 0, 999999).of(sending).inert(),
    number("BATCHSZ", "50", 1, 9999).of(carrying).inert(),
    text("CERTLABL", 64).of(~clussdr).inert(),
    number("CLNTWGHT", "0", 0, 99).of(clntconn).inert(),
    object_name("CLUSNL").of(clustered),
    object_name("CLUSTER").of(clustered),
    number("CLWLPRTY", "0", 0, 9).of(clustered),
    number("CLWLRANK", "0", 0, 9).of(clustered),
    number("CLWLWGHT", "50", 1, 99).of(clustered),
    choice("COMPHDR", "NONE SYSTEM").list(2).of(native).inert(),
    choice("COMPMSG", "NONE RLE ZLIBFAST ZLIBHIGH LZ4FAST LZ4HIGH ANY").list(16).of(native).inert(),
    text("CONNAME", 264).of(calling),
    choice("CONVERT", no).of(sending).inert(),
    choice("DEFRECON", "NO YES QMGR DISABLED").of(clntconn).inert(),
    description,
    number("DISCINT", "6000", 0, 999999).of(sending),
    number("DISCINT", "0", 0, 999999).of(svrconn).inert(),
    number("HBINT", "300", 0, 999999).of(native).inert(),
    text("JAASCFG", 1024).of(mqtt).inert(),
    number("KAINT", "AUTO", 0, 99999, "AUTO").of(native).inert(),
    text("LOCLADDR", 48).of(calling | amqp | mqtt).inert(),
    number("LONGRTY", "999999999").of(sending).inert(),
    number("LONGTMR", "1200").of(sending).inert(),
    number("MAXINST", "999999999").of(svrconn | amqp).inert(),
    number("MAXINSTC", "999999999").of(svrconn).inert(),
    number("MAXMSGL", "4194304", 0, largest_message),
    text("MCANAME", 20).of(sending | rqstr).inert(),
    choice("MCATYPE", "PROCESS THREAD").of(sdr | svr | rqstr).inert(),
    choice("MCATYPE", "THREAD PROCESS").of(clustered).inert(),
    text("MCAUSER", 1024).of(svrconn),
    text("MCAUSER", 1024).of(~(clntconn | svrconn)).inert(),
    text("MODENAME", 8).of(calling).inert(),
    choice("MONCHL", inherited_level).of(carrying | svrconn).inert(),
    text("MRDATA", 32).of(receiving).inert(),
    text("MREXIT", 128).of(receiving).inert(),
    number("MRRTY", "10").of(receiving),
    number("MRTMR", "1000").of(receiving),
    text("MSGDATA", 32).list(max_exits).of(carrying).inert(),
    text("MSGEXIT", 128).list(max_exits).of(carrying).inert(),
    number("NETPRTY", "0", 0, 9).of(clusrcvr),
    choice("NPMSPEED", "FAST NORMAL").of(carrying).inert(),
    secret("PASSWORD", 1024).of(calling & ~clusrcvr),
    number("PORT", "5672", 0, 65535).of(amqp).inert(),
    number("PORT", "1883", 0, 65535).of(mqtt).inert(),
    choice("PROPCTL", "COMPAT NONE ALL").of(sending).inert(),
    choice("PROTOCOL", "MQTTV311 MQTTV3 MQTTV5 HTTP").list(4).of(mqtt).inert(),
    choice("PUTAUT", "DEF CTX ONLYMCA ALTMCA").of(receiving).inert(),
    text("QMNAME", longest_name).of(clntconn).inert(),
    text("RCVDATA", 32).list(max_exits).of(native).inert(),
    text("RCVEXIT", 128).list(max_exits).of(native).inert(),
    fact("RESETSEQ", "NO").of(carrying),
    text("SCYDATA", 32).of(native).inert(),
    text("SCYEXIT", 128).of(native).inert(),
    text("SENDDATA", 32).list(max_exits).of(native).inert(),
    text("SENDEXIT", 128).list(max_exits).of(native).inert(),
    number("SEQWRAP", "999999999", 100).of(carrying).inert(),
    number("SHARECNV", "10").of(svrconn | clntconn).inert(),
    number("SHORTRTY", "10").of(sending).inert(),
    number("SHORTTMR", "60").of(sending),
    choice("SSLCAUTH", "REQUIRED OPTIONAL").of(receiving | svr | svrconn | amqp).inert(),
    choice("SSLCAUTH", "REQUIRED OPTIONAL NEVER").of(mqtt).inert(),
    text("SSLCIPH", 32).of(~mqtt).inert(),
    text("SSLCIPH", 64).of(mqtt).inert(),
    secret("SSLKEYP", 1024).of(mqtt),
    text("SSLKEYR", 256).of(mqtt).inert(),
    text("SSLPEER", 1024).inert(),
    choice("STATCHL", inherited_level).of(carrying).inert(),
    object_name("TMPMODEL", "SYSTEM.DEFAULT.MODEL.QUEUE").of(amqp).inert(),
    text("TMPQPRFX", 32, "AMQP.*").of(amqp).inert(),
    text("TPNAME", 64).of(calling).inert(),
    object_name("TPROOT", "SYSTEM.BASE.TOPIC").of(amqp).inert(),
    choice("TRPTYPE", "TCP LU62 NETBIOS SPX").of(~amqp).inert(),
    choice("USECLTID", no).of(amqp | mqtt).inert(),
    choice("USEDLQ", yes).of(carrying),
    text("USERID", 1024).of(calling & ~clusrcvr).inert(),
    object_name("XMITQ").of(sdr | svr),
});

}  // namespace

constinit const std::span<const Attribute> channel = channel_rows;

}  // namespace qm::table
