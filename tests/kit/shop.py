"""What the kit's tests share: a small shop, and an Agent in front of a scripted model."""

import contextlib
import sys
import textwrap
from dataclasses import dataclass
from unittest import mock

from agent_kit import Agent, Model, NotApplicable, Plan, takes
from agent_tutor.course import ROOT
from agent_tutor.host.start import Program
from agent_tutor.testing import call, say, scripted

ORDER = takes({"order_id": {"type": "integer"}})


def entry(function, parameters=None, **more):
    schema = takes({}) if parameters is None else parameters
    return {"function": function, "description": "A tool.", "parameters": schema, **more}


class Shop:
    def __init__(self):
        self.cancelled = []
        self.table = {
            "find": entry(self.find, ORDER, read_only=True),
            "cancel": entry(self.cancel, ORDER),
        }

    def find(self, order_id):
        if order_id > 100:
            raise NotApplicable(f"There is no order {order_id}.")
        return {"id": order_id, "item": "煎饼"}

    def cancel(self, order_id):
        def run():
            self.cancelled.append(order_id)
            return f"Cancelled {order_id}."

        return Plan(run, f"Cancel order {order_id}")


def approve_all(plan):
    return True


@dataclass
class Talk:
    agent: Agent
    model: object
    events: list

    @property
    def messages(self):
        """The history in the last request, without the system prompt."""
        return self.model.requests[-1]["messages"][1:]

    @property
    def results(self):
        return [message["content"] for message in self.messages if message["role"] == "tool"]

    def texts(self, kind):
        return [event.text for event in self.events if event.kind == kind]


@contextlib.contextmanager
def talking(*script, tools=None, provider="all", **options):
    """By default, the model refuses a request that any provider would refuse."""
    events = []
    with scripted(*script, provider=provider) as model:
        with mock.patch("ssl.SSLContext.load_verify_locations"):  # slow, and loopback has no TLS
            client = Model(url=model.url, key=model.key, name=model.name)
        options = {"model": client, "on_event": events.append, **options}
        with client.client:
            yield Talk(Agent("You help a shop.", tools, **options), model, events)


def result_of(tool, /, **arguments):
    """What the model gets for one call to this entry."""
    script = [call("mine", **arguments), say("Done.")]
    with talking(*script, tools={"mine": tool}, approve=approve_all) as talk:
        talk.agent.run("Go.")
    return talk.results[0]


def python(source, env, folder, *arguments):
    """A program that uses the kit, to run as a process of its own."""
    command = [sys.executable, "-c", textwrap.dedent(source), *map(str, arguments)]
    return Program(command, env | {"PYTHONPATH": str(ROOT / "kit")}, folder)
