// Seeded property tests of MQSC, on scripts made at random from the attribute table.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <unistd.h>

#include <random>

#include "libqm/admin/life_cycle.h"
#include "libqm/define/defaults.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/dump.h"
#include "libqm/mqsc/layout.h"
#include "libqm/mqsc/lexer.h"
#include "libqm/mqsc/parser.h"
#include "libqm/mqsc/session.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/rights/authority.h"
#include "libqm/rights/channel_rules.h"

namespace qm::mqsc {
namespace {

/// A new manager named QM, in a home of its own.
class ScriptedManager {
public:
    ScriptedManager() : home_(new_folder()), manager_(created(home_)) {}
    ScriptedManager(const ScriptedManager&) = delete;
    ScriptedManager& operator=(const ScriptedManager&) = delete;
    ~ScriptedManager() { std::filesystem::remove_all(home_.path()); }

    std::vector<Result> run(std::string_view text) {
        ScriptReader script;
        for (const auto& line : split(text, '\n')) script.feed(line);
        script.finish();
        Session session{&manager_, {}};
        std::vector<Result> results;
        while (!script.ready().empty()) {
            std::ranges::move(session.run(script.ready()), std::back_inserter(results));
            if (session.failure()) FAIL(session.failure()->summary());
        }
        return results;
    }

    Manager& manager() { return manager_; }
    std::string dump(const DumpOptions& options) { return dump_configuration(manager_, options); }

    /// Every definition, read without the dump's help, and without what is unique to one manager.
    std::vector<Object> definitions() {
        Transaction tx{manager_};
        std::vector<Object> all;
        for (const TypeInfo& info : object_types()) {
            for (Object& object : list_objects(tx, info.object_class)) {
                if (object.type != info.type) continue;
                object.created = object.altered = {};
                std::erase_if(object.attributes,
                              [](const Setting& p) { return p.name == "QMID" || p.name == "SUBID"; });
                all.push_back(std::move(object));
            }
        }
        return all;
    }

private:
    static std::filesystem::path new_folder() {
        std::string path = std::filesystem::temp_directory_path() / "qmkit-mqsc-XXXXXX";
        REQUIRE(::mkdtemp(path.data()) != nullptr);
        return path;
    }
    static Manager created(const Home& home) {
        create_manager(home, "QM", {});
        return {home, "QM"};
    }

    Home home_;
    Manager manager_;
};

class ScriptMaker {
public:
    explicit ScriptMaker(unsigned seed) : random_(seed) {}

    std::size_t below(std::size_t limit) { return random_() % limit; }
    auto any_of(const auto& choices) { return choices[below(choices.size())]; }

    std::string command() {
        switch (below(12)) {
            case 0: return authority();
            case 1: return channel_rule();
            case 2: return deletion();
            case 3:
            case 4: return definition("ALTER", "");
            default: return definition("DEFINE", "REPLACE");
        }
    }

private:
    std::string text(std::size_t longest) {
        constexpr std::string_view awkward = "aZ9 '\"();,+-*\t\xe9";
        std::string value;
        for (std::size_t left = below(std::min<std::size_t>(longest, 12) + 1); left > 0; --left)
            value += any_of(awkward);
        return value;
    }

    std::string name() { return fmt::format("{}", any_of(words_of("A B a.b X/%_ SYSTEM.X"))); }

    std::string item(const Attribute& attribute) {
        using Kind = Attribute::Kind;
        if (attribute.kind == Kind::name) return in_quotes(below(4) == 0 ? " " : name());
        if (attribute.kind == Kind::hex) return fmt::format("{:04x}", below(1 << 16));
        if (attribute.kind == Kind::text || attribute.kind == Kind::secret)
            return in_quotes(text(attribute.most));
        if (attribute.kind == Kind::number && (attribute.words.empty() || below(2) == 0))
            return below(4) == 0 && attribute.words.empty()
                       ? std::string{attribute.initial}
                       : std::to_string(below(2) == 0 ? attribute.least : attribute.most);
        return std::string{any_of(words_of(attribute.words))};
    }

    std::string parameter(const Attribute& attribute) {
        if (attribute.kind == Attribute::Kind::flag)
            return fmt::format(" {}{}", below(2) == 0 ? "NO" : "", attribute.name);
        return fmt::format(" {}({}{})", attribute.name, item(attribute),
                           attribute.is_list() ? "," + item(attribute) : "");
    }

    std::string definition(std::string_view verb, std::string_view ending) {
        const TypeInfo info = any_of(object_types());
        if (info.type == ObjectType::manager) {
            verb = "ALTER";
            ending = "";
        }
        std::string command = fmt::format("{} {}", verb, info.keyword);
        if (info.type != ObjectType::manager)
            command += fmt::format(
                "('{}')", below(4) == 0 ? std::string{info.pattern} : fmt::format("{}{}", name(), below(9)));
        if (!info.selector.empty()) command += fmt::format(" {}({})", info.selector, info.word);
        for (const Attribute& attribute : attributes_of(info.object_class)) {
            // A managed subscription's queue is its manager's choice, and no part of the dump.
            if (!attribute.belongs_to(info.type) || attribute.is_read_only || attribute.name == "DESTCLAS")
                continue;
            const bool needed =
                has_word(info.required, attribute.name) ||
                (info.type == ObjectType::subscription && has_word("TOPICSTR DEST", attribute.name));
            if (needed || below(5) == 0) command += parameter(attribute);
        }
        return fmt::format("{} {}", command, ending);
    }

