#include "libqm/mqsc/commands/kinds.h"

namespace qm::mqsc {

Wording wording_of(ObjectClass object_class) {
    switch (object_class) {
        case ObjectClass::queue:
            return {"QUEUE",
                    {"AMQ8006I", "IBM MQ queue created."},
                    {"AMQ8008I", "IBM MQ queue changed."},
                    {"AMQ8007I", "IBM MQ queue deleted."},
                    {"AMQ8409I", "Display Queue details."}};
        case ObjectClass::channel:
        case ObjectClass::client_channel:
            return {"CHANNEL",
                    {"AMQ8014I", "IBM MQ channel created."},
                    {"AMQ8016I", "IBM MQ channel changed."},
                    {"AMQ8015I", "IBM MQ channel deleted."},
                    {"AMQ8414I", "Display Channel details."}};
        case ObjectClass::listener:
            return {"LISTENER",
                    {"AMQ8626I", "IBM MQ listener created."},
                    {"AMQ8623I", "IBM MQ listener changed."},
                    {"AMQ8628I", "IBM MQ listener deleted."},
                    {"AMQ8630I", "Display listener information details."}};
        case ObjectClass::namelist:
            return {"NAMELIST",
                    {"AMQ8552I", "IBM MQ namelist created."},
                    {"AMQ8551I", "IBM MQ namelist changed."},
                    {"AMQ8553I", "IBM MQ namelist deleted."},
                    {"AMQ8550I", "Display namelist details."}};
        case ObjectClass::process:
            return {"PROCESS",
                    {"AMQ8010I", "IBM MQ process created."},
                    {"AMQ8012I", "IBM MQ process changed."},
                    {"AMQ8011I", "IBM MQ process deleted."},
                    {"AMQ8407I", "Display Process details."}};
        case ObjectClass::topic:
            return {"TOPIC",
                    {"AMQ8690I", "IBM MQ topic created."},
                    {"AMQ8691I", "IBM MQ topic changed."},
                    {"AMQ8694I", "IBM MQ topic deleted."},
                    {"AMQ8633I", "Display topic details."}};
        case ObjectClass::subscription:
            return {"SUB",
                    {"AMQ8094I", "IBM MQ subscription created."},
                    {"AMQ8098I", "IBM MQ subscription changed."},
                    {"AMQ8095I", "IBM MQ subscription deleted."},
                    {"AMQ8096I", "IBM MQ subscription inquired."}};
        case ObjectClass::service:
            return {"SERVICE",
                    {"AMQ8625I", "IBM MQ service created."},
                    {"AMQ8624I", "IBM MQ service changed."},
                    {"AMQ8627I", "IBM MQ service deleted."},
                    {"AMQ8629I", "Display service information details."}};
        case ObjectClass::authinfo:
            return {"AUTHINFO",
                    {"AMQ8563I", "IBM MQ authentication information object created."},
                    {"AMQ8567I", "IBM MQ authentication information changed."},
                    {"AMQ8564I", "IBM MQ authentication information object deleted."},
                    {"AMQ8566I", "Display authentication information details."}};
        case ObjectClass::comminfo:
            return {"COMMINFO",
                    {"AMQ8858I", "IBM MQ comminfo object created."},
                    {"AMQ8860I", "IBM MQ comminfo object changed."},
                    {"AMQ8859I", "IBM MQ comminfo object deleted."},
                    {"AMQ8861I", "Display comminfo details."}};
        case ObjectClass::manager: break;
    }
    return {.name_field = "QMNAME",
            .changed = {"AMQ8005I", "IBM MQ queue manager changed."},
            .displayed = {"AMQ8408I", "Display Queue Manager details."}};
}

std::vector<const TypeInfo*> types_called(std::string_view keyword) {
    std::vector<const TypeInfo*> found;
    for (const TypeInfo& info : object_types())
        if (info.keyword == keyword || (keyword == "QUEUE" && info.object_class == ObjectClass::queue))
            found.push_back(&info);
    return found;
}

std::string_view type_field(const TypeInfo& info) {
    return info.object_class == ObjectClass::queue ? "TYPE" : info.selector;
}

std::string_view type_words(ObjectClass object_class) {
    if (object_class == ObjectClass::queue) return "ALL QLOCAL QALIAS QREMOTE QMODEL QCLUSTER";
    if (object_class == ObjectClass::authinfo) return "ALL IDPWOS IDPWLDAP OCSP CRLLDAP";
    return "ALL SDR SVR RCVR RQSTR CLUSSDR CLUSRCVR SVRCONN CLNTCONN AMQP MQTT";
}

}  // namespace qm::mqsc
