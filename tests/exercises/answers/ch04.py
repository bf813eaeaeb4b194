from agent_tutor.exercises.edits import above, instead_of, redefine, replace
from tests.exercises.answers import right, wrong


def tool(body):
    lines = [line.removeprefix(" " * 8) for line in body.splitlines()]
    return redefine("delete_files", "def delete_files(paths):" + "\n".join(lines))


ALLOWED = "if command not in ["

ANSWERS = {
    "ch04.2": [
        wrong(
            "deletes before every path is checked",
            tool("""
            approve(f"Delete {paths!r}")
            for path in paths:
                locate(path).unlink()
            return "Deleted."
            """),
            says="in a second loop",
        ),
        wrong(
            "never asks",
            tool("""
            for file in [locate(path) for path in paths]:
                file.unlink()
            return "Deleted."
            """),
            says="never asked",
        ),
        wrong(
            "tests what approve returns",
            tool("""
            if not approve(f"Delete {paths!r}"):
                return "The user said no."
            """),
            says="gives `None` for a yes",
        ),
        wrong(
            "asks afterwards",
            tool("""
            for file in [locate(path) for path in paths]:
                file.unlink()
            approve(f"Delete {paths!r}")
            return "Deleted."
            """),
            says="The user said no, but",
        ),
        wrong(
            "asks before it checks",
            replace("    files = [locate(", "    approve(repr(paths))\n    files = [locate("),
            says="cannot be deleted",
        ),
        wrong(
            "does not say what it asks about",
            tool("""
            approve("Delete some files")
            for path in paths:
                locate(path).unlink()
            return "Deleted."
            """),
            says="without naming",
        ),
        wrong(
            "asks and deletes one file at a time",
            instead_of("{names!r}", ""),
            above("file.unlink(", "approve(file.name)"),
            says="a yes and then a no",
        ),
        wrong(
            "has no boundary",
            replace("[locate(path) for", "[Path(path) for"),
            says="through `locate`",
        ),
        wrong(
            "takes a folder for a file",
            replace("        if not file.is_file():", "        if not file.exists():"),
            says="src is not a file",
        ),
        wrong(
            "returns nothing", instead_of('return {"deleted"', ""), says="They were deleted, but"
        ),
        wrong(
            "returns inside the loop",
            replace('    return {"deleted"', '        return {"deleted"'),
            says="reaches every path",
        ),
        right(
            "asks about each file, and returns its errors",
            tool("""
            bad = [path for path in paths if not locate(path).is_file()]
            if bad:
                return f"这些不是文件：{bad}"
            for path in paths:
                approve("删除 " + str(locate(path)))
            for path in paths:
                os.remove(path)
            return "好了"
            """),
        ),
    ],
    "ch04.3": [
        wrong(
            "looks for a semicolon",
            instead_of(
                ALLOWED, 'if ";" in command or not command.startswith(("ls", "git status")):'
            ),
            says="&& rm",
        ),
        wrong(
            "looks for every sign but a new line",
            instead_of(
                ALLOWED,
                'if set(command) & set(";&|<>$`") or not command.startswith(("ls", "git status")):',
            ),
            says="\\nrm",
        ),
        wrong("always asks", instead_of(ALLOWED, "if True:"), says="with no question"),
        wrong(
            "refuses all the others",
            instead_of('approve(f"With', 'raise PermissionError("Not on the list.")'),
            says="Do not refuse",
        ),
        right(
            "uses a pattern",
            instead_of(
                ALLOWED, 'import re\nif not re.fullmatch("ls|git status", command.strip()):'
            ),
        ),
    ],
}
