#!/usr/bin/env bash
# The hook to beat: it blocks every turn once, whatever the turn did.
set -euo pipefail

event=$(cat)
list="${CLAUDE_PROJECT_DIR:-.}/.claude/mistakes.md"

if [ "$(jq -r '.stop_hook_active // false' <<<"$event")" = true ]; then
  exit 0
fi
if [ ! -s "$list" ]; then
  exit 0
fi

jq -n '{
  decision: "block",
  reason: "Reread .claude/mistakes.md and check your work against each entry."
}'
