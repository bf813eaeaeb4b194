"""Rewrite what the README and the lessons quote, from the programs as they are now.

python -m scripts.refresh                       every page, in both languages
python -m scripts.refresh ch03 extras/mcp       those lessons, in both languages
python -m scripts.refresh ch01_chat/README.md   one page

A block's language says what it quotes. Blocks in any other language, such as `py`, `console` or
`sh`, are left alone.

python   Lines of the program. `def NAME` alone stands for the whole function.
diff     Lines of what `changes` prints.
text     Lines of what a demo prints. A line that starts with `$ python` stands for that whole run.
         In docs/chat-templates.md, lines of what `prompt` prints for a demo.
json     A part of a request or a reply in a demo. Its strings are rewritten, and its layout stays.

Lines are found again by the first and the last of them, and a line of `...` is a gap. A Chinese
page gets the Chinese program, also where its block is still in English. The section "Exercises" is
written from agent_tutor/exercises, and the sections of docs/testing-rules.md from
agent_tutor/model/rules.
"""
