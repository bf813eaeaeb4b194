"""Each row of "What a port needs" in docs/frameworks.md, in Pydantic AI."""

import os

from pydantic import BaseModel
from pydantic_ai import (
    Agent,
    DeferredToolRequests,
    DeferredToolResults,
    ModelRetry,
    Tool,
    ToolDenied,
)

os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"
MODEL = "openai:" + os.environ["OPENAI_MODEL"]


class Order(BaseModel):
    pancakes: int


def cancel_order(order_id: int) -> str:
    """Cancel an order."""
    return f"Cancelled order {order_id}."


def approval(allowed):
    tool = Tool(cancel_order, requires_approval=True)
    agent = Agent(MODEL, tools=[tool], output_type=[str, DeferredToolRequests])
    result = agent.run_sync("Cancel order 1.")
    decision = True if allowed else ToolDenied("Ana said no.")
    results = DeferredToolResults(
        approvals={waiting.tool_call_id: decision for waiting in result.output.approvals}
    )
    messages = result.all_messages()
    return agent.run_sync(message_history=messages, deferred_tool_results=results).output


def tool_error(kind=ModelRetry):
    def get_order(order_id: int) -> str:
        """Look up an order."""
        raise kind(f"There is no order {order_id}.")

    return Agent(MODEL, tools=[get_order]).run_sync("What is in order 7?").output


def tool_error_by_default():
    try:
        tool_error(ValueError)
    except ValueError:
        return "The run ended."


def history():
    agent = Agent(MODEL)
    messages = agent.run_sync("I am Ana.").all_messages()
    return agent.run_sync("Who am I?", message_history=messages).output


def structured_output():
    return Agent(MODEL, output_type=Order).run_sync("Three pancakes, please.").output


def streaming():
    return list(Agent(MODEL).run_stream_sync("Hello").stream_text(delta=True, debounce_by=None))


print(approval(True), approval(False), tool_error(), tool_error_by_default(), sep="\n")
print(history(), repr(structured_output()), streaming(), sep="\n")
