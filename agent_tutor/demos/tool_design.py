"""The demo of extras/tool_design: two questions, each through both sets of tools."""

from agent_tutor.language import _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import call, hear, say


def scenes() -> list[Scene]:
    who = _("Who placed order 742?")
    bo = say(_("Bo placed it."))
    how_many = _("How many of Chen's orders were refunded?")
    return [
        Scene(
            "tool_design",
            _("the first set gives an id, and the name takes another step"),
            who,
            [call("get_order", id=742), hear("102"), call("list_customers"), hear("Bo"), bo],
        ),
        Scene(
            "tool_design",
            _("the second set gives the name"),
            who,
            [call("show_order", order_id=742), hear("Bo"), bo],
            flags=["--second"],
        ),
        Scene(
            "tool_design",
            _("the first set lists everything, and the list is cut"),
            how_many,
            [
                call("list_customers"),
                hear("Chen"),
                call("list_orders"),
                say(_("I cannot count them. The list was cut, so I saw only the first orders.")),
            ],
        ),
        Scene(
            "tool_design",
            _("the second set says what to change, and does the counting"),
            how_many,
            [
                call("find_orders", customer="Chen", status="refund"),
                hear("refunded"),
                call("find_orders", customer="Chen", status="refunded"),
                hear('"total": 52'),
                say(_("52 of Chen's orders were refunded.")),
            ],
            flags=["--second"],
        ),
    ]
