#include "libqm/mqsc/commands/kinds.h"

namespace qm::mqsc {

Wording wording_of(ObjectClass object_class) {
    switch (object_class) {
        case ObjectClass::queue:
            return {"QUEUE",
                    {"AMQ8006I", "qmkit queue created."},
                    {"AMQ8008I", "qmkit queue changed."},
                    {"AMQ8007I", "qmkit queue deleted."},
                    {"AMQ8409I", "Display Queue details."}};
        case ObjectClass::channel:
        case ObjectClass::client_channel:
            return {"CHANNEL",
                    {"AMQ8014I", "qmkit channel created."},
                    {"AMQ8016I", "qmkit channel changed."},
                    {"AMQ8015I", "qmkit channel deleted."},
                    {"AMQ8414I", "Display Channel details."}};
        case ObjectClass::listener:
            return {"LISTENER",
                    {"AMQ8626I", "qmkit listener created."},
                    {"AMQ8623I", "qmkit listener changed."},
                    {"AMQ8628I", "qmkit listener deleted."},
                    {"AMQ8630I", "Display listener information details."}};
        case ObjectClass::namelist:
            return {"NAMELIST",
                    {"AMQ8552I", "qmkit namelist created."},
                    {"AMQ8551I", "qmkit namelist changed."},
                    {"AMQ8553I", "qmkit namelist deleted."},
                    {"AMQ8550I", "Display namelist details."}};
        case ObjectClass::process:
            return {"PROCESS",
                    {"AMQ8010I", "qmkit process created."},
                    {"AMQ8012I", "qmkit process changed."},
                    {"AMQ8011I", "qmkit process deleted."},
                    {"AMQ8407I", "Display Process details."}};
        case ObjectClass::topic:
            return {"TOPIC",
                    {"AMQ8690I", "qmkit topic created."},
                    {"AMQ8691I", "qmkit topic changed."},
                    {"AMQ8694I", "qmkit topic deleted."},
                    {"AMQ8633I", "Display topic details."}};
        case ObjectClass::subscription:
            return {"SUB",
                    {"AMQ8094I", "qmkit subscription created."},
                    {"AMQ8098I", "qmkit subscription changed."},
                    {"AMQ8095I", "qmkit subscription deleted."},
                    {"AMQ8096I", "qmkit subscription inquired."}};
        case ObjectClass::service:
            return {"SERVICE",
                    {"AMQ8625I", "qmkit service created."},
                    {"AMQ8624I", "qmkit service changed."},
                    {"AMQ8627I", "qmkit service deleted."},
                    {"AMQ8629I", "Display service information details."}};
        case ObjectClass::authinfo:
            return {"AUTHINFO",
                    {"AMQ8563I", "qmkit authentication information object created."},
                    {"AMQ8567I", "qmkit authentication information changed."},
                    {"AMQ8564I", "qmkit authentication information object deleted."},
                    {"AMQ8566I", "Display authentication information details."}};
        case ObjectClass::comminfo:
            return {"COMMINFO",
                    {"AMQ8858I", "qmkit comminfo object created."},
                    {"AMQ8860I", "qmkit comminfo object changed."},
                    {"AMQ8859I", "qmkit comminfo object deleted."},
                    {"AMQ8861I", "Display comminfo details."}};
        case ObjectClass::manager: break;
    }
    return {.name_field = "QMNAME",
            .changed = {"AMQ8005I", "qmkit queue manager changed."},
            .displayed = {"AMQ8408I", "Display Queue Manager details."}};
}

std::vector<const TypeInfo*> types_called(std::string_view keyword) {
    std::vector<const TypeInfo*> found;
    for (const TypeInfo& info : object_types())
        if (info.keyword == keyword || (keyword == "QUEUE" && info.object_class == ObjectClass::queue))
            found.push_back(&info);
    return found;
}

std::string_view type_words(ObjectClass object_class) {
    if (object_class == ObjectClass::queue) return "ALL QLOCAL QALIAS QREMOTE QMODEL";
    if (object_class == ObjectClass::authinfo) return "ALL IDPWOS IDPWLDAP OCSP CRLLDAP";
    return "ALL SDR SVR RCVR RQSTR CLUSSDR CLUSRCVR SVRCONN CLNTCONN AMQP";
}

}  // namespace qm::mqsc
