#!/usr/bin/env bash
# Builds the wheel, installs it, and uses every command that needs a packaged file, outside the
# checkout. Needs the dev extra.
#
#   bash scripts/check_install.sh EMPTY_DIR
set -euo pipefail
scratch=$(realpath "${1:?usage: check_install.sh EMPTY_DIR}")
cd "$(dirname "$0")/.."
checkout=$PWD

python -m build --outdir "$scratch/dist" . >/dev/null
python -m venv "$scratch/installed"
"$scratch/installed/bin/pip" install -q "$scratch"/dist/*.whl
for chapter in ch0[0-4]_* extras; do
  diff -r -x __pycache__ -x .env "$checkout/$chapter" \
    "$scratch"/installed/lib/*/site-packages/agent_tutor/chapters/"$chapter"
done

mkdir "$scratch/elsewhere"
cd "$scratch/elsewhere"
tutor="$scratch/installed/bin/agent-tutor"
says() { grep -F -- "$1" >/dev/null; }
"$tutor" demo --trace run.jsonl | says "the check passes"
"$tutor" demo --minimal | says "the check passes"
"$tutor" demo compaction | says "41 pancakes"
"$tutor" demo streaming | says "Let me look."
"$tutor" demo mcp | says "light rain"
"$tutor" view run.jsonl | says run.html
"$tutor" prompt run.jsonl | says "<tool_call>"
"$tutor" diff ch02 | says max_steps
"$tutor" run ch04 --help | says --yes
echo "The wheel works outside the checkout."
