#include "libqm/admin/developer_objects.h"

#include <stdexcept>

#include "libqm/mqsc/session.h"

namespace qm {
namespace {

constexpr std::string_view developer_script = R"(
DEFINE QLOCAL(DEV.DEAD.LETTER.QUEUE)
DEFINE QLOCAL(DEV.QUEUE.1)
DEFINE QLOCAL(DEV.QUEUE.2)
DEFINE QLOCAL(DEV.QUEUE.3)
DEFINE QMODEL(DEV.APP.MODEL.QUEUE)
DEFINE TOPIC(DEV.BASE.TOPIC) TOPICSTR('dev/')
DEFINE CHANNEL(DEV.ADMIN.SVRCONN) CHLTYPE(SVRCONN)
DEFINE CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) MCAUSER('app')
DEFINE AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS)
ALTER QMGR CONNAUTH(DEV.AUTHINFO)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT,INQ)
SET AUTHREC OBJTYPE(QUEUE) PROFILE(DEV.**) PRINCIPAL('app') AUTHADD(BROWSE,GET,INQ,PUT)
SET AUTHREC OBJTYPE(QUEUE) PROFILE(DEV.APP.MODEL.QUEUE) PRINCIPAL('app') AUTHADD(BROWSE,DSP,GET,INQ,PUT)
SET AUTHREC OBJTYPE(TOPIC) PROFILE(DEV.**) PRINCIPAL('app') AUTHADD(PUB,SUB)
SET CHLAUTH(*) TYPE(ADDRESSMAP) ADDRESS(*) USERSRC(NOACCESS)
SET CHLAUTH(DEV.APP.SVRCONN) TYPE(ADDRESSMAP) ADDRESS(*) USERSRC(CHANNEL)
SET CHLAUTH(DEV.ADMIN.SVRCONN) TYPE(BLOCKUSER) USERLIST('nobody')
SET CHLAUTH(DEV.ADMIN.SVRCONN) TYPE(USERMAP) CLNTUSER('admin') USERSRC(MAP) MCAUSER('mqm')
)";

}  // namespace

void define_developer_objects(Manager& manager) {
    mqsc::ScriptReader script;
    for (const std::string& line : split(developer_script, '\n')) script.feed(line);
    mqsc::Session session{&manager, {}};
    for (const mqsc::Result& result : session.run(script.ready()))
        if (result.status != mqsc::Result::Status::done)
            throw std::logic_error{"refused: " + result.statement.text};
    if (session.failure()) throw Error{*session.failure()};
}

}  // namespace qm
