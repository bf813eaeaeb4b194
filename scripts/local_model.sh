#!/usr/bin/env bash
# Serves a small real model on loopback, for `pytest --live`. It is too weak to learn with, but
# its mistakes are a good test of the protocol. Needs micromamba, curl and about 8 GB in DIR.
#
#   bash scripts/local_model.sh DIR [PORT]
set -euo pipefail
mkdir -p "${1:?usage: local_model.sh DIR [PORT]}"
cd "$1"
export OLLAMA_HOST="127.0.0.1:${2:-11435}" OLLAMA_MODELS="$PWD/models"
export OLLAMA_NO_CLOUD=1 OLLAMA_CONTEXT_LENGTH=8192

[ -x ollama/bin/ollama ] || micromamba create -y -p "$PWD/ollama" -c conda-forge 'ollama=0.24*=cpu*'

for file in config.json generation_config.json special_tokens_map.json tokenizer.json \
  tokenizer_config.json model.safetensors; do
  [ -f "weights/$file" ] && continue
  curl -fL --retry 3 --create-dirs -o "weights/$file.part" \
    "https://huggingface.co/HuggingFaceTB/SmolLM2-1.7B-Instruct/resolve/main/$file"
  mv "weights/$file.part" "weights/$file"
done

# The model's own template knows no tools. Without `json`, Ollama prints a tool as a Go struct.
# Without the line after a result, the model calls again when ch02 has taken the tools away.
cat >Modelfile <<'MODELFILE'
FROM ./weights
PARAMETER num_predict 256
PARAMETER stop <|im_end|>
TEMPLATE """<|im_start|>system
{{ .System }}
{{- if .Tools }}

You have access to the following tools:
<tools>[{{ range $i, $t := .Tools }}{{ if $i }}, {{ end }}{{ json $t }}{{ end }}]</tools>

To call tools, reply in exactly this format and add no other text:
<tool_call>[{"name": "func_name", "arguments": {"argument": "value"}}]</tool_call>
After a tool result arrives, answer the user in plain words.
{{- end }}<|im_end|>
{{ range .Messages }}
{{- if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ if .ToolCalls }}<tool_call>[{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ else }}{{ .Content }}{{ end }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>
{{ .Content }}
</tool_response>{{ if not $.Tools }}
Now answer my question in plain words.{{ end }}<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
"""
MODELFILE

ollama/bin/ollama serve >ollama.log 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
until grep -q 'Listening on' ollama.log; do
  kill -0 "$server" 2>/dev/null || { cat ollama.log >&2; exit 1; }
  sleep 1
done
if ! cmp -s Modelfile Modelfile.imported; then
  ollama/bin/ollama create smollm2-tools -q q4_K_M -f Modelfile
  cp Modelfile Modelfile.imported
fi

cat <<TEXT
Ready; Ctrl-C stops the server. In another terminal:
  export OPENAI_BASE_URL=http://$OLLAMA_HOST/v1 OPENAI_API_KEY=ollama OPENAI_MODEL=smollm2-tools
  export OPENAI_EXTRA_BODY='{"temperature": 0}'
  python -m pytest --live
TEXT
wait "$server"
