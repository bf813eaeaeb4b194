"""Three reasons to refuse a call. The model reads the message, so it says what to do next."""


class Malformed(Exception):
    """Is the call well-formed? Its name or its arguments do not fit the schema.

    For example, read_file is called without a path.
    """


class NotApplicable(Exception):
    """Does it apply? The call is well-formed, but it cannot work as things are.

    For example, the file does not exist.
    """


class NotAllowed(Exception):
    """Is it allowed? The call might work, but it must not happen.

    For example, the path leads out of the workspace.
    """
