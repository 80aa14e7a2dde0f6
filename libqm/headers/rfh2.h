#pragma once

#include <optional>
#include <span>

#include "libqm/headers/charset.h"
#include "storage/model/descriptor.h"

// MQRFH2, the header in which IBM MQ carries message properties as folders of simple XML.

namespace qm::ibm {

inline constexpr std::string_view rfh2_format = "MQHRF2";

/// What a structure says about the data that follows it.
struct Content {
    std::string format;
    Charset charset;

    /// Makes this the descriptor's account of its body.
    void describe(Descriptor& descriptor) const {
        descriptor.format = format;
        descriptor.ccsid = charset.ccsid;
        descriptor.encoding = charset.encoding;
    }
};

struct Rfh2 {
    /// Those of the usr folder have their own names, and the others a path such as "jms.Dst".
    std::vector<Property> properties;
    Content content;
    std::size_t size = 0;
    /// The properties hold all that its folders say.
    bool is_plain = true;
};

/// The bytes that the header at the front of `data` takes up, or 0 if there is none.
std::size_t rfh2_size(std::string_view data);
/// What that header says of the data after it. There must be one.
Content rfh2_content(std::string_view data);
/// Makes the header that starts at `offset` say this of the data after it.
void set_rfh2_charset(std::string& data, std::size_t offset, Charset charset);
/// The header at the front of `data`, or nothing if there is no sound one. Throws Error if its character set
/// cannot be converted.
std::optional<Rfh2> read_rfh2(std::string_view data);
/// Takes any MQRFH2 headers off the front of the body, and gives the descriptor their properties where it has
/// none of those names. Returns whether that has kept all that they held, which it has not if they repeat a
/// name or have attributes of their own. Throws Error if one is malformed.
bool lift_properties(Descriptor& descriptor, std::string_view& body);
/// The descriptor as a selection sees it: with those properties, as far as they can be read.
Descriptor with_header_properties(Descriptor descriptor, std::string_view body);
/// A header with the properties in its folders: see `write_folders`.
std::string write_rfh2(std::span<const Property> properties, const Content& content);

}  // namespace qm::ibm
