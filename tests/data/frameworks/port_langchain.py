"""Each row of "What a port needs" in docs/frameworks.md, in LangChain."""

import os

import langsmith
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ToolErrorMiddleware
from langchain.agents.structured_output import ToolStrategy
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import BaseModel

langsmith.configure(enabled=False)
MODEL = "openai:" + os.environ["OPENAI_MODEL"]
THREAD = {"configurable": {"thread_id": "ana"}}


class Order(BaseModel):
    pancakes: int


def cancel_order(order_id: int) -> str:
    """Cancel an order."""
    return f"Cancelled order {order_id}."


def get_order(order_id: int) -> str:
    """Look up an order."""
    raise ValueError(f"There is no order {order_id}.")


def question(text):
    return {"messages": [{"role": "user", "content": text}]}


def approval(allowed):
    ask_first = HumanInTheLoopMiddleware(interrupt_on={"cancel_order": True})
    agent = create_agent(
        MODEL, [cancel_order], middleware=[ask_first], checkpointer=InMemorySaver()
    )
    assert agent.invoke(question("Cancel order 1."), THREAD)["__interrupt__"]
    decision = {"type": "approve"} if allowed else {"type": "reject", "message": "Ana said no."}
    return agent.invoke(Command(resume={"decisions": [decision]}), THREAD)["messages"][-1].content


def tool_error():
    tell_the_model = ToolErrorMiddleware(lambda error, request: f"Error: {error}")
    agent = create_agent(MODEL, [get_order], middleware=[tell_the_model])
    return agent.invoke(question("What is in order 7?"))["messages"][-1].content


def tool_error_by_default():
    try:
        create_agent(MODEL, [get_order]).invoke(question("What is in order 7?"))
    except ValueError:
        return "The run ended."


def history():
    agent = create_agent(MODEL, checkpointer=InMemorySaver())
    agent.invoke(question("I am Ana."), THREAD)
    return agent.invoke(question("Who am I?"), THREAD)["messages"][-1].content


def structured_output():
    agent = create_agent(MODEL, response_format=ToolStrategy(Order))
    return agent.invoke(question("Three pancakes, please."))["structured_response"]


def streaming():
    pieces = create_agent(MODEL).stream(question("Hello"), stream_mode="messages")
    return [piece.content for piece, _ in pieces if piece.content]


print(approval(True), approval(False), tool_error(), tool_error_by_default(), sep="\n")
print(history(), repr(structured_output()), streaming(), sep="\n")
