# fish completion for qmkit. Each command says what may come next: see tools/common/completion.h.

function __qmkit_complete
    set -l before (commandline --current-process --tokenize --cut-at-cursor)
    set -l token (commandline --current-token --cut-at-cursor)
    set -l typed (string unescape -- "$token")
    set -l program (string replace -r '^~/' "$HOME/" -- $before[1])
    command -q $program; or return

    set -l lines (command $program --complete (count $before[2..]) $before[2..] "$typed" 2>/dev/null </dev/null)
    set -l value (string replace -r -- '^--[^=]+=' '' "$token")
    switch "$lines[1]"
        case files
            __fish_complete_path "$value"
        case folders
            __fish_complete_directories "$value"
        case words
            string join \n -- $lines[2..]
    end
end

# This file is installed under every command's name, so it may be read more than once.
if not set -q __qmkit_commands
    set -g __qmkit_commands amqoamd amqsbcg amqsbcgc amqsech amqsechc amqsgbr amqsgbrc amqsget amqsgetc amqspub amqspubc amqsput amqsputc amqsreq amqsreqc amqssub amqssubc chkmqhealthy chkmqready chkmqstarted crtmqm dltmqm dmpmqaut dmpmqcfg dmpmqmsg dspmq dspmqaut dspmqcsv dspmqinf dspmqrte dspmqtrn dspmqver endmqcsv endmqlsr endmqm mqrc qmadmin qmbrowse qmchannel qmdlq qmget qmput qmredirect qmrelay qmreroute qmstat qmtask qmtrace runmqchi runmqchl runmqdlq runmqlsr runmqsc runmqtrm setmqaut strmqcsv strmqm
    for name in $__qmkit_commands
        complete --command $name --no-files --arguments '(__qmkit_complete)'
    end
end
