"""ch03: the agent loop."""

from agent_tutor.exercises import cases
from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import above, below, instead_of, redefine, replace
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.script import Step, call, calls, say, tool_call
from agent_tutor.model.wire import text_of


def exercises() -> list[Exercise]:
    return [_step_limit(), _repeated_call(), _loop_from_memory()]


def _step_limit() -> Prediction:
    return Prediction(
        name="ch03.1",
        title=_("Count the steps"),
        task=_(
            "Suppose that the loop in `answer` has `range(3)`, and not `range(25)`. The model "
            "reads one file in each reply. How many files can it read, and still give an answer?"
        ),
        start=[replace("range(25)", "range(3)"), replace("after 25 steps", "after 3 steps")],
        observe=_most_files,
        choices=[
            Choice(1, "1", _("A call and its result belong to one step, not to two.")),
            Choice(2, "2"),
            Choice(3, "3", _("The answer is a reply too, so it needs a step of its own.")),
            Choice(
                "any",
                _("As many as it likes, because only a call that fails uses up a step."),
                _("The loop never looks at a result, so every request uses up a step."),
            ),
        ],
        nudge=_("Each turn of the loop sends one request. Which request brings the answer?"),
        explanation=_(
            "The first two steps each read a file, and the third brings the answer. The limit "
            "counts requests, not calls: a model can read more by putting several calls in one "
            "reply."
        ),
    )


def _most_files(attempt: Attempt) -> object:
    for files in range(1, 6):
        reads = [call("read_file", path="README.md")] * files
        if attempt.run(*reads, say("Done."), strict=False).status != 0:
            return files - 1
    return "any"


def _repeated_call() -> Code:
    warning = _("You have already made this call. Try something else.")
    return Code(
        name="ch03.2",
        title=_("Notice a repeated call"),
        task=_(
            "A weak model often repeats a call that has just failed. Change `answer` so that it "
            "notices any repeat: the same tool with the same arguments, earlier in the same "
            "question. Tell the model so in that call's result, in your own words. Leave every "
            "other result as it is."
        ),
        check=_check_repeated_call,
        solution=[
            above("for _ in range(25)", "seen = []"),
            below(
                "result = execute(call)",
                f"""
                if call.function in seen:
                    result += "\\n{warning}"
                seen.append(call.function)
                """,
            ),
        ],
        nudge=_(
            "Keep a list of the calls so far. Every call has a new `id`, so compare only its name "
            "and its arguments. Where must the list be created, so that it lasts for one question?"
        ),
        explanation=_(
            "`call.function` holds the name and the arguments, and not the id. A repeated call "
            "still gets its `tool` message, because a provider refuses a call that has no result."
        ),
    )


def _check_repeated_call(attempt: Attempt) -> None:
    missing, name, text = (attempt.fresh_word() for _each in range(3))
    attempt.write(f"{name}.txt", text)
    fail, read = call("read_file", path=f"{missing}.txt"), call("read_file", path=f"{name}.txt")
    done = say(_("I could not find that file."))

    failed, new, repeat, failed_again = _results(attempt, fail, read, read, fail, done)
    if new != text:
        raise Wrong(
            _("A call that is new gets its usual result."),
            _(
                "The model read {name} for the first time, and got {result} instead of {text}."
            ).format(name=f"{name}.txt", result=quote(new), text=quote(text)),
            _(
                "Compare the arguments as well as the name, and remember a call only after you "
                "have compared it."
            ),
        )
    if repeat.strip() in (text, ""):
        raise Wrong(
            _("The result of a repeated call tells the model that it is a repeat."),
            _(
                "The model made the same call twice, and the second result was only {result}."
            ).format(result=quote(repeat)),
            _(
                "Compare only the name and the arguments, because every call has a new `id`, and "
                "add to the result before you append it."
            ),
        )
    if failed_again == failed:
        raise Wrong(
            _("A repeat is noticed even when other calls came in between."),
            _(
                "The model made a call, then a different one, then the first again, and was not "
                "told."
            ),
            _("Remember every call of this question, and not only the last one."),
        )
    questions = [_("Read the file."), _("I have changed it. Read it again.")]
    run = attempt.run(read, done, read, done, question=None, typed=questions)
    if run.results[-1:] != [text]:
        raise Wrong(
            _("Each question starts with no calls remembered, because a file may have changed."),
            _(
                "The model read a file again for a second question, and was told that this is a "
                "repeat."
            ),
            _("Create your list inside `answer`, before its loop."),
        )
    _check_another_tool(attempt, f"{name}.txt")
    _check_broken_arguments(attempt)


def _check_another_tool(attempt: Attempt, path: str) -> None:
    other, done = call("open_file", path=path), say(_("I could not find that file."))
    [alone] = _results(attempt, other, done)
    if _results(attempt, call("read_file", path=path), other, done)[-1] != alone:
        raise Wrong(
            _("A call to another tool is no repeat, even with the same arguments."),
            _("After `read_file`, the model called `open_file`, and was told that it is a repeat."),
            _("Compare the name of the tool, as well as the arguments."),
        )


