// The target for what programs pass to the MQI's verbs.

#include <cmqc.h>
#include <cmqxc.h>
#include <fmt/format.h>

#include <cstdlib>

#include "libqm/admin/command_server.h"
#include "libqm/admin/upkeep.h"
#include "libqm/messages/browse.h"
#include "storage/files/file.h"
#include "tests/fuzz/mqi_arguments.h"
#include "tests/fuzz/saved_manager.h"
#include "tests/fuzz/targets.h"

namespace qm::fuzz {
namespace {

using namespace std::string_view_literals;

void prepare_for_programs(Manager& made) {
    define(made, R"(DEFINE QALIAS(ALIAS) TARGET(IN)
DEFINE QALIAS(TO.NEWS) TARGTYPE(TOPIC) TARGET(NEWS)
DEFINE QREMOTE(REMOTE) RNAME(IN) RQMNAME(C)
DEFINE QMODEL(TEMPORARY)
DEFINE QMODEL(PERMANENT) DEFTYPE(PERMDYN)
DEFINE NAMELIST(LIST) NAMES(IN, SMALL)
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN))");
    // PCF has a target of its own, in which no command can start a program.
    set_command_server(made, false);
}

/// Leaves programs no home but this one, and no channel but those that they give.
void confine_programs_to(const Home& home) {
    ::setenv("QM_HOME", home.path().c_str(), 1);
    for (const char* name : {"QM_NAME", "MQSERVER", "MQCCDTURL", "MQCHLLIB", "MQCHLTAB", "MQ_CONNECT_TYPE"})
        ::unsetenv(name);
}

void ignore_call(MQHCONN /*connection*/, PMQVOID /*descriptor*/, PMQVOID /*options*/, PMQVOID /*data*/,
                 PMQCBC /*context*/) {}

/// A program that starts with a connection, an open queue and a handle with a property. It then makes any
/// calls.
class Program {
public:
    explicit Program(std::string_view input) : given_(input) {
        MQCHAR48 name = "B";
        MQOD queue{MQOD_DEFAULT};
        std::memcpy(queue.ObjectName, "IN", 3);
        MQCMHO options{MQCMHO_DEFAULT};
        require(call(MQCONN, name, &connection_) &&
                    call(MQOPEN, connection_, &queue,
                         MQOO_INPUT_SHARED | MQOO_BROWSE | MQOO_OUTPUT | MQOO_INQUIRE | MQOO_SET |
                             MQOO_SAVE_ALL_CONTEXT | MQOO_SET_ALL_CONTEXT,
                         &objects_.emplace_back()) &&
                    call(MQCRTMH, connection_, &options, &messages_.emplace_back()),
                "the program starts");
        MQSMPO setting{MQSMPO_DEFAULT};
        std::string letter = "a";
        MQCHARV property{letter.data(), 0, 0, 1, MQCCSI_APPL};
        MQLONG value = 1;
        require(call(MQSETMP, connection_, messages_.front(), &setting, &property, nullptr, MQTYPE_INT32, 4,
                     &value),
                "it sets a property");
    }

    void run() {
        using Step = void (Program::*)();
        for (int count = 0; count < 48 && !given_.are_spent(); ++count)
            (this->*given_.one_of<Step>(
                        {&Program::put, &Program::put, &Program::put, &Program::put_one, &Program::get,
                         &Program::get, &Program::get, &Program::open, &Program::close, &Program::end_unit,
                         &Program::subscribe, &Program::use_attributes, &Program::set_property,
                         &Program::read_properties, &Program::register_callback, &Program::connect}))();
        require(call(MQDISC, &connection_), "the program disconnects");
    }

private:
    /// Returns whether it did not fail.
    template <class... Parameters>
    static bool call(void (*verb)(Parameters...), auto... arguments) {
        MQLONG completion = MQCC_UNKNOWN, reason = MQRC_NONE;
        verb(arguments..., &completion, &reason);
        require(completion != MQCC_UNKNOWN && (completion == MQCC_OK) == (reason == MQRC_NONE),
                "a call has a reason unless it succeeds");
        const bool is_the_programs_fault = reason != MQRC_UNEXPECTED_ERROR && reason != MQRC_OBJECT_DAMAGED &&
                                           reason != MQRC_RESOURCE_PROBLEM &&
                                           reason != MQRC_STORAGE_NOT_AVAILABLE;
        require(is_the_programs_fault, fmt::format("reason {} names a mistake: set QM_MQI_LOG", reason));
        return completion != MQCC_FAILED;
    }

