// slowsync MICROSECONDS REPORT COMMAND...
//
// Runs a command, and all that it starts, as if each sync took longer, and then writes the number of syncs to
// the file REPORT. It works on static programs too. Syncs that overlap wait side by side, as on a real disk.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int most_at_once = 32;

std::atomic<long> sync_count = 0;

/// Makes the syncs of this thread, and of what it starts, wait for an answer on the descriptor that it
/// returns.
int intercept_syncs() {
    std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
    for (const unsigned call : {SYS_fsync, SYS_fdatasync, SYS_syncfs, SYS_sync, SYS_msync}) {
        filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
        filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF));
    }
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
    const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
    ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return static_cast<int>(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                      SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                                      &program));
}

[[noreturn]] void delay_syncs(int listener, useconds_t delay) {
    static std::mutex receiving;
    ::prctl(PR_SET_TIMERSLACK, 1);
    for (;;) {
        seccomp_notif call{};
        if (const std::scoped_lock lock{receiving}; ::ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
            continue;
        ++sync_count;
        if (delay > 0) ::usleep(delay);
        seccomp_notif_resp answer{.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
        ::ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 4) {
        std::fputs("usage: slowsync MICROSECONDS REPORT COMMAND...\n", stderr);
        return 64;
    }
    const int listener = intercept_syncs();
    if (listener < 0) {
        std::perror("seccomp");
        return 69;
    }
    const pid_t child = ::fork();
    if (child == 0) {
        ::execvp(argv[3], argv + 3);
        std::perror(argv[3]);
        ::_exit(127);
    }
    const auto delay = static_cast<useconds_t>(std::stoul(argv[1]));
    for (int count = 0; count < (delay > 0 ? most_at_once : 1); ++count)
        std::thread{delay_syncs, listener, delay}.detach();
    int status = 0;
    ::waitpid(child, &status, 0);
    std::ofstream{argv[2]} << sync_count << '\n';
    ::_exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}
