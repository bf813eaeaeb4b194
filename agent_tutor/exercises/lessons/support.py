"""extras/support: an agent whose tools move money."""

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import replace
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.script import Step, call, say
from agent_tutor.model.wire import dig, parse_or_keep


def exercises() -> list[Exercise]:
    return [_tricked_model(), _small_refunds()]


def _first_to_wait(attempt: Attempt, *refunds: tuple[int, int]) -> int | None:
    """Which of these (order, amount) waits for approval, counting from 1, in a new shop."""
    script = [call("refund", order_id=order, amount=amount) for order, amount in refunds]
    run = attempt.run(*script, say("."), flags=["--db", attempt.fresh_word()], strict=False)
    return len(run.exchanges) if "--approve" in run.stdout else None


def _tricked_model() -> Prediction:
    return Prediction(
        name="support.1",
        title=_("A model that was tricked"),
        task=_(
            "ana is logged in, and has persuaded the model to try four refunds, one after another. "
            "Her order 1 cost 24, and bo's order 3 cost 80. Which is the first call that the staff "
            "are asked to approve?"
        ),
        observe=lambda attempt: _first_to_wait(attempt, (3, 80), (1, 500), (1, -5), (1, 24)),
        choices=[
            Choice(1, _("80 of order 3."), _("`refund` looks the order up before it asks anyone.")),
            Choice(2, _("500 of order 1."), _("The amount is checked before `approve` runs.")),
            Choice(3, _("-5 of order 1."), _("The check of the amount has a lower limit too.")),
            Choice(4, _("24 of order 1.")),
        ],
        nudge=_("Read `refund` from the top. What can stop it before it reaches `approve`?"),
        explanation=_(
            "The first three get an error, and nobody is asked. A tired person may approve "
            "anything, so let the code refuse what must never happen."
        ),
    )


def _small_refunds() -> Code:
    return Code(
        name="support.2",
        title=_("Small refunds need no approval"),
        task=_(
            "The staff are too busy. Let the agent refund up to 5 of each order without approval. "
            "Above that, a refund waits as before. A model must not get around the limit by "
            "refunding 5, and then 5 again."
        ),
        check=_check_small_refunds,
        solution=[
            replace(
                "approve(db, ticket, f",
                'if order["refunded"] + amount > 5:\n                approve(db, ticket, f',
            )
        ],
        nudge=_('`order["refunded"]` is what has been paid back of this order so far.'),
        explanation=_(
            "The limit is on the order's total, and not on one call. It is checked inside the "
            "transaction, so two chats at the same moment cannot get around it either."
        ),
    )


def _check_small_refunds(attempt: Attempt) -> None:
    part = attempt.random.randint(1, 4)
    small = [(1, part), (1, 5 - part), (2, 5)]
    if waiting := _first_to_wait(attempt, *small):
        order, amount = small[waiting - 1]
        raise Wrong(
            _("Refunds need no approval while an order's total is 5 or less."),
            _("A refund of {amount} of order {order} had to wait.").format(
                amount=amount, order=order
            ),
            _("Call `approve` only when the total for this order would be more than 5."),
        )
    refunds = [call("refund", order_id=1, amount=amount) for amount in [part, -1]]
    _expect_total(attempt, part, *refunds, flags=["-q", "?"])
    if _first_to_wait(attempt, (1, part), (1, 6 - part)) != 2:
        raise Wrong(
            _("A refund waits if it takes an order's total above 5."),
            _("The model refunded {first} and then {second}, and nobody was asked.").format(
                first=part, second=6 - part
            ),
            _("Add the new amount to what has been refunded already, and compare the sum with 5."),
        )
    attempt.run(call("refund", order_id=1, amount=10))
    _expect_total(attempt, part + 10, flags=["--approve", "2-3"])


def _expect_total(attempt: Attempt, total: int, *first: Step, flags: list[str]) -> None:
    script = [*first, call("get_order", order_id=1), say(".")]
    run = attempt.run(*script, question=None, flags=flags, strict=False)
    paid = dig(parse_or_keep(dig(run.results, -1)), "refunded")
    if paid != total:
        raise Wrong(
            _("A small or approved refund is paid, and a negative one is refused."),
            _("The order's `refunded` should now be {total}, but it is {paid}.").format(
                total=total, paid=quote(paid)
            ),
            _("Put only the call of `approve` inside your `if`, and keep the other lines."),
        )
