// survey_topology: the managers, channels and clusters of a home.

#include "libqm/rights/check.h"
#include "libqm/state/repository.h"
#include "libqm/state/roster.h"
#include "libqm/trace/survey.h"
#include "libqm/transport/neighbours.h"

namespace qm {
namespace {

class Surveyor {
public:
    explicit Surveyor(const Home& home) : home_(home) {}

    void visit(const std::string& name) {
        try {
            Neighbours neighbours{home_};
            read(neighbours, neighbours.open(name));
        } catch (const std::exception&) {
            conditions_[name] = "unreadable";
        }
    }

    Topology finish() {
        for (const auto& [name, condition] : conditions_) topology_.managers.push_back({name, condition});
        for (const auto& [name, member] : members_)
            if (member.present())
                topology_.memberships.push_back(
                    {member.manager, member.cluster, member.repository, member.suspended});
        return std::move(topology_);
    }

private:
    void mention(const std::string& name) {
        conditions_.try_emplace(name, home_.has(name) ? "" : "elsewhere");
    }

    void read(Neighbours& neighbours, Manager& manager) {
        Snapshot tx{manager};
        require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
        conditions_[manager.name()] = tx.identity().status == ManagerStatus::running ? "" : "ended";
        const Roster roster = load_roster(tx);
        for (Member& member : members_from(tx, "")) {
            if (!roster.is_in(member.cluster)) continue;
            if (member.present()) mention(member.manager);
            Member& known = members_[{member.cluster, member.manager}];
            if (member.version > known.version) known = std::move(member);
        }
        const std::vector<Sender> senders = list_senders(tx);
        const std::vector<ChannelStatus> statuses = channel_statuses(tx);
        tx.commit();
        for (const Sender& sender : senders) {
            const ChannelStatus& status =
                *std::ranges::find(statuses, sender.channel, &ChannelStatus::channel);
            if (sender.type == ObjectType::cluster_sender && status.state == ChannelState::inactive) continue;
            topology_.links.push_back({manager.name(), far_end(neighbours, manager, sender, status), status});
        }
    }

    std::string far_end(Neighbours& neighbours, Manager& manager, const Sender& sender,
                        const ChannelStatus& status) {
        try {
            std::string name =
                sender.peer.empty() ? neighbours.locate(manager, sender, status.peer).name : sender.peer;
            mention(name);
            return name;
        } catch (const Error&) {
            conditions_.try_emplace(sender.connection, "unknown CONNAME");
            return sender.connection;
        }
    }

    const Home& home_;
    std::map<std::string, std::string> conditions_;
    std::map<std::pair<std::string, std::string>, Member> members_;
    Topology topology_;
};

}  // namespace

Topology survey_topology(const Home& home, const std::vector<std::string>& managers) {
    Surveyor surveyor{home};
    for (const std::string& name : managers) surveyor.visit(name);
    return surveyor.finish();
}

}  // namespace qm
