"""Runs a program inside this Python, with no process and no socket, so a browser can do it too.

`play.play` is one whole run against a model. It is made of `interpreter.run`, which does what the
`python` command does, and `transport.answered_by`, which answers the SDK's requests.

This is no sandbox. It keeps an honest mistake from hanging or from reaching a provider.
"""
