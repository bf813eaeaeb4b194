"""Shows that the tests can fail: removes each guard in turn, in a copy, and runs the tests.

A guard is an `if`, each part of its condition, an `except`, a `suppress`, or a line in OTHERS.

python -m scripts.remove_guards [WORD ...]    with words: only guards whose label holds one
"""

import ast
import copy
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.share import FOLDERS, OWN, copies_of

ROOT = FOLDERS[0].parent
# Guards that are not branches: the text, and what stands in its place.
OTHERS = {
    "print(printable(hide(text))": "print((hide(text))",
    "printable(hide(text))": "printable(text)",
    "result = hide(result)": "pass",
    "printable(answer.replace(": "(answer.replace(",
    'importlib.import_module("readline")': 'importlib.import_module("no such module")',
    "more_is_waiting(0) or more_is_waiting(0.03)": "False",
    "more_is_waiting(0.1, discard=True)": "False",
    "tty.setcbreak(0, termios.TCSANOW)": "pass",
    "trust_env=not local": "trust_env=True",
    "verify=verify": "verify=True",
    "max_retries=0": "max_retries=2",
    'settings.get("OPENAI_TIMEOUT", 600)': "600",
    'THOUGHT.sub("", content)': "content",
    'ensure_ascii=False).encode(errors="replace")': "ensure_ascii=False).encode()",
    ", parse_constant=str": "",
    "return hide(json.dumps(": "return (json.dumps(",
    " if item is not None": "",
    "sys.stdin and sys.stdin.isatty()": "sys.stdin.isatty()",
    'reply["role"] = "assistant"': "pass",
    'encoding = "utf-16" if': 'encoding = "utf-8" if',
    '.replace("\\0", "")': "",
    "del messages[before:]": "pass",
    "None if whole else end": "None",
    "messages.append(echo(reply))\n        if": "messages.append(reply)\n        if",
    "json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()": "pass",
    "expanduser(path)).resolve()": "expanduser(path))",
    "os.path.expanduser(path)": "path",
    "final=not more": "final=True",
    "approve(result, args.yes)": "pass",
    "return clip(result)": "return result",
    "map(re.escape, re.split": "map(str, re.split",
    "search(exactly(old_text), text) or ": "",
    "locate(workspace, str(place / alike[0]))": "place / alike[0]",
    "spans[-1][0] + 1": "spans[-1][1]",
    "shutil.copymode(file, temporary)": "pass",
    "temporary.unlink(missing_ok=True)": "pass",
    "temporary.write_bytes(data)": "file.write_bytes(data); temporary.write_bytes(data)",
    "stdin=subprocess.DEVNULL,": "",
    "env=environment(),": "",
    "os.environ | UNATTENDED": "dict(os.environ)",
    'env.pop("OPENAI_API_KEY", None)': "pass",
    " if hide(value) == value": "",
    "os.killpg(process.pid, signal.SIGKILL)": "pass",
    "reader.join(1)": "reader.join()",
    'ANSI.sub("", ': "(",
    "printable(text) or": "text or",
}


def without_each_guard(source: str) -> Iterator[tuple[str, str]]:
    tree = ast.parse(source)

    def swap(node: ast.AST, field: str, value: object) -> str:
        before = getattr(node, field)
        setattr(node, field, value)
        result = ast.unparse(copy.deepcopy(tree))
        setattr(node, field, before)
        return result

    for node in ast.walk(tree):
        if isinstance(node, ast.If) and "__name__" not in ast.unparse(node.test):
            test = node.test
            yield f"if {ast.unparse(test)}", swap(node, "test", ast.Constant(False))
            for part in test.values if isinstance(test, ast.BoolOp) else []:
                rest = [value for value in ast.iter_child_nodes(test) if value is not part][1:]
                yield f"part {ast.unparse(part)}", swap(test, "values", rest)
        elif isinstance(node, ast.ExceptHandler) and node.type:
            label = f"except {ast.unparse(node.type)}: {ast.unparse(node.body[0])[:40]}"
            yield label, swap(node, "type", ast.Tuple([]))
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("suppress"):
            yield ast.unparse(node), swap(node, "args", [])
    for text, instead in OTHERS.items():
        if text in source:
            yield text.splitlines()[0], source.replace(text, instead)


def goes_red(file: Path, source: str) -> bool:
    files = [file, *copies_of(file)]
    last = max(each.parent.name[:4] for each in files)
    with tempfile.TemporaryDirectory() as temporary:
        root = shutil.copytree(ROOT, Path(temporary, "copy"), ignore=shutil.ignore_patterns(".*"))
        shutil.copy(ROOT / ".env.example", root)
        for each in files:
            (root / each.relative_to(ROOT)).write_text(source, "utf-8")
        # Not test_series.py or test_docs.py: they would notice any change at all.
        tests = ["tests/cases", "tests/test_properties.py", "tests/test_own_tools.py"]
        tests += [*map(str, root.glob("tests/test_ch*.py"))]
        pytest = [sys.executable, "-m", "pytest", "-x", "--basetemp", f"{temporary}/t", "-k"]
        command = [*pytest, f"{last} or only or properties", *tests]
        try:
            return (
                subprocess.run(command, cwd=root, capture_output=True, timeout=150).returncode == 1
            )
        except subprocess.TimeoutExpired:
            return True  # without the guard, a test hangs


def guarded_files() -> list[Path]:
    """Each version of each file beside main.py. Exits if a text in OTHERS is in none of them."""
    files = [f / f"{name}.py" for f, own in zip(FOLDERS, OWN, strict=True) for name in own.split()]
    files = [file for file in files if file.stem != "minimal"]
    sources = [file.read_text("utf-8") for file in files]
    if stale := [text for text in OTHERS if not any(text in source for source in sources)]:
        sys.exit(f"These texts in OTHERS are in no chapter: {stale}")
    return files


def main() -> None:
    files = guarded_files()
    if goes_red(files[0], files[0].read_text("utf-8")):
        sys.exit("The tests fail with every guard in place.")
    guards = {}
    for file in files:  # a guard that several versions of a file share is removed from the last
        for label, source in without_each_guard(file.read_text("utf-8")):
            if any(word in f"{file.name}: {label}" for word in sys.argv[1:] or [""]):
                guards[f"{file.name}: {label}"] = file, source
    noticed = 0
    with ThreadPoolExecutor(2) as pool:
        verdicts = pool.map(lambda guard: goes_red(*guard), guards.values())
        for label, red in zip(guards, verdicts, strict=True):
            print(f"{'red  ' if red else 'GREEN'} {label}", flush=True)
            noticed += red
    print(f"A test noticed {noticed} of {len(guards)} removals.")


if __name__ == "__main__":
    main()
