# Bash completion for kernelscope and kernelscope-cli. Commands, options and cases come from the programs.
# shellcheck shell=bash

_kernelscope() {
  local program=$1 current=$2 previous=$3 words="" command=()
  local cli=${program%-cli}-cli
  [[ $program == *-cli ]] && ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")

  case $previous in
    --case | exercise | source) words=$("$cli" cases | awk '/^[a-z]/ { print $1 }') ;;
    --variant) words="auto all $("$cli" cases | awk '/^ / { print $1 }' | sort -u)" ;;
    --lesson | lesson) words=$("$cli" lessons | awk '{ print $1 }') ;;
    --page) words="start benchmark kernel application lessons" ;;
    --type) words="i8 u8 i16 u16 i32 u32 i64 u64 f32 f64" ;;
    --data) words="uniform normal sorted skewed constant" ;;
    --cache) words="cold warm" ;;
    --device) words="BESTGPU BESTCPU all host" ;;
    *)
      if [[ $current == -* ]]; then
        words=$("$program" "${command[@]}" --help 2>/dev/null | sed -nE 's/^  (-h,)?(--[a-z0-9-]+).*/\2/p')
      elif [[ $program == *-cli ]] && ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p')
      fi
      ;;
  esac
  # In a list, only what follows the last comma is completed.
  local last=${current##*,}
  mapfile -t COMPREPLY < <(compgen -P "${current%"$last"}" -W "$words" -- "$last")
}

complete -o default -F _kernelscope kernelscope kernelscope-cli
