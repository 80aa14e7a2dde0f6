#pragma once

#include <cmqc.h>

#include <string_view>

#include "libqm/base/error.h"

// The log of calls, which is appended to the file that QM_MQI_LOG names. Without that, nothing is written.
namespace qm::mqi {

/// `failure` is null unless the call failed.
void log_call(std::string_view verb, MQLONG completion, MQLONG reason, const Error* failure) noexcept;
void log_warning(std::string_view warning) noexcept;

}  // namespace qm::mqi
