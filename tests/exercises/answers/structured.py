from agent_tutor.exercises.edits import above, below, instead_of, replace
from tests.exercises.answers import right, wrong

ANSWERS = {
    "structured.1": [
        wrong(
            "trusts the enum",
            replace('if currency not in ["CNY", "USD"]:', "if False:"),
            says="Nothing forces",
        ),
        wrong(
            "does not require it in the schema",
            replace('"source", "currency"]', '"source"]'),
            says="change `properties` and `required`",
        ),
        wrong(
            "gives it a default",
            replace("source, currency)", 'source, currency="CNY")'),
            says="no default",
        ),
        wrong(
            "takes only one currency",
            replace('currency not in ["CNY", "USD"]', 'currency != "CNY"'),
            says="for both values",
        ),
        right(
            "returns its error",
            above("if currency not in", 'if currency not in ("USD", "CNY"):\n    return "不行"'),
        ),
    ],
    "structured.2": [
        wrong(
            "looks for the digits as text",
            replace(
                "price not in [float(number) for number in numbers]",
                "str(price) not in read_file(source)",
            ),
            says="into a `float`",
        ),
        wrong(
            "opens the file itself",
            replace("read_file(source)", "Path(source).read_text()"),
            says="outside the project",
        ),
        wrong(
            "refuses null",
            replace("if price is not None:\n        numbers", "if True:\n        numbers"),
            says="only if the price is not",
        ),
        wrong(
            "prints to stdout",
            below("numbers = re.findall", "print(numbers)"),
            says="nothing else",
        ),
        right(
            "splits the text into words",
            instead_of(
                "numbers = re.findall",
                "numbers = [word for word in read_file(source).split() if word[0].isdigit()]",
            ),
        ),
    ],
}
