#pragma once

#include <string_view>

// The messages with which MQSC answers, under IBM's numbers. These are the ones that several commands
// share: the rest stand with their commands.

namespace qm::mqsc {

struct Amq {
    /// AMQ8006I
    std::string_view id;
    /// A {} stands for the object's name.
    std::string_view text;
};

namespace amq {

inline constexpr Amq failed{"AMQ8101S", "IBM MQ error has occurred."};
inline constexpr Amq no_manager{"AMQ8118E", "IBM MQ queue manager does not exist."};
inline constexpr Amq not_authorized{"AMQ8135E", "Not authorized."};
inline constexpr Amq not_empty{"AMQ8143E", "IBM MQ queue not empty."};
inline constexpr Amq not_available{"AMQ8146E", "IBM MQ queue manager not available."};
inline constexpr Amq not_found{"AMQ8147E", "IBM MQ object {} not found."};
inline constexpr Amq in_use{"AMQ8148E", "IBM MQ object in use."};
inline constexpr Amq exists{"AMQ8150E", "IBM MQ object already exists."};
inline constexpr Amq different_type{"AMQ8151E", "IBM MQ object has different type."};

inline constexpr Amq queue_status{"AMQ8450I", "Display queue status details."};
inline constexpr Amq no_queue_status{"AMQ8565E", "Queue Status not found."};

inline constexpr Amq syntax_error{"AMQ8405I",
                                  "Syntax error detected at or near end of command segment below:-"};
inline constexpr Amq length_error{"AMQ8413E",
                                  "String Length Error at or near end of command segment below:-"};
inline constexpr Amq name_error{"AMQ8424E", "Error detected in a name keyword."};
inline constexpr Amq value_error{"AMQ8425E", "Attribute value error."};
inline constexpr Amq valid_commands{"AMQ8426I", "Valid MQSC commands are:"};
inline constexpr Amq valid_syntax{"AMQ8427I", "Valid syntax for the MQSC command:"};
inline constexpr Amq filter_error{"AMQ8569E", "Error in filter specification"};

}  // namespace amq
}  // namespace qm::mqsc