    /// It may have been closed.
    template <class Handle>
    Handle any(const std::vector<Handle>& handles) {
        return given_.one_in(64) ? given_.number() : handles[given_.below(handles.size())];
    }

    MQHMSG perhaps_a_message() { return given_.one_in(3) ? any(messages_) : MQHM_NONE; }
    MQLONG version(MQLONG latest) { return given_.one_in(4) ? 1 + MQLONG(given_.below(latest)) : latest; }
    MQCHARV topic() { return given_.string({"", "news", "news/a", "news/#", "+/a", "*"}); }
    MQCHARV selector() { return given_.string({"", "", "", "a = 1", "JMSPriority > 4"}); }

    void* property_name() {
        const MQCHARV name = given_.string(
            {"a", "b", "%", "usr.%", "usr.a", "jms.Dst", "x.y.z", "JMSCorrelationID", "Root.MQMD.Priority"});
        return given_.copy({reinterpret_cast<const char*>(&name), sizeof name});
    }

    MQMD* descriptor() {
        MQMD made{MQMD_DEFAULT};
        made.Version = version(MQMD_CURRENT_VERSION);
        if (given_.one_in(2)) {
            given_.fill(made.Format, {"MQSTR", "MQSTR", "MQHRF2", "MQHMDE", "MQDEAD", "MQXMIT"});
            given_.fill(made.ReplyToQ, {"IN", "SMALL", "REMOTE", ""});
            made.Report = given_.options({MQRO_COA, MQRO_COD_WITH_DATA, MQRO_EXCEPTION, MQRO_PASS_MSG_ID});
            made.MsgFlags = given_.options({MQMF_MSG_IN_GROUP, MQMF_LAST_MSG_IN_GROUP, MQMF_SEGMENT,
                                            MQMF_LAST_SEGMENT, MQMF_SEGMENTATION_ALLOWED});
            made.CodedCharSetId = given_.usually({MQCCSI_Q_MGR, 819, 1200, 37});
        }
        given_.spoil(made);
        return given_.pass(made, {MQMD_LENGTH_1, MQMD_LENGTH_2});
    }

    MQOD* object() {
        MQOD made{MQOD_DEFAULT};
        made.Version = version(MQOD_CURRENT_VERSION);
        made.ObjectType =
            given_.usually({MQOT_Q, MQOT_Q, MQOT_Q, MQOT_Q, MQOT_TOPIC, MQOT_Q_MGR, MQOT_NAMELIST});
        if (made.ObjectType == MQOT_Q) {
            given_.fill(made.ObjectName,
                        {"IN", "SMALL", "ALIAS", "TO.NEWS", "REMOTE", "C", "TEMPORARY", "PERMANENT"});
        } else {
            given_.fill(made.ObjectName, {"", "NEWS", "LIST"});
        }
        if (given_.one_in(4)) given_.fill(made.ObjectQMgrName, {"B", "C"});
        given_.spoil(made);
        made.ObjectRecPtr = made.ResponseRecPtr = nullptr;
        made.ObjectRecOffset = made.ResponseRecOffset = 0;
        made.ObjectString = topic();
        made.SelectionString = selector();
        made.ResObjectString = topic();
        return given_.pass(made, {MQOD_LENGTH_1, MQOD_LENGTH_2, MQOD_LENGTH_3, MQOD_LENGTH_4});
    }

