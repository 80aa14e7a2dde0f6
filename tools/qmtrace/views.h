#pragma once

#include "libqm/predict/route_trace.h"
#include "libqm/trace/survey.h"

namespace qm::cli {

void print_trace(const std::vector<TraceEvent>& events);
void print_trace_json(const std::vector<TraceEvent>& events);
void print_sighting(const Sighting& sighting, const Story& story);
void print_sighting_json(const Sighting& sighting, const Story& story);
void print_gone(const MessageId& id, const Story& story);
void print_gone_json(const MessageId& id, const Story& story);

void print_dot(const Topology& topology);
void print_mermaid(const Topology& topology);

}  // namespace qm::cli
