// PCF, MQINQ and MQSET, on real managers.

#include <cstring>

#include "libqm/admin/command_server.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/pcf/attributes.h"
#include "libqm/pcf/command_server.h"
#include "libqm/pcf/commands.h"
#include "libqm/pcf/message.h"
#include "mqi_numbers.h"
#include "tests/unit/scene.h"

namespace qm::pcf {
namespace {

using Parameters = std::vector<Parameter>;
using Messages = std::vector<Message>;
using test::Texts;

Parameter with(std::int32_t id, auto value) {
    return Parameter::of(id, value);
}

Parameter with_list(std::int32_t id, std::vector<std::int32_t> numbers) {
    return {Parameter::Type::integer_list, id, std::move(numbers)};
}

std::int32_t number_in(const Message& reply, std::int32_t id) {
    REQUIRE(reply.find(id) != nullptr);
    return reply.find(id)->numbers.at(0);
}

Texts texts_in(const Message& reply, std::int32_t id) {
    REQUIRE(reply.find(id) != nullptr);
    Texts texts = reply.find(id)->strings;
    for (std::string& text : texts) text = unpadded(text);
    return texts;
}

class Administered {
public:
    /// Checks what holds for the replies to any request.
    Messages send(std::string_view request) {
        Messages replies;
        const Texts bodies = answer(manager, request);
        for (const std::string& body : bodies) {
            Message& reply = replies.emplace_back();
            decode(body, reply);
            CHECK(reply.type == Message::Type::response);
            CHECK(std::cmp_equal(reply.sequence, replies.size()));
            CHECK(reply.is_last == (replies.size() == bodies.size()));
        }
        return replies;
    }

    Messages run(std::int32_t command, Parameters parameters = {}) {
        Messages replies = send(encode({.command = command, .parameters = std::move(parameters)}));
        const Texts causes = manager.take_warnings();
        INFO((causes.empty() ? "" : causes.front()));
        REQUIRE(replies.at(0).completion == MQCC_OK);
        return replies;
    }

    std::int32_t refusal(std::string_view request) {
        const Messages replies = send(request);
        REQUIRE(replies.size() == 2);
        CHECK(replies[0].completion == MQCC_FAILED);
        CHECK(replies[1].reason == Reason{MQRCCF_COMMAND_FAILED});
        CHECK(manager.take_warnings().size() == 1);
        return static_cast<std::int32_t>(replies[0].reason);
    }

    std::int32_t refusal(std::int32_t command, Parameters parameters) {
        return refusal(encode({.command = command, .parameters = std::move(parameters)}));
    }

    Object stored(ObjectClass object_class, std::string_view name) {
        Snapshot tx{manager};
        return require_object(tx, object_class, name);
    }