    MQPMO* put_options() {
        MQPMO made{MQPMO_DEFAULT};
        made.Version = version(MQPMO_CURRENT_VERSION);
        made.Options = given_.options({MQPMO_SYNCPOINT, MQPMO_LOGICAL_ORDER, MQPMO_SET_ALL_CONTEXT,
                                       MQPMO_PASS_ALL_CONTEXT, MQPMO_NEW_CORREL_ID, MQPMO_ASYNC_RESPONSE,
                                       MQPMO_RETAIN, MQPMO_MD_FOR_OUTPUT_ONLY});
        made.Context = objects_.front();
        made.OriginalMsgHandle = perhaps_a_message();
        made.NewMsgHandle = perhaps_a_message();
        given_.spoil(made);
        made.PutMsgRecPtr = made.ResponseRecPtr = nullptr;
        made.PutMsgRecOffset = made.ResponseRecOffset = 0;
        return given_.pass(made, {MQPMO_LENGTH_1, MQPMO_LENGTH_2, MQPMO_LENGTH_3});
    }

    MQGMO* get_options() {
        MQGMO made{MQGMO_DEFAULT};
        made.Version = version(MQGMO_CURRENT_VERSION);
        made.Options = given_.options({MQGMO_SYNCPOINT, MQGMO_BROWSE_FIRST, MQGMO_BROWSE_NEXT, MQGMO_LOCK,
                                       MQGMO_MSG_UNDER_CURSOR, MQGMO_CONVERT, MQGMO_ACCEPT_TRUNCATED_MSG,
                                       MQGMO_LOGICAL_ORDER, MQGMO_COMPLETE_MSG, MQGMO_ALL_MSGS_AVAILABLE,
                                       MQGMO_PROPERTIES_FORCE_MQRFH2});
        made.MsgHandle = perhaps_a_message();
        given_.spoil(made);
        if (made.WaitInterval >= MQWI_UNLIMITED) made.WaitInterval = 0;
        return given_.pass(made, {MQGMO_LENGTH_1, MQGMO_LENGTH_2, MQGMO_LENGTH_3, MQGMO_LENGTH_4});
    }

    template <class Header>
    std::string spoiled(Header header) {
        given_.spoil(header);
        return {reinterpret_cast<const char*>(&header), sizeof header};
    }

    /// A body, perhaps after a header.
    Arguments::Buffer data() {
        std::string content;
        if (given_.one_in(4)) {
            const std::string_view folder = "\x1c\0\0\0<usr><a dt='i4'>1</a></usr> "sv;
            MQRFH2 header{MQRFH2_DEFAULT};
            header.StrucLength += static_cast<MQLONG>(folder.size());
            content = spoiled(header) + std::string{folder};
        } else if (given_.one_in(4)) {
            content = given_.one_in(2)   ? spoiled(MQMDE{MQMDE_DEFAULT})
                      : given_.one_in(2) ? spoiled(MQDLH{MQDLH_DEFAULT})
                                         : spoiled(MQXQH{MQXQH_DEFAULT});
        }
        return given_.buffer(content.append(given_.text({"body", "caf\xc3\xa9", ""})));
    }

    // Each argument is made in a statement of its own, so that an input means the same to every compiler.

    void put() {
        const MQHOBJ queue = any(objects_);
        MQMD* message = descriptor();
        MQPMO* options = put_options();
        const auto [length, bytes] = data();
        call(MQPUT, connection_, queue, message, options, length, bytes);
    }

    void put_one() {
        MQOD* queue = object();
        MQMD* message = descriptor();
        MQPMO* options = put_options();
        const auto [length, bytes] = data();
        call(MQPUT1, connection_, queue, message, options, length, bytes);
    }

    void get() {
        const MQHOBJ queue = any(objects_);
        MQMD* message = descriptor();
        MQGMO* options = get_options();
        const auto [room, bytes] = given_.room();
        MQLONG length = 0;
        call(MQGET, connection_, queue, message, options, room, bytes, &length);
    }

    void open() {
        MQOD* named = object();
        const MQLONG options = given_.options({MQOO_OUTPUT, MQOO_OUTPUT, MQOO_INPUT_AS_Q_DEF, MQOO_BROWSE,
                                               MQOO_INQUIRE, MQOO_SET, MQOO_ALTERNATE_USER_AUTHORITY});
        if (MQHOBJ opened = 0; call(MQOPEN, connection_, named, options, &opened)) objects_.push_back(opened);
    }

