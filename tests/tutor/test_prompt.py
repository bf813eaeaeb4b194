"""prompt: the same text as transformers' apply_chat_template."""

import json

import pytest

from agent_tutor.commands.prompt import ILLUSTRATION
from tests.grader.harness import ROOT
from tests.tutor.runs import SYSTEM, TOOLS, USER, as_lines, exchanges_for

pytest.importorskip("jinja2", reason='needs Jinja2: pip install ".[dev]"')

SMOLLM2 = json.loads((ROOT / "tests/data/smollm2_tokenizer_config.json").read_text())
DEMANDING = """{{ bos_token }}{{ strftime_now("%Y") }} {{ tools | tojson(indent=2) }}
{% for message in messages %}
  {% if message.role == "system" %}{% continue %}{% endif %}
  {% for call in message.tool_calls %}
    {% generation %}{{ call.function.arguments.path }}{% endgeneration %}
  {% endfor %}
  {% if message.role == "tool" %}{{ message | tojson }}{% break %}{% endif %}
{% endfor %}{{ documents is none }}{{ eos_token }}"""
NAMED = [{"name": "default", "template": "messages"}, {"name": "tool_use", "template": DEMANDING}]


@pytest.fixture(autouse=True)
def trace(tmp_path):
    (tmp_path / "t").write_text(as_lines(exchanges_for(["内容"])), "utf-8")


@pytest.mark.parametrize("name", ["ours", "smollm2", "demanding", "named"])
def test_the_output_equals_apply_chat_template(tutor, tmp_path, name):
    transformers = pytest.importorskip("transformers", reason='needs pip install ".[dev]"')
    from tokenizers import Tokenizer, models

    templates = {"ours": ILLUSTRATION.read_text(), "demanding": DEMANDING, "named": NAMED}
    config = SMOLLM2 | {"chat_template": templates.get(name, SMOLLM2["chat_template"])}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer(models.BPE()), **config
    )
    function = {"name": "read_file", "arguments": {"path": "说明0.md"}}
    messages = [
        SYSTEM,
        USER,
        {"role": "assistant", "content": "", "tool_calls": [{"function": function}]},
        {"role": "tool", "tool_call_id": "id0", "content": "内容"},
    ]
    expected = tokenizer.apply_chat_template(
        messages, tools=TOOLS, tokenize=False, add_generation_prompt=True
    )
    flags = [] if name == "ours" else ["--template", "tokenizer_config.json"]
    assert tutor("prompt", "t", *flags).out == expected


def test_the_default_is_labelled_and_step_picks_the_request(tutor):
    output = tutor("prompt", "t", "--step", 1)
    assert (
        "illustration" in output.err and "读 <b> & 'c'" in output.out and "内容" not in output.out
    )
    assert "1 to 2" in tutor("prompt", "t", "--step", 3, status=2).err


def test_a_jinja_file_takes_its_tokens_from_the_config_beside_it(tutor, tmp_path):
    (tmp_path / "chat_template.jinja").write_text("{{ bos_token }}{{ messages | length }}")
    (tmp_path / "tokenizer_config.json").write_text('{"bos_token": {"content": "<s>"}}')
    for file in ["chat_template.jinja", "tokenizer_config.json"]:
        output = tutor("prompt", "t", "--template", file)
        assert output.out == "<s>4" and "ignores tools" in output.err


@pytest.mark.parametrize(
    "name, text, cause",
    [
        ("a.jinja", "{{ raise_exception('No messages like that.') }}", "No messages like that."),
        ("a.jinja", "{{ messages.__class__.__mro__ }}", "SecurityError"),
        ("a.jinja", "{% for m in messages %}", "TemplateSyntaxError"),
        ("a.json", "{}", "no chat template"),
        ("a.json", "<html>", "not a JSON object"),
    ],
)
def test_a_bad_template_gets_a_message(tutor, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    assert cause in tutor("prompt", "t", "--template", name, status=2).err


EACH_CALL = "{% for m in messages %}{% for c in m.tool_calls %}BODY{% endfor %}{% endfor %}"
JOINED = "{{ c.function.name + ' ' + c.function.arguments }}"
NINE = "{{ raise_exception('9!') if c.id | length != 9 or c.id != messages[3].tool_call_id }}"


@pytest.mark.parametrize(
    "body",
    [
        JOINED,
        f"{{% if m.content is none %}}{JOINED}{{% endif %}}",
        NINE + "{{ c.function.name }} {{ c.function.arguments | tojson }}",
    ],
    ids=["a-string", "null-content", "nine-characters"],
)
def test_a_template_gets_the_call_in_the_form_that_it_wants(tutor, tmp_path, body):
    (tmp_path / "a.jinja").write_text(EACH_CALL.replace("BODY", body))
    assert tutor("prompt", "t", "--template", "a.jinja").out == 'read_file {"path": "说明0.md"}'
