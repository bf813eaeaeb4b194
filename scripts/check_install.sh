#!/usr/bin/env bash
# Builds the wheel, installs it, and uses every command that needs a packaged file, outside the
# checkout. Needs the dev extra.
#
#   bash scripts/check_install.sh EMPTY_DIR
set -euo pipefail
scratch=$(realpath "${1:?usage: check_install.sh EMPTY_DIR}")
cd "$(dirname "$0")/.."
checkout=$PWD

installer=$(command -v uv >/dev/null && echo uv || echo pip)
python -m build --installer "$installer" --outdir "$scratch/dist" . >/dev/null
bash scripts/install.sh "$scratch/installed" "$scratch"/dist/*.whl
for chapter in ch0[0-4]_* extras; do
  diff -r -x __pycache__ -x .env "$checkout/$chapter" \
    "$scratch"/installed/lib/*/site-packages/agent_tutor/chapters/"$chapter"
done

mkdir "$scratch/elsewhere"
cd "$scratch/elsewhere"
tutor="$scratch/installed/bin/agent-tutor"
says() { grep -F -- "$1" >/dev/null; }
"$tutor" demo ch03 --trace run.jsonl | says "costs 8"
"$tutor" demo --lang zh ch02 | says "煎饼" # the Chinese sample
"$tutor" changes --lang zh ch03 | says "模型" # the catalogs of the programs
"$tutor" demo kit | says "the check passes"
"$tutor" demo mcp | says "light rain"
"$tutor" view run.jsonl | says run.html
"$tutor" prompt run.jsonl | says "<tool_call>"
"$tutor" changes ch03 | says "+++ ch03_agent_loop/main.py"
"$tutor" copy ch03 | says my_ch03.py
echo "From the wheel." | "$tutor" play my_ch03.py -q hi 2>/dev/null | says "From the wheel."
echo "From the kit." | "$tutor" play --sample kit -q hi 2>/dev/null | says "From the kit."
"$tutor" run ch04 --help | says --yes
"$tutor" run kit --help | says --read-only
"$tutor" copy kit | says my_kit
diff -r -x __pycache__ -x .env "$checkout/kit" my_kit
{ "$tutor" check ch03.3 || true; } | says my_ch03_3.py
"$scratch/installed/bin/python" -c "from agent_kit import Agent"
"$scratch/installed/bin/python" -c "from agent_tutor.testing import replay, scripted"
echo "The wheel works outside the checkout."
