#include "tools/qmput/topic_options.h"

#include "libqm/base/text.h"
#include "libqm/objects/topic_string.h"

namespace qm::cli {

void TopicOptions::add_to(Command& command) {
    command.group("Publishing");
    command.flag("--topic", topic_, "The first argument is a topic string");
    command.option("--topic-qmgr", "QMGR", manager_, "Publish on that manager's topic")
        .completes(Completion::manager);
    command.flag("--retain", retain_, "Keep the last message for subscribers who come later");
    command.flag("--require-receiver", needs_receiver_,
                 "Fail if no subscriber, log or --retain would get the messages");
}

Address TopicOptions::address(std::string_view argument) const {
    if (topic_) return topic_address(argument, manager_);
    if (!manager_.empty())
        throw Error{Exit::usage, "--topic-qmgr needs --topic", "A queue on another manager is QUEUE@QMGR."};
    return parse_address(argument);
}

void TopicOptions::apply_to(PutOptions& options) const {
    options.retain = retain_;
    options.needs_receiver = needs_receiver_;
}

}  // namespace qm::cli
