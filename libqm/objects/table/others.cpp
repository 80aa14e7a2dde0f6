#include <array>

#include "libqm/objects/table/rows.h"

namespace qm::table {
namespace {

constexpr Types system_users = types(ObjectType::authinfo_idpwos);
constexpr Types ldap_users = types(ObjectType::authinfo_idpwldap);
constexpr Types any_users = system_users | ldap_users;
constexpr Types ldap = ldap_users | types(ObjectType::authinfo_crlldap);

constexpr auto listener_rows = std::to_array<Attribute>({
    choice("CONTROL", "MANUAL QMGR STARTONLY"),
    choice("TRPTYPE", "TCP LU62 NETBIOS SPX").inert(),
    number("PORT", "0", 0, 65535),
    text("IPADDR", 264).inert(),
    number("BACKLOG", "0").inert(),
    description,
    altered_date,
    altered_time,
});

constexpr auto namelist_rows = std::to_array<Attribute>({
    number("NAMCOUNT", "0").read_only(),
    object_name("NAMES").list(256),
    description,
    altered_date,
    altered_time,
});

constexpr auto process_rows = std::to_array<Attribute>({
    number("APPLTYPE", "UNIX", 65536, unbounded,
           "UNIX DEF CICS DOS IMS MVS NOTESAGENT NSK OS2 OS400 VMS WINDOWS WINDOWSNT WLM")
        .inert(),
    text("APPLICID", 256),
    text("ENVRDATA", 128),
    text("USERDATA", 128),
    description,
    altered_date,
    altered_time,
});

constexpr auto service_rows = std::to_array<Attribute>({
    choice("CONTROL", "MANUAL QMGR STARTONLY"),
    choice("SERVTYPE", "COMMAND SERVER"),
    text("STARTCMD", 255),
    text("STARTARG", 255),
    text("STOPCMD", 255),
    text("STOPARG", 255),
    text("STDOUT", 255),
    text("STDERR", 255),
    description,
    altered_date,
    altered_time,
});

constexpr auto authinfo_rows = std::to_array<Attribute>({
    choice("ADOPTCTX", yes).of(any_users).inert(),
    description,
    text("CONNAME", 264).of(ldap).inert(),
    choice("CHCKCLNT", "REQDADM NONE OPTIONAL REQUIRED").of(system_users).inert(),
    choice("CHCKCLNT", "REQUIRED NONE OPTIONAL REQDADM").of(ldap_users).inert(),
    choice("CHCKLOCL", "OPTIONAL NONE REQUIRED REQDADM").of(any_users).inert(),
    text("CLASSGRP", 128).of(ldap_users).inert(),
    text("CLASSUSR", 128).of(ldap_users).inert(),
    number("FAILDLAY", "1", 0, 60).of(any_users).inert(),
    text("FINDGRP", 128).of(ldap_users).inert(),
    text("BASEDNG", 1024).of(ldap_users).inert(),
    text("BASEDNU", 1024).of(ldap_users).inert(),
    text("LDAPUSER", 1024).of(ldap).inert(),
    secret("LDAPPWD", 1024).of(ldap),
    text("SHORTUSR", 128).of(ldap_users).inert(),
    text("GRPFIELD", 128).of(ldap_users).inert(),
    text("USRFIELD", 128).of(ldap_users).inert(),
    choice("AUTHORMD", "OS SEARCHGRP SEARCHUSR SRCHGRPSN").of(ldap_users).inert(),
    choice("NESTGRP", no).of(ldap_users).inert(),
    choice("SECCOMM", "NO YES ANON").of(ldap_users).inert(),
    choice("AUTHENMD", "OS PAM").of(system_users).inert(),
    text("OCSPURL", 256).of(types(ObjectType::authinfo_ocsp)).inert(),
    altered_date,
    altered_time,
});

constexpr auto comminfo_rows = std::to_array<Attribute>({
    choice("TYPE", "MULTICAST").inert(),
    description,
    choice("BRIDGE", enabled).inert(),
    number("CCSID", "ASPUB", 1, 65535, "ASPUB").inert(),
    choice("COMMEV", "DISABLED ENABLED EXCEPTION").inert(),
    choice("ENCODING", "ASPUB NORMAL REVERSED S390 TNS").inert(),
    text("GRPADDR", 264, "239.0.0.0").inert(),
    number("MCHBINT", "2000", 0, 999999).inert(),
    choice("MCPROP", "ALL REPLY USER NONE COMPAT").inert(),
    number("MONINT", "60").inert(),
    number("MSGHIST", "100").inert(),
    choice("NSUBHIST", "NONE ALL").inert(),
    number("PORT", "1414", 1, 65535).inert(),
    altered_date,
    altered_time,
});

}  // namespace

constinit const std::span<const Attribute> listener = listener_rows;
constinit const std::span<const Attribute> namelist = namelist_rows;
constinit const std::span<const Attribute> process = process_rows;
constinit const std::span<const Attribute> service = service_rows;
constinit const std::span<const Attribute> authinfo = authinfo_rows;
constinit const std::span<const Attribute> comminfo = comminfo_rows;

}  // namespace qm::table
