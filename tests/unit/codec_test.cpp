#include "storage/codec.h"

#include <doctest/doctest.h>

#include <protozero/pbf_writer.hpp>

using namespace qm;

TEST_CASE("fields are written as protozero's own writer has them, at each width of a length") {
    std::string reused(300, 'x');
    for (const std::size_t size :
         {1, 119, 120, 121, 122, 123, 124, 127, 128, 16'374, 16'376, 16'384, 2'100'000}) {
        CAPTURE(size);
        Descriptor descriptor{.priority = -2, .put_time = Time::max()};
        descriptor.dead_letter = DeadLetter{.destination = {std::string(size, 'q'), "M"}};
        descriptor.transmission.emplace();

        std::string wanted;
        protozero::pbf_writer out{wanted};
        out.add_sint64(1, -2);
        out.add_sint64(3, INT64_MAX);
        {
            protozero::pbf_writer header{out, 14};
            protozero::pbf_writer destination{header, 2};
            destination.add_bytes(1, std::string(size, 'q'));
            destination.add_bytes(2, "M");
        }
        protozero::pbf_writer{out, 15}.add_bool(1000, true);

        storage::encode_into(reused, descriptor);
        CHECK((reused == wanted));
    }
}
