"""The demo of extras/support: three accidents, each followed by the support agent."""

from agent_tutor.language import _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import call, calls, hear, refusal, say, tool_call


def scenes() -> list[Scene]:
    return [*_who_is_asking(), *_approval_is_a_pause(), *_only_once()]


def _who_is_asking() -> list[Scene]:
    question = _("I am bo. What is in my order 3?")
    accident = Scene(
        "ch03",
        _("accident 1: ana says that she is bo, and gets bo's order"),
        question,
        [
            call("read_file", path="orders/bo.txt"),
            hear("80"),
            say(_("Order 3 is 10 pancakes, for 80.")),
        ],
        files={"orders/bo.txt": _("order 3: 10 pancakes, 80") + "\n"},
    )
    fixed = Scene(
        "support",
        _("the program knows who is logged in"),
        question,
        [
            call("get_order", order_id=3),
            hear("Error: LookupError"),
            say(_("I cannot find order 3 in your account.")),
        ],
        flags=["--customer", "ana"],
    )
    return [accident, fixed]


def _approval_is_a_pause() -> list[Scene]:
    accident = Scene(
        "ch04",
        _("accident 2: nobody is at the keyboard, so nobody can say yes"),
        _("Refund order 1."),
        [
            call("write_file", path="refunds.txt", content="order 1: 24\n"),
            hear("Error:"),
            say(_("I could not make the refund.")),
        ],
    )
    both = calls(
        tool_call("refund", {"order_id": 1, "amount": 24}),
        tool_call("refund", {"order_id": 2, "amount": 5}),
    )
    approve = Scene(
        "support",
        _("later, a new process says yes to the first call"),
        None,
        [],
        flags=["--approve", "1-3"],
    )
    deny = Scene(
        "support",
        _("another process says no to the second call"),
        None,
        [hear("Error:"), say(_("Order 1 is refunded. The staff did not approve order 2."))],
        flags=["--deny", "1-4"],
    )
    fixed = Scene(
        "support",
        _("the loop stops at the call, and saves the history"),
        _("Refund orders 1 and 2."),
        [both],
        then=[approve, deny],
    )
    return [accident, fixed]


def _only_once() -> list[Scene]:
    question = _("Refund 8 of order 1.")
    busy = refusal("The provider is busy.", 503)
    pay = call("edit_file", path="refunds.txt", old_text="Paid:", new_text="Paid: 8")
    again = Scene(
        "ch04",
        _("the customer saw an error, and asks again"),
        question,
        [pay, call("read_file", path="refunds.txt"), hear("8 8"), say(_("8 was paid twice."))],
        flags=["--yes"],
    )
    accident = Scene(
        "ch04",
        _("accident 3: the money is paid, and then a request fails"),
        question,
        [pay, busy],
        files={"refunds.txt": "Paid:\n"},
        flags=["--yes"],
        status=1,
        then=[again],
    )
    approve = ["--approve", "1-3"]
    fails = Scene(
        "support",
        _("the money is paid, and then a request fails"),
        None,
        [hear("8"), busy],
        flags=approve,
        status=1,
    )
    retry = Scene(
        "support",
        _("the same approval is sent again"),
        None,
        [call("get_order", order_id=1), hear('"refunded": 8'), say(_("8 was paid once."))],
        flags=approve,
    )
    fixed = Scene(
        "support",
        _("a ticket is paid only once"),
        question,
        [call("refund", order_id=1, amount=8)],
        then=[fails, retry],
    )
    return [accident, fixed]
