"""The demo of extras/structured: a corrected answer, no answer, and a false one."""

from agent_tutor.language import _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import Step, call, hear, say


def scenes() -> list[Scene]:
    question = _("What does one pancake cost? See config.yaml.")
    reading: list[Step] = [call("read_file", path="config.yaml"), hear("price: 8")]
    sentence = say(_("One pancake costs 8 yuan."))
    corrected = Scene(
        "structured",
        _("plain text, then a wrong type, then an answer that a program can read"),
        question,
        [
            *reading,
            sentence,
            hear("final_answer"),
            call("final_answer", price=_("8 yuan"), source="config.yaml"),
            hear("Error:"),
            call("final_answer", price=8, source="config.yaml"),
        ],
    )
    given_up = Scene(
        "structured",
        _("the model never calls final_answer, so the program gives up"),
        question,
        [sentence, sentence, sentence],
        status=1,
    )
    false = Scene(
        "structured",
        _("the shape is right, and the price is made up"),
        question,
        [call("final_answer", price=12, source="config.yaml")],
    )
    return [corrected, given_up, false]
