// What IBM's dmpmqcfg writes on other platforms or for other products, and qmkit accepts without keeping.

#include "libqm/mqsc/commands/foreign.h"

#include "libqm/mqsc/commands.h"

namespace qm::mqsc {
namespace {

std::string_view foreign_attributes(ObjectClass object_class) {
    switch (object_class) {
        case ObjectClass::manager:
            return "ACTCHL ADOPTCHK ADOPTMCA BRIDGEEV CERTQSGL CFCONLOS CHIADAPS CHIDISPS CHISERVP DNSGROUP "
                   "DNSWLM EXPRYINT GROUPUR IGQ IGQAUT IGQUSER LSTRTMR LU62ARM LU62CHL LUGROUP LUNAME MAXCHL "
                   "OPORTMAX OPORTMIN RCVTIME RCVTMIN RCVTTYPE SCYCASE SQQMNAME SSLTASKS TCPCHL TCPKEEP "
                   "TCPNAME TCPSTACK TRAXSTR TRAXTBL";
        case ObjectClass::queue: return "CFSTRUCT INDXTYPE QSGDISP STGCLASS";
        case ObjectClass::channel: return "DEFCDISP PUTAUT QSGDISP SPLPROT";
        case ObjectClass::listener: return "ADAPTER COMMANDS LOCLNAME NTBNAMES SESSIONS SOCKET TPNAME";
        case ObjectClass::namelist: return "NLTYPE QSGDISP";
        default: return "QSGDISP";
    }
}

}  // namespace

void take_foreign_attributes(Arguments& arguments, ObjectClass object_class) {
    arguments.ignore(foreign_attributes(object_class));
}

Action define_foreign_object(Arguments& arguments) {
    arguments.mark_inert(arguments.object());
    arguments.name();
    arguments.toggle("REPLACE");
    const bool storage_class = arguments.object() == "STGCLASS";
    arguments.ignore(storage_class
                         ? "DESCR PASSTKTA PSID QSGDISP XCFGNAME XCFMNAME"
                         : "CFCONLOS CFLEVEL DESCR DSBLOCK DSBUFS DSEXPAND DSGROUP OFFLD1SZ OFFLD1TH "
                           "OFFLD2SZ OFFLD2TH OFFLD3SZ OFFLD3TH OFFLOAD RECAUTO RECOVER");
    return [](Context& context) { context.unchanged({"CSQ9022I", "DEFINE NORMAL COMPLETION"}); };
}

Action set_policy(Arguments& arguments) {
    arguments.mark_inert("POLICY");
    arguments.name();
    arguments.ignore("ACTION ENCALG ENFORCE KEYREUSE RECIP SIGNALG SIGNER TOLERATE");
    return [](Context& context) {
        context.unchanged({"AMQ9084I", "IBM MQ Advanced Message Security policy set."});
    };
}

}  // namespace qm::mqsc