    test::Scene scene;
    Manager manager = scene.create("QM1", "DEFINE QLOCAL(Q) MAXDEPTH(7)\nDEFINE QALIAS(QA) TARGET(Q)");
    const Parameter queue = with(MQCA_Q_NAME, "Q");
    const Parameter local = with(MQIA_Q_TYPE, MQQT_LOCAL);
};

TEST_CASE("every attribute has a selector, and each of its words a number of its own") {
    for (const TypeInfo& info : object_types()) {
        const Selectors selectors = selectors_of(info.object_class);
        if (selectors.empty()) continue;
        for (const Attribute& attribute : attributes_of(info.object_class)) {
            // IBM has no numbers for qmkit's own, and none for MQTTV5.
            if (has_word("LOGAGE LOGSIZE PROTOCOL", attribute.name)) continue;
            CAPTURE(attribute.name);
            const Selector* selector = find_selector(selectors, attribute.name);
            REQUIRE(selector != nullptr);
            CHECK(find_selector(selectors, selector->id) == selector);
            auto values = words_of(attribute.words);
            values.push_back(attribute.initial);
            for (const std::string_view value : values) {
                if (value == "DEF" && attribute.name == "APPLTYPE") continue;  // It stands for UNIX.
                CAPTURE(value);
                const auto parameter = selector->encode(mqsc::Field::of(attribute, std::string{value}));
                REQUIRE(parameter);
                if (!value.empty()) CHECK(selector->decode(*parameter) == Texts{std::string{value}});
            }
        }
    }
}

TEST_CASE_FIXTURE(Administered, "PCF manages authentication information") {
    const Parameter name = with(MQCA_AUTH_INFO_NAME, "USERS"),
                    type = with(MQIA_AUTH_INFO_TYPE, MQAIT_IDPW_OS);
    run(MQCMD_CREATE_AUTH_INFO, {name, type});
    run(MQCMD_CHANGE_AUTH_INFO, {name, type, with(MQIA_CHECK_CLIENT_BINDING, MQCHK_REQUIRED)});
    CHECK(stored(ObjectClass::authinfo, "USERS").is("CHCKCLNT", "REQUIRED"));
    const Parameter wanted = with_list(MQIACF_AUTH_INFO_ATTRS, {MQIA_CHECK_CLIENT_BINDING});
    CHECK(number_in(run(MQCMD_INQUIRE_AUTH_INFO, {name, type, wanted}).at(0), MQIA_CHECK_CLIENT_BINDING) ==
          MQCHK_REQUIRED);
    run(MQCMD_DELETE_AUTH_INFO, {name});
    CHECK(refusal(MQCMD_INQUIRE_AUTH_INFO, {name}) == MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_CASE_FIXTURE(Administered, "PCF manages a queue") {
    const Parameter name = with(MQCA_Q_NAME, "new.q   ");
    const std::string description = "') MAXDEPTH(1) DESCR('";
    run(MQCMD_CREATE_Q,
        {name, local, with(MQCA_Q_DESC, description), with(MQIA_SHAREABILITY, MQQA_NOT_SHAREABLE)});
    run(MQCMD_CHANGE_Q, {name, local, with(MQIA_INHIBIT_GET, MQQA_GET_INHIBITED)});
    run(MQCMD_COPY_Q, {with(MQCACF_FROM_Q_NAME, "new.q"), with(MQCACF_TO_Q_NAME, "COPY"), local});
    const Object copy = stored(ObjectClass::queue, "COPY");
    CHECK((copy.is("DESCR", description) && copy.is("MAXDEPTH", "5000") && copy.is("SHARE", "NO") &&
           copy.is("GET", "DISABLED")));
    CHECK(refusal(MQCMD_CREATE_Q, {name, local}) == MQRCCF_OBJECT_ALREADY_EXISTS);
    run(MQCMD_CREATE_Q, {name, local, with(MQIACF_REPLACE, MQRP_YES)});
    CHECK(stored(ObjectClass::queue, "new.q").is("GET", "ENABLED"));

    test::put(manager, {"Q"}, {"a", "b"});
    const Message shown =
        run(MQCMD_INQUIRE_Q, {queue, with_list(MQIACF_Q_ATTRS, {MQIA_CURRENT_Q_DEPTH, MQIA_INDEX_TYPE})})
            .at(0);
    CHECK(shown.parameters ==
          Parameters{with(MQCA_Q_NAME, "Q" + std::string(47, ' ')), local, with(MQIA_CURRENT_Q_DEPTH, 2)});
    const Message status = run(MQCMD_INQUIRE_Q_STATUS, {queue}).at(0);
    CHECK(number_in(status, MQIA_CURRENT_Q_DEPTH) == 2);
    CHECK(status.find(MQIACF_Q_TIME_INDICATOR)->numbers == std::vector{-1, -1});
    const Messages deep = run(
        MQCMD_INQUIRE_Q, {with(MQCA_Q_NAME, "*"),
                          {Parameter::Type::integer_filter, MQIA_CURRENT_Q_DEPTH, {1}, {}, MQCFOP_GREATER}});
    CHECK((deep.size() == 1 && number_in(deep[0], MQIA_MAX_Q_DEPTH) == 7));
    const Message names = run(MQCMD_INQUIRE_Q_NAMES, {with(MQCA_Q_NAME, "Q*")}).at(0);
    CHECK(texts_in(names, MQCACF_Q_NAMES) == Texts{"Q", "QA"});
    CHECK(names.find(MQIACF_Q_TYPES)->numbers == std::vector{MQQT_LOCAL, MQQT_ALIAS});
    CHECK(texts_in(run(MQCMD_INQUIRE_Q_NAMES, {with(MQCA_Q_NAME, "NONE*")}).at(0), MQCACF_Q_NAMES).empty());

    CHECK(refusal(MQCMD_DELETE_Q, {queue}) == MQRC_Q_NOT_EMPTY);
    run(MQCMD_CLEAR_Q, {queue});
    CHECK(test::bodies(manager, "Q").empty());
    test::put(manager, {"Q"}, {"c"});
    for (const char* doomed : {"Q", "QA"})
        run(MQCMD_DELETE_Q, {with(MQCA_Q_NAME, doomed), with(MQIACF_PURGE, MQPO_YES)});
    CHECK(refusal(MQCMD_INQUIRE_Q, {with(MQCA_Q_NAME, "Q*")}) == MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_CASE_FIXTURE(Administered, "PCF manages channels, namelists and the manager") {
    const Parameter channel = with(MQCACH_CHANNEL_NAME, "TO.B");
    const Parameter sender = with(MQIACH_CHANNEL_TYPE, MQCHT_SENDER);
    run(MQCMD_CREATE_Q, {with(MQCA_Q_NAME, "B"), local, with(MQIA_USAGE, MQUS_TRANSMISSION)});
    CHECK(refusal(MQCMD_CREATE_CHANNEL, {channel, sender}) == MQRCCF_PARM_COUNT_TOO_SMALL);
    run(MQCMD_CREATE_CHANNEL,
        {channel, sender, with(MQCACH_CONNECTION_NAME, "b(1414)"), with(MQCACH_XMIT_Q_NAME, "B")});
    run(MQCMD_CHANGE_CHANNEL, {channel, sender, with_list(MQIACH_HDR_COMPRESSION, {MQCOMPRESS_SYSTEM, -1})});
    CHECK(stored(ObjectClass::channel, "TO.B").is("COMPHDR", "SYSTEM"));
    CHECK(texts_in(run(MQCMD_INQUIRE_CHANNEL, {channel}).at(0), MQCACH_CONNECTION_NAME) == Texts{"b(1414)"});
    CHECK(refusal(MQCMD_INQUIRE_CHANNEL_STATUS, {channel}) == MQRCCF_CHL_STATUS_NOT_FOUND);
    run(MQCMD_START_CHANNEL, {channel});
    run(MQCMD_STOP_CHANNEL, {channel});
    CHECK(number_in(run(MQCMD_INQUIRE_CHANNEL_STATUS, {channel}).at(0), MQIACH_CHANNEL_STATUS) ==
          MQCHS_STOPPED);
    run(MQCMD_DELETE_CHANNEL, {channel, sender});

    const Parameter namelist = with(MQCA_NAMELIST_NAME, "N");
    run(MQCMD_CREATE_NAMELIST, {namelist, {Parameter::Type::string_list, MQCA_NAMES, {}, {"A", "Long"}}});
    CHECK(texts_in(run(MQCMD_INQUIRE_NAMELIST, {namelist}).at(0), MQCA_NAMES) == Texts{"A", "Long"});
    run(MQCMD_CHANGE_NAMELIST, {namelist, {Parameter::Type::string_list, MQCA_NAMES}});
    CHECK(number_in(run(MQCMD_INQUIRE_NAMELIST, {namelist}).at(0), MQIA_NAME_COUNT) == 0);
    run(MQCMD_DELETE_NAMELIST, {namelist});

    run(MQCMD_CHANGE_Q_MGR, {with(MQCA_DEAD_LETTER_Q_NAME, "Q")});
    CHECK(texts_in(run(MQCMD_INQUIRE_Q_MGR).at(0), MQCA_DEAD_LETTER_Q_NAME) == Texts{"Q"});
    CHECK(number_in(run(MQCMD_INQUIRE_Q_MGR_STATUS).at(0), MQIACF_Q_MGR_STATUS) == MQQMSTA_RUNNING);
    CHECK(run(MQCMD_PING_Q_MGR).size() == 1);
}

TEST_CASE_FIXTURE(Administered, "PCF manages topics and subscriptions") {
    const Parameter topic = with(MQCA_TOPIC_NAME, "T");
    const Parameter string = with(MQCA_TOPIC_STRING, "news/a b");
    const Parameter name = with(MQCACF_SUB_NAME, "my sub");
    run(MQCMD_CREATE_TOPIC, {topic, string});
    run(MQCMD_CHANGE_TOPIC, {topic, with(MQIA_INHIBIT_PUB, MQTA_PUB_INHIBITED)});
    run(MQCMD_CREATE_SUBSCRIPTION, {name, string, with(MQCACF_DESTINATION, "Q")});
    CHECK(refusal(MQCMD_CREATE_SUBSCRIPTION, {name, string}) == MQRCCF_SUB_ALREADY_EXISTS);
    const Message status = run(MQCMD_INQUIRE_TOPIC_STATUS, {string}).at(0);
    CHECK((number_in(status, MQIA_SUB_COUNT) == 1 &&
           number_in(status, MQIA_INHIBIT_PUB) == MQTA_PUB_INHIBITED));

    const Parameter id = *run(MQCMD_INQUIRE_SUBSCRIPTION, {name}).at(0).find(MQBACF_SUB_ID);
    CHECK(*run(MQCMD_INQUIRE_TOPIC_STATUS, {string, with(MQIACF_TOPIC_STATUS_TYPE, MQIACF_TOPIC_SUB)})
               .at(0)
               .find(id.id) == id);
    CHECK(number_in(run(MQCMD_INQUIRE_SUB_STATUS, {id}).at(0), MQIACF_MESSAGE_COUNT) == 0);
    run(MQCMD_CHANGE_SUBSCRIPTION, {id, with(MQCACF_SUB_USER_DATA, "mine")});
    CHECK(stored(ObjectClass::subscription, "my sub").is("USERDATA", "mine"));
    run(MQCMD_CLEAR_TOPIC_STRING, {string, with(MQIACF_CLEAR_TYPE, MQCLRT_RETAINED)});
    run(MQCMD_DELETE_SUBSCRIPTION, {id});
    CHECK(refusal(MQCMD_INQUIRE_SUBSCRIPTION, {name}) == MQRC_NO_SUBSCRIPTION);
    run(MQCMD_DELETE_TOPIC, {topic});
    CHECK(refusal(MQCMD_INQUIRE_TOPIC, {topic}) == MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_CASE_FIXTURE(Administered, "PCF shows who has a queue open") {
    const Putter putter{manager, {"Q"}, {}};
    const Message handle =
        run(MQCMD_INQUIRE_Q_STATUS, {queue, with(MQIACF_Q_STATUS_TYPE, MQIACF_Q_HANDLE)}).at(0);
    CHECK(number_in(handle, MQIACF_OPEN_OUTPUT) == MQQSO_YES);
    const Message any =
        run(MQCMD_INQUIRE_CONNECTION, {{Parameter::Type::bytes, MQBACF_GENERIC_CONNECTION_ID, {}, {""}}})
            .at(0);
    CHECK(number_in(any, MQIACF_PROCESS_ID) == number_in(handle, MQIACF_PROCESS_ID));
    const Parameter id = *any.find(MQBACF_CONNECTION_ID);
    CHECK(id.strings.at(0).size() == MQ_CONNECTION_ID_LENGTH);
    const Message one =
        run(MQCMD_INQUIRE_CONNECTION, {id, with(MQIACF_CONN_INFO_TYPE, MQIACF_CONN_INFO_HANDLE)}).at(0);
    CHECK(texts_in(one, MQCACF_OBJECT_NAME) == Texts{"Q"});
}

TEST_CASE_FIXTURE(Administered, "PCF grants rights") {
    const Parameter profile = with(MQCACF_AUTH_PROFILE_NAME, "Q");
    const Parameter type = with(MQIACF_OBJECT_TYPE, MQOT_Q);
    const Parameter app{Parameter::Type::string_list, MQCACF_PRINCIPAL_ENTITY_NAMES, {}, {"app"}};
    run(MQCMD_SET_AUTH_REC,
        {profile, type, app, with_list(MQIACF_AUTH_ADD_AUTHS, {MQAUTH_INPUT, MQAUTH_OUTPUT})});
    CHECK(run_mqsc(manager, "DISPLAY AUTHREC PRINCIPAL('app')").output.find("(GET,PUT)") !=
          std::string::npos);
    run(MQCMD_DELETE_AUTH_REC, {profile, type, app});
    CHECK(refusal(MQCMD_DELETE_AUTH_REC, {profile, type, app}) == MQRCCF_NONE_FOUND);
}

TEST_CASE_FIXTURE(Administered, "an Escape runs one MQSC command") {
    const auto escape = [](const char* text) {
        return encode({.command = MQCMD_ESCAPE,
                       .parameters = {with(MQIACF_ESCAPE_TYPE, MQET_MQSC), with(MQCACF_ESCAPE_TEXT, text)}});
    };
    const Messages shown = send(escape("dis q(Q*) maxdepth"));
    REQUIRE(shown.size() == 2);
    CHECK(shown[0].command == MQCMD_INQUIRE_Q);
    CHECK(texts_in(shown[0], MQCACF_ESCAPE_TEXT)[0].find("MAXDEPTH(7)") != std::string::npos);
    CHECK(refusal(escape("DELETE QL(Q)\nDELETE QA(QA)")) == MQRCCF_PARM_SYNTAX_ERROR);
    const Message failed = send(escape("DEFINE QL(Q)")).at(0);
    CHECK(failed.reason == Reason{MQRCCF_OBJECT_ALREADY_EXISTS});
    CHECK(texts_in(failed, MQCACF_ESCAPE_TEXT)[0].starts_with("AMQ8150E"));
}

TEST_CASE_FIXTURE(Administered, "a wrong PCF command gets its reason, and changes nothing") {
    const Object before = stored(ObjectClass::queue, "Q");
    const auto change = [&](const Parameter& wrong) {
        return refusal(MQCMD_CHANGE_Q, {queue, local, with(MQIA_BACKOUT_THRESHOLD, 3), wrong});
    };
    CHECK(change(with(MQIA_DEF_PRIORITY, 10)) == MQRCCF_ATTR_VALUE_ERROR);
    CHECK(change(with(MQIA_INHIBIT_PUT, 2)) == MQRCCF_ATTR_VALUE_ERROR);
    CHECK(change(with(MQIA_TRIGGER_CONTROL, 2)) == MQRCCF_ATTR_VALUE_ERROR);
    CHECK(change(with(MQCA_Q_DESC, std::string(65, 'x'))) == MQRCCF_CFST_STRING_LENGTH_ERR);
    CHECK(change(with(MQCA_Q_DESC, 1)) == MQRCCF_CFIN_PARM_ID_ERROR);
    CHECK(change(with(MQIA_CURRENT_Q_DEPTH, 1)) == MQRCCF_CFIN_PARM_ID_ERROR);
    CHECK(change(with(MQIACF_PURGE, MQPO_YES)) == MQRCCF_CFIN_PARM_ID_ERROR);
    CHECK(change(with(MQCA_REMOTE_Q_NAME, "R")) == MQRCCF_CFST_PARM_ID_ERROR);
    CHECK(change(local) == MQRCCF_CFIN_DUPLICATE_PARM);
    CHECK(refusal(MQCMD_CHANGE_Q, {queue}) == MQRCCF_PARM_COUNT_TOO_SMALL);
    CHECK(refusal(MQCMD_CHANGE_Q, {queue, with(MQIA_Q_TYPE, MQQT_ALL)}) == MQRCCF_Q_TYPE_ERROR);
    CHECK(refusal(MQCMD_CHANGE_Q, {queue, with(MQIA_Q_TYPE, MQQT_ALIAS)}) == MQRCCF_OBJECT_WRONG_TYPE);
    CHECK(refusal(MQCMD_CREATE_Q, {with(MQCA_Q_NAME, "a b"), local}) == MQRCCF_OBJECT_NAME_ERROR);
    CHECK(refusal(MQCMD_RESET_Q_STATS, {queue}) == MQRCCF_CFH_COMMAND_ERROR);
    CHECK(stored(ObjectClass::queue, "Q") == before);

    set_command_server(manager, false);
    CHECK(send(encode({.command = MQCMD_PING_Q_MGR})).empty());
}

TEST_CASE_FIXTURE(Administered, "PCF's lengths are checked, in either byte order") {
    const std::string good = encode({.command = MQCMD_INQUIRE_Q, .parameters = {local, queue}});
    const auto with_number = [&](std::size_t index, std::int32_t value) {
        std::string request = good;
        std::memcpy(&request[4 * index], &value, 4);
        return refusal(request);
    };
    CHECK(with_number(0, MQCFT_EVENT) == MQRCCF_CFH_TYPE_ERROR);
    CHECK(with_number(1, 40) == MQRCCF_CFH_LENGTH_ERROR);
    CHECK(with_number(2, 4) == MQRCCF_CFH_VERSION_ERROR);
    CHECK(with_number(4, 2) == MQRCCF_CFH_MSG_SEQ_NUMBER_ERR);
    CHECK(with_number(5, MQCFC_NOT_LAST) == MQRCCF_CFH_CONTROL_ERROR);
    CHECK(with_number(8, -1) == MQRCCF_CFH_PARM_COUNT_ERROR);
    CHECK(with_number(8, 1) == MQRCCF_MSG_LENGTH_ERROR);
    CHECK(with_number(9, 99) == MQRCCF_STRUCTURE_TYPE_ERROR);
    CHECK(with_number(10, 20) == MQRCCF_CFIN_LENGTH_ERROR);
    CHECK(with_number(14, 23) == MQRCCF_CFST_LENGTH_ERROR);
    CHECK(with_number(16, 7) == MQRCCF_CCSID_ERROR);
    CHECK(with_number(17, -1) == MQRCCF_CFST_STRING_LENGTH_ERR);
    CHECK(with_number(17, INT32_MAX) == MQRCCF_CFST_LENGTH_ERROR);
    for (std::size_t size = 0; size < good.size(); ++size) CHECK(refusal(good.substr(0, size)) > 3000);

    std::string swapped = good;
    for (auto word = swapped.begin(); word != swapped.end() - 4; word += 4) std::reverse(word, word + 4);
    CHECK(send(swapped) == send(good));
}

TEST_CASE_FIXTURE(Administered, "MQINQ and MQSET go by selectors") {
    const auto asked = [&](std::string_view name, std::int32_t selector) {
        Snapshot tx{manager};
        return inquire(tx, require_object(tx, ObjectClass::queue, name), selector);
    };
    const auto set = [&](const Parameters& values) {
        return static_cast<std::int32_t>(test::refusal_of([&] { set_attributes(manager, "Q", values); }));
    };
    CHECK(asked("Q", MQIA_Q_TYPE) == local);
    CHECK(asked("Q", MQIA_OPEN_INPUT_COUNT) == with(MQIA_OPEN_INPUT_COUNT, 0));
    CHECK(asked("QA", MQCA_BASE_Q_NAME) == with(MQCA_BASE_Q_NAME, "Q" + std::string(47, ' ')));
    CHECK_FALSE(asked("QA", MQIA_MAX_Q_DEPTH));
    CHECK(selector_length(ObjectClass::queue, MQCA_Q_DESC) == 64);
    CHECK_FALSE(selector_length(ObjectClass::queue, MQCA_VERSION));

    const Parameter trigger = with(MQIA_TRIGGER_CONTROL, MQTC_ON);
    CHECK(set({trigger, with(MQIA_INHIBIT_PUT, 2)}) == MQRC_INHIBIT_VALUE_ERROR);
    CHECK(set({trigger, with(MQIA_MAX_Q_DEPTH, 2)}) == MQRC_SELECTOR_ERROR);
    CHECK(asked("Q", trigger.id) != trigger);
    CHECK(set({trigger}) == MQRC_NONE);
    CHECK(asked("Q", trigger.id) == trigger);
}

}  // namespace
}  // namespace qm::pcf
