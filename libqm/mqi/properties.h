#pragma once

#include <span>

#include "libqm/mqi/message_handles.h"

// The verbs that work on a message handle. Their pointers are the program's, in the verb's order.
namespace qm::mqi {

/// MQSETMP
Warning set_property(MessageHandle& handle, void* options, void* name, void* description, MQLONG type,
                     MQLONG length, const void* value);
/// MQINQMP
Warning inquire_property(MessageHandle& handle, void* options, void* name, void* description, MQLONG& type,
                         std::span<char> value, MQLONG& length);
/// MQDLTMP
Warning delete_property(MessageHandle& handle, void* options, void* name);
/// MQBUFMH
Warning buffer_to_handle(MessageHandle& handle, void* options, void* descriptor, std::span<char> buffer,
                         MQLONG& length);
/// MQMHBUF
Warning handle_to_buffer(MessageHandle& handle, void* options, void* name, void* descriptor,
                         std::span<char> buffer, MQLONG& length);

}  // namespace qm::mqi