def _check_broken_arguments(attempt: Attempt) -> None:
    broken = calls(tool_call("read_file", '{"path": '))
    try:
        attempt.run(broken, say(_("I could not find that file.")), strict=False)
    except Wrong as wrong:
        raise Wrong(
            _("A call whose arguments are broken JSON still gets a result."),
            wrong.happened,
            _("Compare the arguments as text, or catch the error of `json.loads`."),
        ) from None


def _results(attempt: Attempt, *script: Step) -> list[str]:
    """One for each reply but the last, which is the answer."""
    run = attempt.run(*script, strict=False)
    if len(run.requests) > 1 and len(run.results) != len(run.requests) - 1:
        raise Wrong(
            _("Every call gets one `tool` message, even a repeated call."),
            _(
                "The number of calls was {calls}, but the number of `tool` messages was {results}."
            ).format(calls=len(run.requests) - 1, results=len(run.results)),
            _("Do not skip a repeat with `continue`: change its result, and append it as usual."),
        )
    run.expect_the_whole_script()
    return run.results


_ANSWER = "def answer(client: OpenAI, messages: list) -> str:"
_LOOP = """
for _ in range(25):
    response = client.chat.completions.create(model=MODEL, messages=messages, tools=TOOLS)
    message = message_of(response)
    messages.append(message.model_dump(exclude_none=True))
    if not message.tool_calls:
        return message.content
    for call in message.tool_calls:
        result = execute(call)
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
sys.exit("No answer after 25 steps.")
"""


def _loop_from_memory() -> Code:
    placeholder = 'sys.exit("{text}")'.format(text=_("Write the agent loop here."))
    return Code(
        name="ch03.3",
        title=_("Write the loop from memory"),
        task=_(
            "In your file, `answer` is empty. Write it again without looking at the lesson. It "
            "must keep every reply in `messages`, run every call in a reply, and return the "
            "model's answer. If the model never stops calling tools, it must give up with "
            "`sys.exit` and a message, at a limit between 5 and 100 requests.\n\n"
            "You do not have to remember the SDK's names. These are the pieces:\n\n"
            "- `client.chat.completions.create(model=MODEL, messages=messages, tools=TOOLS)` sends "
            "a request.\n"
            "- `message_of(response)` gives the reply, which has `.content` and `.tool_calls`.\n"
            "- `message.model_dump(exclude_none=True)` turns the reply into a dict.\n"
            "- `execute(call)` runs a call, and returns its result. `call.id` is the call's id.\n"
            "- A `tool` message has a `role`, a `tool_call_id` and a `content`."
        ),
        start=[redefine("answer", f"{_ANSWER}\n    {placeholder}")],
        check=_check_loop,
        solution=[instead_of(placeholder, _LOOP)],
        nudge=_(
            "Say it in words first: send the history, keep the reply, return if it has no calls, "
            "run each call, keep each result, and repeat up to a limit."
        ),
        explanation=_(
            "This loop is the whole of an agent. ch04 adds three tools, and does not change it."
        ),
    )


def _check_loop(attempt: Attempt) -> None:
    cases.one_file_leads_to_the_next(attempt.random).check(attempt)
    cases.every_call_gets_its_result(attempt.random).check(attempt)
    _check_text_beside_a_call(attempt)
    _check_a_call_with_stop(attempt)
    _check_answer_is_kept(attempt)
    cases.a_model_that_never_stops().check(attempt)


def _check_text_beside_a_call(attempt: Attempt) -> None:
    reply = calls(tool_call("read_file", {"path": "README.md"}), content=_("Let me look."))
    if not attempt.run(reply, say(_("It is about pancakes.")), strict=False).results:
        raise Wrong(
            _("A reply that has both text and a call is not the answer yet."),
            _("The model wrote a sentence and made a call, but the call got no result."),
            _("Test `tool_calls` to decide whether to stop, and not `content`."),
        )


def _check_a_call_with_stop(attempt: Attempt) -> None:
    reply = calls(tool_call("read_file", {"path": "README.md"}), finish_reason="stop", content="")
    if not attempt.run(reply, say(_("It is about pancakes.")), strict=False).results:
        raise Wrong(
            _("Every call gets a result, whatever the reply's `finish_reason` is."),
            _('The model made a call with "stop", as some providers do, and got no result.'),
            _("Test `tool_calls` to decide whether to stop, and not `finish_reason`."),
        )


def _check_answer_is_kept(attempt: Attempt) -> None:
    answer = _("The password is {word}.").format(word=attempt.fresh_word())
    questions = [_("Make up a password."), _("Say it again.")]
    run = attempt.run(say(answer), say(answer), question=None, typed=questions)
    if answer not in map(text_of, run.messages):
        raise Wrong(
            _("The model's answer stays in the history, for the next question."),
            _("The model answered {answer}, but the next request did not have that.").format(
                answer=quote(answer)
            ),
            _("Append each reply to `messages` before you test whether it has calls."),
        )
