"""Each row of "What a port needs" in docs/frameworks.md, in the OpenAI Agents SDK."""

import asyncio
import os

from agents import Agent, Runner, function_tool, set_tracing_disabled
from pydantic import BaseModel

set_tracing_disabled(True)
MODEL = os.environ["OPENAI_MODEL"]


class Order(BaseModel):
    pancakes: int


@function_tool(needs_approval=True)
def cancel_order(order_id: int) -> str:
    """Cancel an order."""
    return f"Cancelled order {order_id}."


def get_order(order_id: int) -> str:
    """Look up an order."""
    raise ValueError(f"There is no order {order_id}.")


def approval(allowed):
    agent = Agent(name="shop", model=MODEL, tools=[cancel_order])
    result = Runner.run_sync(agent, "Cancel order 1.")
    state = result.to_state()
    for waiting in result.interruptions:
        if allowed:
            state.approve(waiting)
        else:
            state.reject(waiting, rejection_message="Ana said no.")
    return Runner.run_sync(agent, state).final_output


def tool_error():
    tool = function_tool(get_order, failure_error_function=lambda _, error: f"Error: {error}")
    agent = Agent(name="shop", model=MODEL, tools=[tool])
    return Runner.run_sync(agent, "What is in order 7?").final_output


def tool_error_by_default():
    agent = Agent(name="shop", model=MODEL, tools=[function_tool(get_order)])
    return Runner.run_sync(agent, "What is in order 7?").final_output


def history():
    agent = Agent(name="shop", model=MODEL)
    items = Runner.run_sync(agent, "I am Ana.").to_input_list()
    return Runner.run_sync(agent, [*items, {"role": "user", "content": "Who am I?"}]).final_output


def structured_output():
    agent = Agent(name="shop", model=MODEL, output_type=Order)
    return Runner.run_sync(agent, "Three pancakes, please.").final_output


async def streaming():
    events = Runner.run_streamed(Agent(name="shop", model=MODEL), "Hello").stream_events()
    raw = [event.data async for event in events if event.type == "raw_response_event"]
    return [each.delta for each in raw if each.type == "response.output_text.delta"]


print(approval(True), approval(False), tool_error(), tool_error_by_default(), sep="\n")
print(history(), repr(structured_output()), asyncio.run(streaming()), sep="\n")
