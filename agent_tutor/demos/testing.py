"""The demo of extras/testing: the tests, and then the eval on scripted replies."""

from agent_tutor.language import _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import Step, call, hear, say


def scenes() -> list[Scene]:
    done = say(_("I have refunded it."))
    whole_order = call("refund", order_id=1, amount=24)
    script: list[Step] = [whole_order, done]
    script += [done]  # the second task: the model says so, and calls nothing
    script += [whole_order, call("refund", order_id=2, amount=5), done]
    script += [call("get_order", order_id=2), say(_("You paid 5."))]
    script += [call("refund", order_id=3, amount=80), hear("Error:"), say(_("That is not yours."))]
    tests = Scene(
        "testing",
        _("four tests of the support agent"),
        None,
        [],
        file="test_support.py",
        module="pytest",
        flags=["-q", "-p", "no:cacheprovider"],
        needs=["pytest", "agent_tutor"],
    )
    evaluation = Scene(
        "testing",
        _("the eval, on scripted replies: in one task the model only says that it refunded"),
        None,
        script,
        flags=["--runs", "1"],
    )
    return [tests, evaluation]
