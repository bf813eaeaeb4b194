"""The rules. `python -m scripts.refresh` makes the tables in docs/testing-rules.md from them.

Only the first broken rule is reported, so a check may rely on the basic rules above it.
A source of the form owner/repo#1 is a GitHub issue.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agent_tutor.language import N_
from agent_tutor.model.rules import checks
from agent_tutor.model.rules.request import Request

CHAT, RESPONSES, MESSAGES = ("chat",), ("responses",), ("messages",)

# A rule applies to the providers that it names, and under "all". Its scope can change that.
BASIC = "basic"  # it is part of the API, so it applies whoever serves that API
DEFAULT = "default"  # it applies by default too, although the API's maker does not have it
ONLY = "only"  # it is left out of "all", where another provider demands the opposite


@dataclass(frozen=True)
class Rule:
    formats: tuple[str, ...]
    by: list[str]  # who is known to refuse it
    text: str  # the rest of the sentence "request 2 ...". The first culprit fills {0} and {1}.
    check: Callable[[Request], list[Any] | bool]  # the culprits, or whether it is broken
    source: str
    scope: str = ""
    words: str = ""  # the real server's error, which the reader may meet later


# fmt: off
RULES = [
    # The outline of a request
    Rule(CHAT + MESSAGES, ["OpenAI", "Anthropic"],
         N_("is not a JSON object with a model and a list of messages, each one an object"),
         checks.has_no_messages, "SDK", BASIC),
    Rule(RESPONSES, ["OpenAI"],
         N_("is not a JSON object with a model, and text or items as its input"),
         checks.has_no_input, "SDK", BASIC),
    Rule(RESPONSES, ["OpenAI"],
         N_("points to response {0}, which is not stored"),
         checks.responses_not_stored, "SDK", BASIC),
    Rule(MESSAGES, ["Anthropic"],
         N_("has no max_tokens"),
         lambda request: not isinstance(request.get("max_tokens"), int), "SDK", BASIC),
    Rule(CHAT + RESPONSES + MESSAGES, ["OpenAI", "Anthropic"],
         N_("has a message with the role {0}, which this API does not have"),
         checks.unknown_roles, "SDK", BASIC),
    Rule(CHAT, ["DeepSeek"],
         N_("has a message with the role developer"),
         lambda request: "developer" in request.roles, "earendil-works/pi#1048"),
    Rule(MESSAGES, ["Anthropic"],
         N_("opens with a system message; the system prompt goes in the field system"),
         lambda request: request.roles[0] == "system", "SDK"),
    Rule(CHAT, ["Groq"],
         N_('has the null field "{0}"; leave out a null tool_choice, function_call or description'),
         checks.null_fields, "BerriAI/litellm#5839"),

    # Tools
    Rule(CHAT, ["OpenAI"],
         N_("has tools that are not a list of {0}"),
         checks.malformed_tools, "SDK", BASIC),
    Rule(RESPONSES + MESSAGES, ["OpenAI", "Anthropic"],
         N_("has tools that are not a list of {0}; this API's tools are flat"),
         checks.malformed_tools, "SDK", BASIC),
    Rule(CHAT, ["Qwen"],
         N_("has an empty list of tools; leave the key out"),
         lambda request: request.get("tools") == [], "reports"),
    Rule(CHAT + RESPONSES, ["OpenAI", "DeepSeek", "Mistral"],
         N_("has the tool name {0}; a name is 1 to 64 of a-z, A-Z, 0-9, _ and -"),
         lambda request: checks.bad_names(request, 64), "SDK, zed-industries/zed#57531"),
    Rule(MESSAGES, ["Anthropic"],
         N_("has the tool name {0}; a name is 1 to 128 of a-z, A-Z, 0-9, _ and -"),
         lambda request: checks.bad_names(request, 128), "home-assistant/core#147760"),
    Rule(CHAT + MESSAGES, ["DeepSeek", "Anthropic"],
         N_("has two tools with the name {0}"),
         lambda request: checks.repeated(request.tool_names), "decolua/9router#3333"),
    Rule(CHAT + RESPONSES, ["OpenAI"],
         N_("sets strict on {0}, but an object in its schema lacks additionalProperties: false, "
            "or does not require all of its fields"),
         checks.loose_strict_schemas, "docs"),

    # tool_choice and response_format
    Rule(CHAT, ["OpenAI"],
         N_("has tool_choice or parallel_tool_calls, but no tools"),
         checks.has_options_without_tools, "camel-ai/camel#3706"),
    Rule(CHAT + RESPONSES, ["OpenAI"],
         N_("has the tool_choice {0}, which is not auto, none, required or a declared tool"),
         checks.unknown_choices, "SDK, vllm-project/vllm#40399"),
    Rule(CHAT, ["DeepSeek", "Kimi"],
         N_("forces a call with tool_choice, and does not turn thinking off"),
         checks.forces_a_call_with_thinking_left_on,
         "deepseek-ai/DeepSeek-V3#1376, UKGovernmentBEIS/inspect_ai#5152"),
    Rule(CHAT, ["Qwen"],
         N_("forces a call with tool_choice, while enable_thinking is on"),
         lambda request: checks.forces_a_call(request) and bool(request.get("enable_thinking")),
         "cloudwego/eino#994"),
    Rule(CHAT, ["GLM"],
         N_("forces a call with tool_choice"),
         checks.forces_a_call, "vectorize-io/hindsight#4246"),
    Rule(CHAT, ["DeepSeek"],
         N_("has a response_format of the type json_schema"),
         lambda request: request.get("response_format", "type") == "json_schema",
         "llm-exe/llm-exe#662"),
    Rule(CHAT, ["OpenAI"],
         N_("has a response_format of the type json_schema, without the key json_schema"),
         checks.lacks_its_json_schema, "SDK"),
    Rule(CHAT, ["DeepSeek", "Qwen"],
         N_("asks for a json_object, but no message has the word json"),
         checks.never_says_json, "browserbase/stagehand#1204, docs"),

    # What a message holds
    Rule(CHAT, ["OpenAI"],
         N_("has a message with empty tool_calls; leave the key out"),
         checks.has_empty_tool_calls, "reports", BASIC),
    Rule(CHAT, ["OpenAI"],
         N_("has a {0} message whose content is not text"),
         checks.roles_without_text, "SDK", BASIC),
    Rule(RESPONSES, ["OpenAI"],
         N_('has a {0} item whose "{1}" is missing, or is not text'),
         checks.missing_item_fields, "SDK", BASIC),
    Rule(RESPONSES, ["OpenAI"],
         N_('has an item with the unknown field "{0}"'),
         checks.unknown_item_fields, "SDK, 1jehuang/jcode#1028"),
    Rule(MESSAGES, ["Anthropic"],
         N_('has a message with the field "{0}"; send only role and content'),
         checks.unknown_message_fields, "SDK"),
    Rule(MESSAGES, ["Anthropic"],
         N_("has a message whose content is neither text nor a list of blocks"),
         checks.has_no_blocks, "SDK", BASIC),
    Rule(MESSAGES, ["Anthropic"],
         N_("has an empty text, or one of only spaces"),
         checks.has_blank_text, "reports"),
    Rule(CHAT, ["Mistral", "Kimi"],
         N_("has an assistant message with neither text nor calls"),
         checks.has_an_empty_reply, "mistral-common, MoonshotAI/kimi-code#1985"),

    # Calls and their results
    Rule(CHAT, ["OpenAI"],
         N_('has call {0} without an id, "type": "function", a name, or arguments in a string'),
         checks.malformed_calls, "SDK", BASIC),
    Rule(MESSAGES, ["Anthropic"],
         N_("has a tool_use block without an id, or an object as its input"),
         checks.has_malformed_tool_use, "SDK", BASIC),
    Rule(CHAT, ["Qwen", "xAI"],
         N_("has call {0}, whose arguments are not a JSON object in a string"),
         checks.calls_with_broken_json, "HKUDS/nanobot#1487"),
    Rule(CHAT, ["Mistral"],
         N_("has a call whose id, {0!r}, is empty or repeated"),
         checks.unusable_ids, "mistral-common"),
    Rule(MESSAGES, ["Anthropic"],
         N_("has two calls with the id {0}"),
         lambda request: checks.repeated([block["id"] for block in request.blocks("tool_use")]),
         "reports", words="`tool_use` ids must be unique"),
    Rule(RESPONSES, ["OpenAI"],
         N_("has item {0} twice"),
         lambda request: checks.repeated([item["id"] for item in request.items if item.get("id")]),
         "reports", words="Duplicate item found with id {0}."),
    Rule(CHAT, ["OpenAI"],
         N_("has a result with tool_call_id {0}, but the call's id is {1}"),
         lambda request: request.pairs.wrong_id, "reports", BASIC),
    Rule(CHAT, ["OpenAI"],
         N_("answers call {0}, but no assistant message before it makes that call"),
         lambda request: request.pairs.no_call, "reports", BASIC),
    Rule(CHAT, ["OpenAI"],
         N_("has no result for call {0}"),
         lambda request: request.pairs.no_result, "reports", BASIC),
    Rule(RESPONSES, ["OpenAI"],
         N_("answers call {0}, but no item before it has that call_id"),
         lambda request: request.pairs.no_call, "reports", BASIC,
         "No tool call found for function call output with call_id {0}."),
    Rule(RESPONSES, ["OpenAI"],
         N_("has no result for call {0}"),
         lambda request: request.pairs.no_result, "reports", BASIC,
         "No tool output found for function call {0}."),
    Rule(MESSAGES, ["Anthropic"],
         N_("answers call {0}, but the message before it has no such call waiting"),
         lambda request: request.pairs.no_call, "reports", BASIC,
         "unexpected `tool_use_id` found in `tool_result` blocks: {0}"),
    Rule(MESSAGES, ["Anthropic"],
         N_("has no result for call {0} in the next message, where all results belong"),
         lambda request: request.pairs.no_result, "reports", BASIC,
         "`tool_use` ids were found without `tool_result` blocks immediately after: {0}"),
    Rule(MESSAGES, ["DeepSeek"],
         N_("has the result for call {0} in a message of its own; all results belong in one"),
         checks.results_sent_apart, "reports"),
    Rule(MESSAGES, ["Anthropic"],
         N_("has text before a tool_result block; the results come first"),
         checks.has_text_before_results, "docs"),
    Rule(CHAT + RESPONSES + MESSAGES, ["OpenAI", "Anthropic"],
         N_("has a result for call {0} that is not text or a list of typed parts; use json.dumps"),
         checks.results_that_are_data, "SDK", BASIC),
    Rule(CHAT, ["OpenAI"],
         N_("has an image in the result for call {0}; send it in a user message afterwards"),
         checks.results_with_images, "OpenHands/OpenHands#7700"),
    Rule(MESSAGES, ["Anthropic"],
         N_("marks the result for call {0} with is_error, but gives it no text"),
         checks.errors_without_text, "bytedance/trae-agent#230"),
    Rule(CHAT, ["Mistral"],
         N_("has a user message straight after a tool result"),
         checks.has_user_after_result, "NousResearch/hermes-agent#20154"),
    Rule(MESSAGES, ["Anthropic"],
         N_("ends with an assistant message, and the model may be Claude 4.6 or later"),
         checks.prefills_a_new_claude, "anthropics/anthropic-sdk-python#1170"),

    # Reasoning that must come back
    Rule(CHAT, ["DeepSeek", "Kimi"],
         N_("has tools, and has dropped or changed reasoning_content; send the assistant message "
            "back whole"),
         lambda request: bool(request.tools) and checks.dropped(request, "reasoning_content"),
         "docs", DEFAULT),
    Rule(CHAT, ["OpenRouter"],
         N_("has tools, and has dropped or changed reasoning or reasoning_details; send the "
            "assistant message back whole"),
         checks.dropped_other_reasoning, "docs", DEFAULT),
    Rule(CHAT, ["Kimi"],
         N_("has dropped or changed reasoning_content; send the assistant message back whole"),
         lambda request: checks.dropped(request, "reasoning_content"), "docs"),
    Rule(CHAT, ["Gemini"],
         N_("has dropped the signature in extra_content of call {0}"),
         checks.dropped_signatures, "docs", DEFAULT),
    Rule(CHAT, ["Groq"],
         N_("has a message with the field reasoning_content"),
         lambda request: any("reasoning_content" in item for item in request.items),
         "reports", ONLY),
    Rule(RESPONSES, ["OpenAI"],
         N_("has dropped the reasoning item {0}; send every output item back"),
         checks.dropped_reasoning_items, "reports",
         words="Item '{1}' of type '{2}' was provided without its required 'reasoning' item: '{0}'."
         ),
    Rule(RESPONSES, ["OpenAI"],
         N_("has the reasoning item {0} without the item that came after it"),
         checks.lonely_reasoning_items, "reports",
         words="Item '{0}' of type 'reasoning' was provided without its required following item."),
    Rule(RESPONSES, ["OpenAI"],
         N_("has dropped or changed encrypted_content in the reasoning item {0}"),
         checks.changed_reasoning_items, "reports"),
    Rule(MESSAGES, ["Anthropic"],
         N_("has changed a thinking block, or has one without its signature"),
         checks.has_changed_thinking, "docs", words="Invalid `signature` in `thinking` block"),
    Rule(MESSAGES, ["Anthropic", "DeepSeek"],
         N_("has dropped a thinking block; send every block back as it came"),
         checks.has_dropped_thinking, "docs"),
]
# fmt: on
