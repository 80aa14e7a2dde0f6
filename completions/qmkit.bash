# shellcheck shell=bash
# bash completion for qmkit. Each command says what may come next: see tools/common/completion.h.

_qmkit() {
  local line=$COMP_LINE piece words=() index=0 at
  # bash breaks words at = : and @. Join them again, and remove quotes without evaluating anything.
  for at in "${!COMP_WORDS[@]}"; do
    piece=${COMP_WORDS[at]}
    if ((at == 0)) || [[ $line == [[:blank:]]* ]]; then words+=(""); fi
    line=${line#*"$piece"}
    if ((at == COMP_CWORD)); then
      index=$((${#words[@]} - 1))
      # Only what lies before the cursor counts.
      local beyond=$((${#COMP_LINE} - ${#line} - COMP_POINT))
      if ((beyond > 0)); then piece=${piece:0:beyond > ${#piece} ? 0 : ${#piece} - beyond}; fi
      local quote=${piece:0:1}
    fi
    words[-1]+=${piece//[\\\'\"]/}
  done
  COMPREPLY=()
  ((index > 0)) || return 0

  # bash replaces only the last piece of the word.
  local kind offer lead=${words[index]%"${2//[\\\'\"]/}"}
  {
    read -r kind || return 0
    case $kind in
      files) compopt -o default ;;
      folders) compopt -o dirnames ;;
    esac
    while IFS=$'\t' read -r offer _; do
      offer=${offer#"$lead"}
      if [[ $quote != [\'\"] ]]; then
        printf -v offer %q "$offer"
      elif [[ $offer == *[\\\'\"\$\`!]* ]]; then
        continue
      fi
      COMPREPLY+=("$offer")
    done
  } < <("${1/#\~\//$HOME/}" --complete $((index - 1)) "${words[@]:1}" 2>/dev/null </dev/null)
}

complete -F _qmkit amqoamd amqsbcg amqsbcgc amqsech amqsechc amqsgbr amqsgbrc amqsget amqsgetc amqspub amqspubc amqsput amqsputc amqsreq amqsreqc amqssub amqssubc chkmqhealthy chkmqready chkmqstarted crtmqm dltmqm dmpmqaut dmpmqcfg dmpmqmsg dspmq dspmqaut dspmqcsv dspmqinf dspmqrte dspmqtrn dspmqver endmqcsv endmqlsr endmqm mqrc qmadmin qmbrowse qmchannel qmdlq qmget qmput qmredirect qmrelay qmreroute qmstat qmtask qmtrace runmqchi runmqchl runmqdlq runmqlsr runmqsc runmqtrm setmqaut strmqcsv strmqm
