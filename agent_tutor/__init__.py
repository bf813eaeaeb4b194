"""The reader's companion: a scripted model, and the commands that use it.

Each part imports only from its own line, and from the lines above it.

    language/, model/      Messages, scripts, replies, rules and traces, all as data.
    course, demos/,        The programs' files, the scenes and the sample project, a way to run a
    inprocess/, exercises/ program inside this Python, and the exercises with their checks.
    host/                  The server on this machine, and the one way to start a program.
    commands/, testing/    A file for each command, and the only public API.

Above host/, nothing uses a socket, a process or a thread, so a browser can load it. host/ does not
import the demos or the exercises.
"""
