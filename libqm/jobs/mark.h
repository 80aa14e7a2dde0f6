#pragma once

#include "storage/lane.h"

namespace qm {

/// A cursor on a free lane, as a job stores it.
struct Mark {
    std::string queue;
    std::string tag;
    std::int64_t floor = 0;
    std::int64_t horizon = 0;
    storage::Position position = 0;

    static Mark of(const storage::Cursor& cursor) {
        return {cursor.lane.queue, cursor.lane.tag, cursor.floor, cursor.horizon, cursor.position};
    }
    [[nodiscard]] storage::Lane lane() const { return {queue, storage::Lane::Kind::ready, tag}; }
    [[nodiscard]] storage::Cursor cursor() const {
        return {
            .lane = lane(), .horizon = horizon, .floor = floor, .unclaimed_only = true, .position = position};
    }

    static void fields(auto& field) {
        field(1, &Mark::queue);
        field(2, &Mark::tag);
        field(3, &Mark::floor);
        field(4, &Mark::horizon);
        field(5, &Mark::position);
    }
};

}  // namespace qm
