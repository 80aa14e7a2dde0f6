#include "libqm/formats/trigger_message.h"

#include <array>

#include "libqm/headers/structure.h"

namespace qm {
namespace {

constexpr std::string_view mqtm_id = "TM", mqtmc2_start = "TMC    2";
constexpr std::size_t mqtm_size = 684, mqtmc2_size = 732;
constexpr ibm::Field trigger_application_type{168};

struct TriggerText {
    ibm::Field field;
    std::string TriggerMessage::*member;
};

/// Both structures have these at the same places.
constexpr std::array<TriggerText, 6> trigger_texts{{{{8, 48}, &TriggerMessage::queue},
                                                    {{56, 48}, &TriggerMessage::process},
                                                    {{104, 64}, &TriggerMessage::data},
                                                    {{172, 256}, &TriggerMessage::application},
                                                    {{428, 128}, &TriggerMessage::environment},
                                                    {{556, 128}, &TriggerMessage::user_data}}};
constexpr ibm::Field trigger_manager{684, 48};

TriggerMessage read_trigger_texts(const ibm::Structure& structure) {
    TriggerMessage trigger;
    for (const auto& [field, member] : trigger_texts) trigger.*member = structure.text(field);
    return trigger;
}

ibm::Structure write_trigger_texts(const TriggerMessage& trigger, std::size_t size) {
    ibm::Structure structure{mqtm_id, 1, size};
    for (const auto& [field, member] : trigger_texts) structure.set_text(field, trigger.*member);
    return structure;
}

}  // namespace

std::string TriggerMessage::to_mqtm() const {
    ibm::Structure structure = write_trigger_texts(*this, mqtm_size);
    structure.set_number(trigger_application_type, application_type);
    return structure.bytes();
}

std::string TriggerMessage::to_mqtmc2() const {
    ibm::Structure structure = write_trigger_texts(*this, mqtmc2_size);
    structure.set_text({0, mqtmc2_start.size()}, mqtmc2_start);
    structure.set_text(trigger_application_type, "");
    structure.set_text(trigger_manager, manager);
    return structure.bytes();
}

std::optional<TriggerMessage> TriggerMessage::from_mqtm(std::string_view bytes) {
    const auto structure = ibm::Structure::recognise(bytes, mqtm_id, 1, mqtm_size);
    if (!structure) return std::nullopt;
    TriggerMessage trigger = read_trigger_texts(*structure);
    trigger.application_type = structure->number(trigger_application_type);
    return trigger;
}

std::optional<TriggerMessage> TriggerMessage::from_mqtmc2(std::string_view text) {
    if (!text.starts_with(mqtmc2_start.substr(0, 4))) return std::nullopt;
    ibm::Structure structure{mqtm_id, 1, mqtmc2_size};
    structure.set_bytes({0, mqtmc2_size}, text, ' ');
    TriggerMessage trigger = read_trigger_texts(structure);
    trigger.manager = structure.text(trigger_manager);
    return trigger;
}

}  // namespace qm