    void close() {
        MQHOBJ handle = any(objects_);
        if (handle == objects_.front() && !given_.one_in(8)) return;
        call(MQCLOSE, connection_, &handle,
             given_.usually({MQCO_NONE, MQCO_DELETE, MQCO_DELETE_PURGE, MQCO_KEEP_SUB, MQCO_REMOVE_SUB}));
    }

    void end_unit() {
        call(given_.one_of({MQCMIT, MQBACK}), connection_);
        if (given_.one_in(4)) call(MQBEGIN, connection_, given_.with_options(MQBO{MQBO_DEFAULT}, {0}));
        MQSTS status{MQSTS_DEFAULT};
        status.Version = version(MQSTS_CURRENT_VERSION);
        const MQLONG type = given_.usually({MQSTAT_TYPE_ASYNC_ERROR});
        call(MQSTAT, connection_, type, given_.pass(status, {MQSTS_LENGTH_1, MQSTS_LENGTH_2}));
    }

    void subscribe() {
        MQSD wanted{MQSD_DEFAULT};
        wanted.Options = given_.usually({MQSO_CREATE, MQSO_CREATE | MQSO_RESUME, MQSO_CREATE | MQSO_ALTER});
        wanted.Options |= given_.options({MQSO_MANAGED, MQSO_DURABLE, MQSO_WILDCARD_CHAR, MQSO_SET_CORREL_ID,
                                          MQSO_PUBLICATIONS_ON_REQUEST});
        given_.fill(wanted.ObjectName, {"NEWS", ""});
        given_.spoil(wanted);
        wanted.ObjectString = topic();
        wanted.SubName = given_.string({"MINE", "READER", ""});
        wanted.SubUserData = given_.string({"", "data"});
        wanted.SelectionString = selector();
        wanted.ResObjectString = topic();
        MQHOBJ queue = any(objects_), subscription = 0;
        if (!call(MQSUB, connection_, given_.pass(wanted), &queue, &subscription)) return;
        objects_.insert(objects_.end(), {queue, subscription});
        const MQLONG action = given_.usually({MQSR_ACTION_PUBLICATION});
        call(MQSUBRQ, connection_, subscription, action, given_.with_options(MQSRO{MQSRO_DEFAULT}, {0}));
    }

    void use_attributes() {
        std::vector<MQLONG> selectors(given_.below(4)), integers(given_.below(4));
        for (MQLONG& chosen : selectors)
            chosen = given_.one_in(2)
                         ? given_.usually({MQIA_INHIBIT_PUT, MQIA_TRIGGER_DEPTH, MQCA_TRIGGER_DATA})
                         : given_.one_of({MQIA_FIRST, MQCA_FIRST}) + MQLONG(given_.below(256));
        for (MQLONG& value : integers) value = given_.usually({0, 1});
        std::string text{given_.text({"", "data"})};
        text.resize(given_.below(256), ' ');
        const auto [length, characters] = given_.buffer(text);
        const MQHOBJ handle = any(objects_);
        call(given_.one_of({MQINQ, MQSET}), connection_, handle, MQLONG(selectors.size()), selectors.data(),
             MQLONG(integers.size()), integers.data(), length, static_cast<MQCHAR*>(characters));
    }

    MQLONG property_type() {
        return given_.usually({MQTYPE_STRING, MQTYPE_INT32, MQTYPE_BOOLEAN, MQTYPE_BYTE_STRING, MQTYPE_INT8,
                               MQTYPE_INT16, MQTYPE_INT64, MQTYPE_FLOAT32, MQTYPE_FLOAT64, MQTYPE_NULL});
    }

