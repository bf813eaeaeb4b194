"""ch01: chat, and the history."""

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import after, below
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.script import say
from agent_tutor.model.wire import JSON, dig, text_of


def exercises() -> list[Exercise]:
    return [_count_messages(), _false_memory(), _readme_in_prompt()]


def _count_messages() -> Prediction:
    return Prediction(
        name="ch01.1",
        title=_("Count the messages"),
        task=_(
            "You ask ten questions in one conversation, so the program sends ten requests. How "
            "many messages do the ten requests hold, all added together?"
        ),
        observe=_messages_sent,
        choices=[
            Choice(20, "20", _("That is the tenth request alone, and nine were sent before it.")),
            Choice(
                65, "65", _("The model's answers go into the history too, not only your questions.")
            ),
            Choice(100, "100", _("Every request also starts with the system prompt.")),
            Choice(110, "110"),
        ],
        nudge=_(
            "Write down the roles in the first request, and then in the second. How many are new "
            "each time?"
        ),
        explanation=_(
            "The requests hold 2, 4, 6 and so on up to 20 messages. So a conversation that is "
            "twice as long sends about four times as much, and you pay for all that is sent."
        ),
    )


def _messages_sent(attempt: Attempt) -> int:
    run = attempt.run(*[say("Yes.")] * 10, question=None, typed=["Really?"] * 10)
    return sum(len(request["messages"]) for request in run.requests)


def _false_memory() -> Code:
    return Code(
        name="ch01.2",
        title=_("Give the model a false memory"),
        task=_(
            'Make the model "remember" something that it never said, such as its name. Change '
            "`chat` so that the conversation starts with a question and an answer that you have "
            "made up. They must be there once, before the first real question."
        ),
        check=_check_false_memory,
        solution=[
            below(
                "messages = [{",
                f"""
                messages.append({{"role": "user", "content": "{_("What is your name?")}"}})
                messages.append({{"role": "assistant", "content": "{_("I am Captain Pancake.")}"}})
                """,
            )
        ],
        nudge=_(
            "All that the model remembers is the list `messages`. Which role do its own words have "
            "there?"
        ),
        explanation=_(
            "The model cannot tell that you wrote the `assistant` message. Its memory is your "
            "list, so your program can add to it, shorten it or change it."
        ),
    )


def _roles(messages: list[JSON]) -> list[str]:
    return [str(dig(each, "role")) for each in messages]


def _check_false_memory(attempt: Attempt) -> None:
    questions = [_("Do you know {word}?").format(word=attempt.fresh_word()) for _each in range(2)]
    run = attempt.run(*[say(_("I have never heard of it."))] * 2, question=None, typed=questions)
    first, second = (request["messages"] for request in run.requests)
    roles = _roles(first)
    found = _("The roles in the first request are: {roles}.").format(roles=", ".join(roles))
    if not any(dig(each, "role") == "assistant" and text_of(each) for each in first):
        raise Wrong(
            _("The first request already holds something that the model seems to have said."),
            found,
            _('Add a message with the role "assistant" to `messages`, before the loop in `chat`.'),
        )
    if questions[0] not in text_of(first[-1]):
        raise Wrong(
            _("The real question is the last message in the request."),
            _("The last message is {text}.").format(text=quote(text_of(first[-1]))),
            _("Add your messages before the real question is appended."),
        )
    if "user" not in roles[: roles.index("assistant")]:
        raise Wrong(
            _("The made-up answer comes after a made-up question."),
            found,
            _('Put a message with the role "user" before it, as in a real conversation.'),
        )
    if roles[0] != "system":
        raise Wrong(
            _("The history still starts with the system prompt."),
            found,
            _("Append your messages to `messages`, and do not replace the list."),
        )
    if len(second) != len(first) + 2:
        raise Wrong(
            _("The second request has just two more messages: an answer, and the next question."),
            _("The first request has {first} messages, and the second has {second}.").format(
                first=len(first), second=len(second)
            ),
            _("Add your messages once, above the `while` loop and not inside it."),
        )


def _readme_in_prompt() -> Code:
    return Code(
        name="ch01.3",
        title=_("Stop the guessing, without a tool"),
        task=_(
            "The model guesses what the project is, because it has never seen it. Make the "
            "program read `README.md` from the current folder, and add that text to the system "
            "prompt. The check uses a different README each time."
        ),
        check=_check_readme,
        solution=[
            after(
                "SYSTEM_PROMPT",
                """
                with open("README.md", encoding="utf-8") as readme:
                    SYSTEM_PROMPT += "\\n\\nREADME.md:\\n" + readme.read()
                """,
            )
        ],
        nudge=_(
            "`SYSTEM_PROMPT` is an ordinary string. Just below it, open the file with "
            '`encoding="utf-8"`, and use `+=`.'
        ),
        explanation=_(
            "This works for one question. But you had to know in advance which file the model "
            "would need, and a whole project does not fit in the context window. In ch02, the "
            "model asks for the file that it needs."
        ),
    )


def _check_readme(attempt: Attempt) -> None:
    lines = [f"{attempt.fresh_word()} 煎饼", attempt.fresh_word()]
    attempt.write("README.md", "\n".join(lines) + "\n")
    messages = attempt.run(say(_("It is about pancakes."))).messages
    prompt = "\n".join(text_of(each) for each in messages if dig(each, "role") == "system")
    if prompt.split() == " ".join(lines).split():
        raise Wrong(
            _("The system prompt still tells the model what its job is."),
            _("It holds the README, and nothing else."),
            _("Add the text with `+=`, because `=` throws the old prompt away."),
        )
    if all(line in prompt for line in lines):
        return
    expected = _("The system prompt holds all the text of README.md.")
    word = lines[0].split()[0]
    if word in prompt and lines[0] not in prompt:
        happened = _("The README's Chinese word, 煎饼, did not arrive as it was written.")
        raise Wrong(expected, happened, _('Open the file with encoding="utf-8".'))
    if word in prompt:
        happened = _("It holds only the first of the README's two lines.")
        raise Wrong(expected, happened, _("Use `read()`, which returns the whole file."))
    if any(word in text_of(each) for each in messages):
        happened = _("That text was sent, but in a message with another role.")
        raise Wrong(expected, happened, _('Add it to the message with the role "system".'))
    raise Wrong(
        expected,
        _("This time the README began with {word}, but the system prompt was {prompt}.").format(
            word=quote(word), prompt=quote(prompt)
        ),
        _(
            "Open the file while the program runs, and add what `read()` returns to "
            "`SYSTEM_PROMPT`."
        ),
    )
