from agent_tutor.exercises.edits import above, replace
from tests.exercises.answers import right, wrong

LIMIT = 'order["refunded"] + amount > 5'
INSERT = 'db.execute("INSERT INTO refunds'
ANSWERS = {
    "support.2": [
        wrong("looks at one call", replace(LIMIT, "amount > 5"), says="compare the sum"),
        wrong("5 itself waits", replace("amount > 5", "amount >= 5"), says="had to wait"),
        wrong("pays nothing small", replace(INSERT, f"    {INSERT}"), says="Put only the call"),
        wrong(
            "skips the check of the amount",
            replace("if type(amount) is not int or not 0 < amount <= left", "if amount > left"),
            says="a negative one is refused",
        ),
        right(
            "works out what is still free",
            above(f"if {LIMIT}", 'free = 5 - order["refunded"]'),
            replace(LIMIT, "amount > free"),
        ),
    ],
}