    void set_property() {
        if (given_.one_in(8))
            call(MQCRTMH, connection_, given_.with_options(MQCMHO{MQCMHO_DEFAULT}, {MQCMHO_NO_VALIDATION}),
                 &messages_.emplace_back());
        const MQHMSG message = any(messages_);
        MQSMPO* options =
            given_.with_options(MQSMPO{MQSMPO_DEFAULT}, {0, 0, 0, MQSMPO_SET_PROP_UNDER_CURSOR});
        void* name = property_name();
        MQPD* description = given_.with_options(MQPD{MQPD_DEFAULT}, {0});
        const MQLONG type = property_type();
        const std::size_t size = given_.one_of<std::size_t>({4, 4, 8, 8, 1, 2});
        const auto [length, value] = given_.buffer(
            given_.one_in(4) ? given_.text({"1", "-2.5e3", "true", "<&>"}) : given_.bytes(size));
        call(MQSETMP, connection_, message, options, name, description, type, length, value);
    }

    void read_properties() {
        MQHMSG message = any(messages_);
        void* name = property_name();
        const auto [room, bytes] = given_.room();
        MQLONG type = property_type(), length = 0;
        if (given_.one_in(2)) {
            MQIMPO options{MQIMPO_DEFAULT};
            options.Options =
                given_.options({MQIMPO_INQ_NEXT, MQIMPO_INQ_PROP_UNDER_CURSOR, MQIMPO_CONVERT_TYPE,
                                MQIMPO_CONVERT_VALUE, MQIMPO_QUERY_LENGTH});
            given_.spoil(options);
            options.ReturnedName = given_.string({"room for most names", ""});
            MQPD description{MQPD_DEFAULT};
            call(MQINQMP, connection_, message, given_.pass(options), name, &description, &type, room, bytes,
                 &length);
        } else if (given_.one_in(2)) {
            MQMHBO* options = given_.with_options(MQMHBO{MQMHBO_DEFAULT},
                                                  {MQMHBO_PROPERTIES_IN_MQRFH2, MQMHBO_DELETE_PROPERTIES});
            call(MQMHBUF, connection_, message, options, name, descriptor(), room, bytes, &length);
        } else if (given_.one_in(2)) {
            MQBMHO* options = given_.with_options(MQBMHO{MQBMHO_DEFAULT}, {MQBMHO_DELETE_PROPERTIES});
            const auto [size, content] = data();
            call(MQBUFMH, connection_, message, options, descriptor(), size, content, &length);
        } else if (given_.one_in(4)) {
            call(MQDLTMH, connection_, &message, given_.with_options(MQDMHO{MQDMHO_DEFAULT}, {0}));
        } else {
            call(MQDLTMP, connection_, message,
                 given_.with_options(MQDMPO{MQDMPO_DEFAULT}, {MQDMPO_DEL_PROP_UNDER_CURSOR}), name);
        }
    }

    /// No callback is started, as it could wait for ever.
    void register_callback() {
        MQCBD callback{MQCBD_DEFAULT};
        callback.CallbackType = given_.usually({MQCBT_MESSAGE_CONSUMER, MQCBT_EVENT_HANDLER});
        callback.Options = given_.options({MQCBDO_REGISTER_CALL, MQCBDO_DEREGISTER_CALL});
        given_.spoil(callback);
        callback.CallbackArea = nullptr;
        callback.CallbackFunction = reinterpret_cast<MQPTR>(ignore_call);
        const MQLONG operation = given_.usually({MQOP_REGISTER, MQOP_DEREGISTER, MQOP_SUSPEND, MQOP_RESUME});
        MQCBD* passed = given_.pass(callback);
        const MQHOBJ queue = any(objects_);
        MQMD* message = descriptor();
        call(MQCB, connection_, operation, passed, queue, message, get_options());
    }

    MQCD* channel() {
        MQCD made{MQCD_CLIENT_CONN_DEFAULT};
        made.Version = version(MQCD_CURRENT_VERSION);
        given_.fill(made.ChannelName, {"APP", "APP", "A.B"});
        given_.fill(made.ConnectionName, {"B", "B(1414)", "localhost(1414),B", ""});
        made.MaxMsgLength = given_.usually({4 << 20, 3, 0});
        return given_.pass(made, {MQCD_LENGTH_1, MQCD_LENGTH_2, MQCD_LENGTH_3, MQCD_LENGTH_4});
    }

