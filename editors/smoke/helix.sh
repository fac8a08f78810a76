#!/usr/bin/env bash
# Deletes the apple and restores it; the hint and the diagnostic must update on the screen.
set -euo pipefail
mkdir -p "$XDG_CONFIG_HOME/helix"
cp "$(dirname "$0")"/../helix/*.toml "$XDG_CONFIG_HOME/helix"
run_tmux() { tmux -S "$HOME/tmux" "$@"; }
trap 'run_tmux kill-server' EXIT

wait_for_pattern() {
  for _ in $(seq 200); do
    if [[ $(run_tmux capture-pane -p) =~ $1 ]]; then
      echo "Helix shows $1"
      return
    fi
    sleep 0.1
  done
  run_tmux capture-pane -p
  echo "Helix does not show $1"
  exit 1
}

run_tmux -f /dev/null new-session -d -x 140 -y 20 hx "$1"
wait_for_pattern '3 6 +6 moves'
run_tmux send-keys / @ Enter r . g g
wait_for_pattern 'Invalid: missing apple'
wait_for_pattern 'the board has no apple'
run_tmux send-keys u
wait_for_pattern '3 6 +6 moves'
