#pragma once

#include <cmqc.h>

#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "tests/fuzz/choices.h"

namespace qm::fuzz {

/// Makes what a program passes to the verbs. Any value may be wrong, but a pointer is null or leads to as
/// many bytes as the call says. They are exactly as many, so that AddressSanitizer sees any access past them.
class Arguments : public Choices {
public:
    using Choices::Choices;

    struct Buffer {
        MQLONG length = 0;
        void* data = nullptr;
    };

    /// Often a small one, a character set, an encoding or a limit.
    MQLONG number() {
        if (one_in(4)) return static_cast<MQLONG>(below(1ULL << 32));
        if (one_in(2)) return static_cast<MQLONG>(below(16)) - 4;
        return one_of({0, 37, 273, 546, 819, 1200, 1208, 999'999'999, INT32_MAX, INT32_MIN});
    }

    MQLONG usually(std::initializer_list<MQLONG> usual) { return one_in(16) ? number() : one_of(usual); }

    /// Up to three of the `usual` bits, and now and then any other.
    MQLONG options(std::initializer_list<MQLONG> usual) {
        MQLONG chosen = 0;
        for (auto count = below(4); count > 0; --count) chosen |= one_of(usual);
        return one_in(8) ? chosen | any_bit() : chosen;
    }

    std::string_view text(std::initializer_list<std::string_view> usual) {
        return one_in(8) ? bytes(below(256)) : one_of(usual);
    }

    template <std::size_t size>
    void fill(MQCHAR (&field)[size], std::initializer_list<std::string_view> usual) {
        std::memset(field, one_in(2) ? ' ' : '\0', size);
        text(usual).copy(field, size);
    }

    /// Changes a few words of a structure. Call it before its pointers and offsets are set.
    template <class T>
    void spoil(T& structure) {
        for (int count = 0; count < 8 && one_in(4); ++count) {
            const std::size_t offset = below(sizeof structure / sizeof(MQLONG)) * sizeof(MQLONG);
            char* place = reinterpret_cast<char*>(&structure) + offset;
            MQLONG word = 0;
            std::memcpy(&word, place, sizeof word);
            word = one_in(2) ? word ^ any_bit() : number();
            std::memcpy(place, &word, sizeof word);
            if (one_in(4)) bytes(below(49)).copy(place, sizeof structure - offset);
        }
    }

    /// A copy of as many bytes as the structure's version has, or seldom null.
    template <class T>
    T* pass(const T& structure, std::initializer_list<std::size_t> lengths = {}) {
        if (one_in(128)) return nullptr;
        const bool is_known = structure.Version >= 1 && structure.Version <= std::ssize(lengths);
        return static_cast<T*>(copy({reinterpret_cast<const char*>(&structure),
                                     is_known ? lengths.begin()[structure.Version - 1] : sizeof structure}));
    }

    /// For a structure that has one version and no pointer.
    template <class T>
    T* with_options(T structure, std::initializer_list<MQLONG> usual) {
        structure.Options = options(usual);
        spoil(structure);
        return pass(structure);
    }

    Buffer buffer(std::string_view content) {
        if (one_in(32)) return {number(), nullptr};
        if (one_in(32)) return {-2 - static_cast<MQLONG>(below(256)), copy(content)};
        return {static_cast<MQLONG>(content.size()), copy(content)};
    }

    Buffer room() { return buffer(std::string(one_of<std::size_t>({2000, 2000, 2000, 0, 1, 4, 40}), '\0')); }

    /// It can be both read and written.
    MQCHARV string(std::initializer_list<std::string_view> usual) {
        const std::string content{text(usual)};
        const MQLONG ccsid = usually({MQCCSI_APPL, MQCCSI_APPL, 1208, 819});
        if (one_in(4))
            return {copy({content.c_str(), content.size() + 1}), 0, 0, MQVS_NULL_TERMINATED, ccsid};
        // Every structure that has an MQCHARV has 24 bytes or more.
        if (one_in(16)) return {nullptr, static_cast<MQLONG>(below(21)), 0, 4, ccsid};
        const auto [length, data] = buffer(content);
        return {data, 0, length, length, ccsid};
    }

    void* copy(std::string_view content) {
        char* block = blocks_.emplace_back(std::make_unique<char[]>(content.size())).get();
        content.copy(block, content.size());
        return block;
    }

private:
    MQLONG any_bit() { return static_cast<MQLONG>(1U << below(32)); }

    std::vector<std::unique_ptr<char[]>> blocks_;
};

}  // namespace qm::fuzz