    std::string deletion() {
        const Object object = any_of(originals_);
        return fmt::format("DELETE {}({}){}", type_info(object.type).keyword, object.name,
                           object.type == ObjectType::client_connection ? " CHLTABLE(CLNTTBL)" : "");
    }

    std::string authority() {
        const auto words = words_of(authority_words());
        return fmt::format("SET AUTHREC PROFILE('{}.*') OBJTYPE({}) {}({}) AUTHADD({}) AUTHRMV({})", name(),
                           any_of(words_of(authority_object_types)), below(2) == 0 ? "GROUP" : "PRINCIPAL",
                           in_quotes("u" + text(3)), any_of(words), any_of(words));
    }

    std::string channel_rule() {
        const auto type = any_of(words_of(channel_rule_types));
        std::string command =
            fmt::format("SET CHLAUTH({}) TYPE({}) ACTION({})", any_of(words_of("* SYSTEM.* A")), type,
                        any_of(words_of("ADD REPLACE REPLACE REMOVE REMOVEALL")));
        for (const Attribute* attribute : channel_rule_attributes(type)) command += parameter(*attribute);
        return command;
    }

    std::mt19937 random_;
    std::vector<Object> originals_ = default_objects();
};

}  // namespace

TEST_CASE("every initial value in the attribute table is one that its attribute allows") {
    for (const TypeInfo& info : object_types()) {
        for (const Attribute& attribute : attributes_of(info.object_class)) {
            if (!attribute.belongs_to(info.type)) continue;
            CAPTURE(attribute.name);
            CHECK(find_attribute(info.type, attribute.name) == &attribute);
            CHECK(canonical_value(attribute, attribute.initial) == attribute.initial);
        }
    }
}

TEST_CASE("a dump replays into the same configuration, and dumps again the same") {
    for (unsigned seed = 0; seed < 4; ++seed) {
        CAPTURE(seed);
        ScriptMaker maker{seed};
        std::string script;
        for (int count = 0; count < 400; ++count) script += maker.command() + "\n";
        ScriptedManager original;
        REQUIRE(std::ranges::count(original.run(script), Result::Status::done, &Result::status) > 200);

        const DumpOptions options{.all_attributes = seed % 2 == 1,
                                  .layout = static_cast<DumpOptions::Layout>(seed % 3)};
        const std::string dump = original.dump(options);
        ScriptedManager copy;
        for (const Result& result : copy.run(dump)) {
            CAPTURE(result.statement.text);
            CHECK(result.status == Result::Status::done);
        }
        CHECK((copy.definitions() == original.definitions()));
        CHECK((copy.dump(options) == dump));
    }
}

TEST_CASE("damaged commands are answered, and those that fail change nothing") {
    ScriptMaker maker{7};
    std::string script;
    for (int count = 0; count < 2000; ++count) {
        std::string command = maker.command();
        for (std::size_t cuts = maker.below(3); cuts > 0; --cuts)
            command.replace(maker.below(command.size()), maker.below(6),
                            maker.any_of(std::vector<std::string>{"'", "(", ")", " ", ";", "+\n", "-\n*\n",
                                                                  "\x1b", "\xff", " PASSWORD("}));
        next_words(command.substr(0, maker.below(command.size())));
        script += command + "\n";
    }
    ScriptedManager all;
    std::string successes;
    int failures = 0;
    for (const Result& result : all.run(script)) {
        if (result.statement.kind != Statement::Kind::command) continue;
        REQUIRE(result.replies.size() == 1);
        CHECK((echo_text(result.statement) + reply_text(result.replies[0]) + closing_text(result, {}))
                  .find('\x1b') == std::string::npos);
        if (result.status == Result::Status::done) successes += result.statement.text + "\n";
        failures += result.status == Result::Status::failed ? 1 : 0;
    }
    REQUIRE(failures > 50);
    ScriptedManager only_successes;
    only_successes.run(successes);
    CHECK((only_successes.dump({}) == all.dump({})));
}

TEST_CASE("the records that are looked up for a name are those that a search of all finds") {
    ScriptMaker maker{8};
    const auto made_of = [&](const std::vector<std::string>& parts) {
        std::string text;
        for (std::size_t count = 1 + maker.below(5); count > 0; --count) text += maker.any_of(parts);
        return text;
    };
    ScriptedManager scripted;
    Transaction tx{scripted.manager()};
    save_authority(tx, {"QUEUE", "@class", {.name = "g"}});
    for (int count = 0; count < 300; ++count)
        save_authority(tx, {count % 10 == 0 ? "TOPIC" : "QUEUE",
                            made_of({"A", "B", ".", "*", "?", ".**", "**"}),
                            {.name = "g"}});
    const std::vector<AuthorityRecord> all = list_authorities(tx, "QUEUE");
    for (int count = 0; count < 100; ++count) {
        const std::string name = count % 5 == 0 ? maker.any_of(all).profile : made_of({"A", "B", "."});
        std::vector<std::string> wanted;
        std::vector<std::string> found;
        for (const AuthorityRecord& record : all)
            if (record.profile == name || record.profile == "@class" || profile_matches(record.profile, name))
                wanted.push_back(record.profile);
        for (const AuthorityRecord& record : authorities_for(tx, "QUEUE", name))
            found.push_back(record.profile);
        CAPTURE(name);
        CHECK((found == wanted));
    }
}

}  // namespace qm::mqsc