    MQCSP* user() {
        MQCSP made{MQCSP_DEFAULT};
        made.Version = given_.usually({MQCSP_VERSION_1, MQCSP_VERSION_2, MQCSP_VERSION_3});
        made.AuthenticationType = given_.usually({MQCSP_AUTH_USER_ID_AND_PWD, MQCSP_AUTH_NONE});
        const auto [length, name] = given_.buffer(given_.text({"mqm", "admin", "app"}));
        made.CSPUserIdPtr = name;
        made.CSPUserIdLength = length;
        return given_.pass(made, {MQCSP_LENGTH_1, MQCSP_LENGTH_2, MQCSP_LENGTH_3});
    }

    /// The input gives its content, and never its path.
    std::string channel_table() {
        std::string table = R"({"channel": [{"name": "APP", "general": {"maximumMessageLength": 99},
            "clientConnection": {"queueManager": "B", "connection": [{"host": "B", "port": 1414}]}}]})";
        const std::size_t place = given_.below(table.size()), length = given_.below(8);
        if (given_.one_in(2)) table.replace(place, length, given_.text({"[", "{}", "null", "-1"}));
        storage::write_file(scratch() / "ccdt.json", table);
        return "file://" + (scratch() / "ccdt.json").native();
    }

    /// The program goes on with the new connection, if there is one.
    void connect() {
        MQCNO made{MQCNO_DEFAULT};
        made.Version = version(MQCNO_CURRENT_VERSION);
        made.Options =
            MQCNO_HANDLE_SHARE_BLOCK | given_.options({MQCNO_CLIENT_BINDING, MQCNO_GENERATE_CONN_TAG});
        given_.spoil(made);
        made.ClientConnOffset = made.SSLConfigOffset = made.SecurityParmsOffset = made.CCDTUrlOffset =
            made.BalanceParmsOffset = 0;
        made.SSLConfigPtr = nullptr;
        made.BalanceParmsPtr = nullptr;
        made.ClientConnPtr = given_.one_in(2) ? channel() : nullptr;
        made.SecurityParmsPtr = given_.one_in(4) ? user() : nullptr;
        std::string url = given_.one_in(2) ? channel_table() : "";
        made.CCDTUrlPtr = url.data();
        made.CCDTUrlLength = static_cast<MQLONG>(url.size());
        MQCHAR48 name;
        given_.fill(name, {"B", "B", "*B", ""});
        MQHCONN next = 0;
        MQCNO* options = given_.pass(made, {MQCNO_LENGTH_1, MQCNO_LENGTH_2, MQCNO_LENGTH_3, MQCNO_LENGTH_4,
                                            MQCNO_LENGTH_5, MQCNO_LENGTH_6, MQCNO_LENGTH_7, MQCNO_LENGTH_8});
        if (!call(MQCONNX, name, options, &next) || next == connection_) return;
        if (given_.one_in(4)) {
            std::swap(next, connection_);
            objects_.resize(1);
        }
        require(call(MQDISC, &next), "a connection ends");
    }

    Arguments given_;
    MQHCONN connection_ = MQHC_UNUSABLE_HCONN;
    std::vector<MQHOBJ> objects_;
    std::vector<MQHMSG> messages_;
};

}  // namespace

void mqi_calls(std::string_view input) {
    static const SavedManager saved{prepare_for_programs};
    confine_programs_to(saved.put_back());
    Program{input}.run();

    Manager left{Home::from_environment(), "B"};
    for (const std::string& problem : verify_manager(left).problems)
        require(false, "the store is sound: " + problem);
    for (const char* queue : {"IN", "SMALL", "C", "SYSTEM.DEAD.LETTER.QUEUE"}) {
        define(left, fmt::format("ALTER QLOCAL({}) GET(ENABLED)", queue));
        Browser{left, queue, {}, Bodies::wanted}.next().for_each(exercise);
    }
}

}  // namespace qm::fuzz
