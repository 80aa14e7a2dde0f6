#include "libqm/objects/cures.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/objects/types.h"

namespace qm {

std::string alter_line(std::string_view manager, const Object& object, std::string_view change) {
    const TypeInfo& type = type_info(object.type);
    std::string command = fmt::format("ALTER {}", type.keyword);
    if (object.type != ObjectType::manager) command += fmt::format("({})", mqsc_quoted(object.name));
    if (!type.selector.empty()) command += fmt::format(" {}({})", type.selector, type.word);
    return mqsc_line(manager, fmt::format("{} {}", command, change));
}

}  // namespace qm
