#include "tools/runmqsc/reference.h"

#include <algorithm>
#include <map>

#include "libqm/objects/attribute.h"
#include "libqm/objects/types.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

using TypeInfos = std::vector<const TypeInfo*>;

constexpr std::string_view reference_opening = R"(# Attributes

Every attribute that [MQSC](mqsc.md) accepts. `runmqsc --attributes` prints this page from the attribute table.

| Use | Meaning |
|---|---|
| acts | It changes what qmkit does, or describes the object. |
| stored | It is checked, kept, shown and dumped, and has no effect. |
| hidden | As stored, but only `********` is kept in place of the value. |
| read-only | DISPLAY shows it, and MQSC cannot set it. |

DEFINE takes what it is not given from LIKE, or else from the type's SYSTEM object. The defaults below are those of
a new manager. A flag such as TRIGGER is written `TRIGGER` for YES and `NOTRIGGER` for NO.
)";

void print_attribute_row(const Attribute& attribute, const TypeInfos& infos) {
    std::vector<std::string_view> owners;
    bool acts = false;
    for (const TypeInfo* info : infos) {
        if (!attribute.belongs_to(info->type)) continue;
        owners.push_back(info->word);
        acts = acts || !(attribute.is_inert || is_inert(info->type));
    }
    std::string_view use = acts ? "acts" : "stored";
    if (attribute.kind == Attribute::Kind::secret) use = "hidden";
    if (attribute.is_read_only) use = "read-only";
    write(fmt::format("| {} | ", attribute.name));
    if (infos.size() > 1)
        write(fmt::format("{} | ",
                          owners.size() == infos.size() ? "all" : fmt::to_string(fmt::join(owners, " "))));
    println("{} | {} | {} |", attribute.kind == Attribute::Kind::hex ? "zeros" : attribute.initial,
            attribute.is_read_only ? "" : allowed_values(attribute), use);
}

void print_attribute_section(const TypeInfos& infos) {
    const TypeInfo& first = *infos.front();
    println("\n## {}\n", first.object_class == ObjectClass::queue ? "QUEUE" : first.keyword);
    std::vector<std::string_view> inert;
    for (const TypeInfo* info : infos)
        if (is_inert(info->type)) inert.push_back(info->word);
    if (!inert.empty()) println("Only stored, whatever their attributes: {}.\n", fmt::join(inert, ", "));
    const bool several = infos.size() > 1;
    println("| Attribute |{} Default | Values | Use |\n|---|---|---|---|{}", several ? " Types |" : "",
            several ? "---|" : "");
    for (const Attribute& attribute : attributes_of(first.object_class))
        print_attribute_row(attribute, infos);
}

}  // namespace

void print_attribute_reference() {
    std::map<ObjectClass, TypeInfos> sections;
    for (const TypeInfo& info : object_types())
        sections[info.object_class == ObjectClass::client_channel ? ObjectClass::channel : info.object_class]
            .push_back(&info);
    write(reference_opening);
    for (const auto& section : sections) print_attribute_section(section.second);
}

}  // namespace qm::cli
